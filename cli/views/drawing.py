"""Sheets of text, and how a terminal draws them."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from twentyone.engine.text import printable

from ..terminal import has_colour, has_unicode, paragraph, say, width

BAR_WIDTH = 40
LEFT_ALIGNED = {
    *("", "Answer", "Of", "Is", "Best", "Next best", "As good", "May be better"),
    *("Log", "Name", "Draw", "Hand", "You", "The chart", "Better"),
}
"""The columns that hold words."""


class Sheet(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


class Styled(str):
    """Text in a sheet that a terminal shows in this style of rich's."""

    style = ""

    def __new__(cls, text: str, style: str) -> "Styled":
        styled = super().__new__(cls, text)
        styled.style = style
        return styled


def sheet_of(title: str, rows: list[dict[str, str]]) -> Sheet:
    """The first row's columns, but for any that is blank throughout. Later rows may lack some."""
    columns = [name for name in rows[0] if any(row.get(name) for row in rows)] if rows else []
    return Sheet(title, columns, [[row.get(name, "") for name in columns] for row in rows])


def first_few(items: Sequence[Any], count: int, key: Callable[[int], Any]) -> list[Any]:
    """The items whose places have the lowest keys, in the order in which they were given."""
    return [items[place] for place in sorted(sorted(range(len(items)), key=key)[:count])]


def show_sheet(sheet: Sheet) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, padding=(0, 0, 0, 2), collapse_padding=True, header_style="underline")
    for column in sheet.columns:
        justify: Any = "left" if column in LEFT_ALIGNED else "right"
        table.add_column(printable(column.strip()), justify=justify, overflow="fold")
    for row in sheet.rows:
        table.add_row(*(Text(printable(text), getattr(text, "style", "")) for text in row))
    console = Console(
        width=width(),
        force_terminal=has_colour(),
        color_system="256" if has_colour() else None,
        markup=False,
        emoji=False,
        highlight=False,
    )
    with console.capture() as captured:  # rich's own printing exits with 1 on a closed pipe
        console.print(table)
    say()
    paragraph(sheet.title, bold=True)
    for line in captured.get().splitlines():
        print(line.rstrip())


def show_bars(title: str, counts: Mapping[Any, int | Fraction]) -> None:
    """Each label's share of the whole, with a bar."""
    say()
    paragraph(title, bold=True)
    margin = max(len(str(label)) for label in counts) + 2
    for label, count in counts.items():
        bar = ("█" if has_unicode() else "#") * round(BAR_WIDTH * count / max(counts.values()))
        counted = f"{count:>13,} " if isinstance(count, int) else ""
        say(f"{label:>{margin}} {float(count / sum(counts.values())):7.2%} {counted}{bar}".rstrip())
