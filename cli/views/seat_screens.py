"""Which figures of a `Rules` game go on a screen."""

from typing import Any

from twentyone.engine.basics import in_order, plural

from ..terminal import width, wrapped
from . import captions, seat_sheets
from .captions import AnyTable
from .grid import nearest
from .sheets import Sheet, largest

LINES = 15  # for the rows together with the title and the answer
COLUMN = 10
Screen = tuple[list[Sheet], list[str]]
"""The sheets to show, and what `--full` would add."""


def setup(table: AnyTable, full: bool) -> str:
    """The policies that all the rows of several cells have in common."""
    top, varied = seat_sheets.focus(table), seat_sheets.varied_seats(table)
    if table.by and not full:
        return captions.setup(table, top)
    return captions.seating_words([None if s in varied else p for s, p in enumerate(top.policies)])


def _room(table: AnyTable) -> int:
    texts = captions.title(table), setup(table, False), captions.condition(table), table.conclusion
    return max(3, LINES - sum(len(wrapped(text)) for text in (*texts, table.digest or "")))


def _square(table: AnyTable, seats: list[int]) -> Sheet:
    """The policies of two seats that are nearest to the answer."""
    shown: list[Any] = captions.counted(table)
    for seat, most in zip(seats, (_room(table), width() // COLUMN - 1), strict=True):
        policies = sorted({cell.policies[seat] for cell in shown}, key=in_order)
        near = nearest(policies, seat_sheets.focus(table).policies[seat], most)
        shown = [cell for cell in shown if cell.policies[seat] in near]
    return seat_sheets.square(table, shown, *seats)


def screen(table: AnyTable, full: bool) -> Screen:
    cells, top, room = captions.counted(table), seat_sheets.focus(table), _room(table)
    if full or not (table.by or cells[room:]):
        return seat_sheets.every_sheet(table), []
    if table.by:
        others = len(top.groups[room:])
        more = [f"the other {plural(others, 'group')}"] if others else []
        more += ["the other line-ups"] if cells[1:] else []
        return [seat_sheets.group_list(top, largest(top.groups, room))], more
    if len(varied := seat_sheets.varied_seats(table)) == 2 and not any(c.name for c in cells):
        return [_square(table, varied)], ["every line-up, with each seat's figures"]
    return [seat_sheets.cell_list(table, nearest(cells, top, room))], ["the other line-ups"]
