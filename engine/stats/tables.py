"""What `sweep` and `solve` give for a list of settings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from ..text import Tabular, one_type_a_column
from .table import Table


def varied_settings(rules: Sequence[Mapping[str, Any]]) -> list[str]:
    return [name for name, value in rules[0].items() if any(r[name] != value for r in rules)]


@frozen
class Tables(Tabular):
    """A table for each combination of settings, in the order in which they were given."""

    tables: tuple[Table[Any], ...]

    def __iter__(self) -> Iterator[Table[Any]]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __getitem__(self, place: int) -> Table[Any]:
        return self.tables[place]

    @property
    def seed(self) -> int | None:
        return self.tables[0].seed

    @property
    def settings(self) -> list[dict[str, Any]]:
        """For each table, its values of the settings that vary."""
        names = varied_settings([table.rules for table in self])
        return [{name: table.rules[name] for name in names} for table in self]

    @property
    def conclusion(self) -> str:
        """A line for each table."""
        return "\n".join(
            f"With {setting_words(settings)}: {table.conclusion}"
            for settings, table in zip(self.settings, self, strict=True)
        )

    answer = conclusion

    def rows(self) -> list[dict[str, Any]]:
        """All tables' rows. A setting that has the name of another column gets `_setting` too."""
        return one_type_a_column(
            [
                {f"{name}_setting" if name in row else name: v for name, v in settings.items()}
                | row
                for settings, table in zip(self.settings, self, strict=True)
                for row in table.rows()
            ]
        )

    def _caption(self) -> str:
        return self.conclusion

    def __str__(self) -> str:
        return self.conclusion


def setting_words(settings: Mapping[str, Any]) -> str:
    return " and ".join(f"{name.replace('_', ' ')} {value}" for name, value in settings.items())


def one_or_several(tables: Sequence[Table[Any]]) -> Any:
    """The only `Table`, or else `Tables`."""
    return Tables(tuple(tables)) if len(tables) > 1 else tables[0]
