"""Which line of a file of rolls is its heading, and which columns that says to read.

A place is the position of a column, counted from 0.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from .roll_lines import Cells, Row, is_number

DIE_NAMES = ("die", "dice")
_OTHER_NAMES = (
    r"expect|percent|share|%|stamp|date|(roll|throw) n"
    r"|\b(time|trial|index|no|nr|id|round)\b|^(student|player|group|team)( ?#| number)?$"
)
_COUNT_NAMES = r"counts?\b|freq|observed|times|number of|^n$"
_ROLL_NAMES = (  # the first of these that fits any column decides
    r"(die|dice|roll|throw|face|\bd)[ _]?\d|\w die$|(die|dice) [a-z]$|^(first|second|third)\b",
    r"face|side\b|result\b|value|outcome|pips|rolled",
    r"(roll|throw)$",
)
_KNOWN_NAME = re.compile("|".join((_OTHER_NAMES, _COUNT_NAMES, *_ROLL_NAMES, *DIE_NAMES)))


class Columns(NamedTuple):
    """The places to read, with any counts last. `is_table` is `None` if no name says."""

    places: list[int]
    is_table: bool | None


def has_number(row: Row) -> bool:
    return any(map(is_number, row[1]))


def column(rows: list[Row], place: int) -> list[str]:
    return [cells[place] if place < len(cells) else "" for _, cells in rows]


def never_repeats(values: Sequence[object]) -> bool:
    return len(set(values)) == len(values)


def _names_in(cells: Cells, width: int) -> Cells:
    """A line of words as the names of `width` columns. A title has none."""
    if len(cells) == 1 and width > 1:
        words = tuple(cells[0].split())
        return words if len(words) == width else ()
    return cells if len(cells) >= width or any(map(_KNOWN_NAME.fullmatch, cells)) else ()


def heading_of(rows: list[Row], asked: list[str]) -> Row:
    """The first line with a known name, or else the last above the rolls; or line 0, if none."""
    numbered = [row for row in rows if has_number(row)]
    if not numbered:
        return 0, ()
    width = sum(map(bool, numbered[len(numbered) // 2][1]))  # of a typical row
    top = takewhile(lambda row: not all(map(is_number, filter(None, row[1]))), rows)
    heading: Row = (0, ())
    for row in top:
        if not has_number(row) and (names := _names_in(row[1], width)):
            if any(name in asked or _KNOWN_NAME.fullmatch(name) for name in row[1]):
                return row[0], names
            if row[0] < numbered[0][0]:
                heading = row[0], names
    return heading


def place_of(name: str, names: Cells) -> int:
    if names.count(name) != 1:
        heading = f"its heading is {', '.join(names)!r:.80}" if names else "it has no heading"
        raise ValueError(f"it needs one column called {name!r:.30}, but {heading}")
    return names.index(name)


def _named_rolls(names: Cells, places: Sequence[int]) -> list[int]:
    for pattern in _ROLL_NAMES:
        if fitting := [place for place in places if re.search(pattern, names[place])]:
            return fitting
    return []


def _look_like_dice(rows: list[Row], places: list[int], sides: int) -> bool:
    """Whether each column shows just the die's faces, and not first in the order that ids would."""
    faces = [str(face) for face in range(1, sides + 1)]
    shown = [list(dict.fromkeys(column(rows, place))) for place in places]
    return all(set(each) == set(faces) and each != faces for each in shown)


def _numbers_the_rows(rows: list[Row], place: int) -> bool:
    numbers = [str(number) for number in range(len(rows) + 1)]
    return column(rows, place) in (numbers[:-1], numbers[1:])


def _named_counts(names: Cells, places: list[int]) -> list[int]:
    return [place for place in places if re.search(_COUNT_NAMES, names[place])]


def asked_columns(names: Cells, asked: list[str]) -> Columns:
    """Those of `--column`: all are rolls, unless they are one of faces and one of counts."""
    places = sorted({place_of(name, names) for name in asked})
    counts = _named_counts(names, places)
    if len(places) == 2 and len(counts) == 1:
        return Columns([place for place in places if place not in counts] + counts, True)
    return Columns(places, False)


def named_columns(names: Cells, rows: list[Row], by: int | None, sides: int) -> Columns:
    """Those that the heading points to. Any doubt raises `ValueError`."""
    places = [p for p, name in enumerate(names) if p != by and not re.search(_OTHER_NAMES, name)]
    counts = _named_counts(names, places)
    numeric = [p for p in places if p not in counts and any(map(is_number, column(rows, p)))]
    if len(numeric) > 2:
        numeric = [place for place in numeric if names[place] not in ("total", "sum")]
    rolls = _named_rolls(names, numeric)

    is_pair = not counts and len(numeric) == 2 and numeric[1] not in rolls
    if is_pair and never_repeats(column(rows, numeric[0])):
        return Columns(numeric, None)
    if not rolls and (len(numeric) == 1 or _look_like_dice(rows, numeric, sides)):
        rolls = numeric
    if len(counts) == len(rolls) == 1:
        return Columns(rolls + counts, True)
    rest = [p for p in numeric if p not in rolls and not _numbers_the_rows(rows, p)]
    unknown = [p for p in rest if not _KNOWN_NAME.fullmatch(names[p])]
    if counts or unknown or not rolls:
        raise ValueError(
            f"its heading {', '.join(names)!r:.80} leaves it unclear what to count; give --column"
            " NAME for each column of rolls, or for the faces and a column called count"
        )
    return Columns(rolls, False)
