"""A question: which rounds count, and how they are grouped."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Protocol

from attrs import frozen

from ..errors import LimitError, UsageError
from ..inputs import as_list
from ..limits import MAX_GROUPS
from .conditions import Condition, field_named, parse_condition
from .fields import Field, Reducer, field_from_default

By = str | Reducer | Iterable[str | Reducer] | None
"""Fields by name, as in "player_first,outcome", or reducers that have a default initial value."""
Of = str | Reducer | None
"""One such field, whose values are numbers."""
Where = str | Iterable[str] | None
"""Conditions such as "dealer_draws>=4", which must all hold."""
Count = str | Iterable[float] | None
"""A way to count cards: its name, tags as in "2-6:+1,T:-1,A:-1", or ten tags from ace to ten."""
Bets = str | Mapping[Any, int] | None
"""The stake from each count up, as in "2:4,3:8"."""
GroupKey = tuple[Hashable, ...]


class Wager(Protocol):
    """Stakes that vary from round to round."""

    @property
    def field(self) -> Field:
        """What each round's stake goes by."""

    @property
    def is_fitted(self) -> bool:
        """Whether the stakes are found from the rounds themselves."""

    def betting(self, counts: Mapping[Any, int]) -> Any:
        """The result under these stakes, given the rounds by that field and by their payoffs."""

    def stakes(self, encoded: Any, fitted: Any) -> tuple[Any, list[int]]:
        """Each round's number in a list, and that list of stakes. `fitted` is from `betting`."""


@frozen
class Question:
    """It is false if it asks nothing."""

    by: tuple[Field, ...] = ()
    where: tuple[Condition, ...] = ()
    wager: Wager | None = None
    of: Field | None = None
    """A numeric field to describe."""

    def __bool__(self) -> bool:
        return bool(self.by or self.where or self.wager or self.of)

    @property
    def keys(self) -> tuple[Field, ...]:
        """The fields by whose values rounds are counted: those of `by`, and then any `of`."""
        return (*self.by, self.of) if self.of else self.by

    @property
    def fields(self) -> tuple[Field, ...]:
        """Each field that has to be folded, once."""
        tested, staked = (
            (each.field for each in self.where),
            self.wager.field if self.wager else None,
        )
        return tuple(dict.fromkeys(filter(None, [*self.keys, *tested, staked])))

    def admits(self, field: Field, value: Hashable) -> bool:
        """Whether this value meets the conditions on its field."""
        return all(each.holds(value) for each in self.where if each.field is field)

    def key_of(self, values: Mapping[Field, Hashable]) -> GroupKey | None:
        """The group of a round with these values, or `None` if it does not count."""
        counts = all(self.admits(field, value) for field, value in values.items())
        return tuple(values[field] for field in self.by) if counts else None

    def check_group_count(self, groups: int) -> None:
        if groups > MAX_GROUPS:
            raise LimitError(
                f"grouping by {', '.join(field.name for field in self.by)} makes more than"
                f" {MAX_GROUPS:,} groups; use fewer fields, or a condition"
            )


NO_QUESTION = Question()


def _numeric_field(known: dict[str, Field], of: Of) -> Field:
    if len(fields := question_about(known, of, None).by) != 1:
        raise UsageError("--of describes one field at a time; give just one")
    if fields[0].kind is str:
        numeric = ", ".join(name for name, each in known.items() if each.kind is not str)
        raise UsageError(
            f"{fields[0].name} is no number, so it has no mean; use --by for it, or describe one"
            f" of {numeric}"
        )
    return fields[0]


def question_about(
    known: dict[str, Field], by: By | Field, where: Where, of: Of = None
) -> Question:
    """The question about these fields. A condition may also name a reducer that `by` gives."""
    grouping: list[Field] = []
    for item in as_list(by):
        if isinstance(item, str):
            grouping += [field_named(name, known) for name in item.strip(", ").split(",")]
        elif not (callable(item) or isinstance(item, Field)):
            raise UsageError(f"rounds are grouped by a field's name or a reducer, not {item!r:.60}")
        else:
            own = item if isinstance(item, Field) else field_from_default(item)
            if any(own.name == each.name for each in grouping):
                raise UsageError(f"two fields are both called {own.name}; rename the reducer")
            known[own.name] = own
            grouping.append(own)
    described = None if of is None else _numeric_field(known, of)
    conditions = [parse_condition(text, known) for text in as_list(where)]
    return Question(tuple(dict.fromkeys(grouping)), tuple(conditions), of=described)


IndexSets = Any
"""Names of sets of index plays and paths of files, as in "illustrious-18,fab-4", or `Indices`."""
