"""People's own files of rolls, counted. docs/real-dice.md lists the rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from twentyone.engine.basics import listing

from . import roll_columns as columns
from .roll_lines import Cells, Row, is_number, is_whole, rows_of, whole_number

Counts = dict[str, dict[int, int]]  # by the die's name, and then by the face
USUAL_SIDES = 6
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20)
FIRST_ROWS = 1000  # these decide how all are read, so that the rest need not be kept


class Shape(StrEnum):
    TABLE = "a table of faces and counts"
    NUMBERED = "numbered lines, each with one roll"
    ONE_EACH = "one roll to a line"
    SEVERAL = "lines in which each number is one die's roll"


class Layout(NamedTuple):
    """Where a row has its numbers and its die. Its errors are to follow "line 7"."""

    names: Cells  # none without a heading
    places: list[int]  # the columns to read under a heading
    left_out: list[int]
    die: int | None

    def read(self, cells: Cells) -> tuple[str, list[int]]:
        """The name of the row's die, if it has one, and its numbers."""
        if not self.names:
            return "", self._every_number(cells)
        if any(cells[len(self.names) :]):
            raise ValueError("has more cells than its heading; write 3407, not 3,407")
        padded = [*cells, *("" for _ in self.names)]
        for place in (*self.places, self.die):
            if place is not None and not padded[place]:
                raise ValueError(f"has {', '.join(cells)!r:.30}, with no {self.names[place]!r:.30}")
        die = "" if self.die is None else padded[self.die]
        return die, [whole_number(padded[place]) for place in self.places]

    def _every_number(self, cells: Cells) -> list[int]:
        numbers = []
        for place, cell in enumerate(cells):
            if place not in self.left_out or is_number(cell):
                parts = [cell] if " " in cell and is_whole(cell) else cell.split()
                numbers += [whole_number(part) for part in parts]
        if not numbers:
            raise ValueError(f"has {', '.join(cells)!r:.30}, with no roll")
        return numbers


def _columns_of_words(rows: list[Row]) -> list[int]:
    places = range(min(len(cells) for _, cells in rows))
    return [p for p in places if all(re.fullmatch(r"\D+", c) for c in columns.column(rows, p))]


def _layout(
    names: Cells, rows: list[Row], asked: list[str], by: str | None, sides: int
) -> tuple[Layout, bool | None]:
    """The layout, and whether the heading says that the rows are faces and counts."""
    if not names and not asked and by is None:
        return Layout((), [], _columns_of_words(rows), None), None
    die = None if by is None else columns.place_of(by, names)
    if asked:
        places, is_table = columns.asked_columns(names, asked)
    else:
        places, is_table = columns.named_columns(names, rows, die, sides)
    unread = [place for place, name in enumerate(names) if name and place not in places]
    if die is None:
        die = next((place for place in unread if names[place] in columns.DIE_NAMES), None)
    left_out = [place for place in unread if place != die]
    return Layout(names, places, left_out, die), is_table


def _numbers_in(row: Row, layout: Layout) -> list[int]:
    try:
        return layout.read(row[1])[1]
    except ValueError as error:
        raise ValueError(f"line {row[0]:,} {error}") from None


def _shape(rows: list[list[int]], is_table: bool | None, sides: int) -> Shape:
    """What the rows are: as the heading says, or else as their numbers show."""
    if is_table:
        return Shape.TABLE
    firsts, widths = [row[0] for row in rows], {len(row) for row in rows}
    if is_table is None and widths == {2} and columns.never_repeats(firsts):
        counts_up = len(rows) > sides and firsts == list(range(1, len(rows) + 1))
        if counts_up and all(1 <= second <= sides for _, second in rows):
            return Shape.NUMBERED
        return Shape.TABLE
    if len(rows) == 2 and len(rows[0]) > 3 and rows[0] == list(range(1, len(rows[1]) + 1)):
        raise ValueError("it may be a table that runs across; give each face and count a line")
    return Shape.ONE_EACH if widths == {1} else Shape.SEVERAL


def _faces(numbers: list[int], shape: Shape) -> dict[int, int]:
    """How often each face came up in one row."""
    if shape in (Shape.ONE_EACH, Shape.SEVERAL):
        return Counter(numbers)
    if len(numbers) != 2:
        raise ValueError("does not have two numbers, as the lines above it do")
    first, second = numbers
    return {first: second} if shape is Shape.TABLE else {second: 1}


def _sides(die: str, faces: Collection[int], shape: Shape) -> int:
    """As in a name such as "d20", or as many as a table of a common die lists, or else six."""
    if die in [f"d{sides}" for sides in COMMON_SIDES if sides > 2]:
        return int(die[1:])
    if shape is Shape.TABLE and len(faces) in COMMON_SIDES and max(faces) == len(faces):
        return len(faces)
    return USUAL_SIDES


def _count(rows: Iterable[Row], layout: Layout, shape: Shape, sides: int | None) -> Counts:
    @lru_cache(maxsize=4096)  # a long file has the same few rows again and again
    def read(cells: Cells) -> tuple[str, dict[int, int]]:
        die, numbers = layout.read(cells)
        return die, _faces(numbers, shape)

    seen: Counts = defaultdict(dict)
    first_lines: dict[tuple[str, int], int] = {}
    for number, cells in rows:
        try:
            die, faces = read(cells)
        except ValueError as error:
            raise ValueError(f"line {number:,} {error}") from None
        counts = seen[die]
        for face, times in faces.items():
            if face not in counts:
                counts[face], first_lines[die, face] = 0, number
            elif shape is Shape.TABLE:
                raise ValueError(f"line {number:,} repeats a face; for several dice give --by NAME")
            counts[face] += times

    sizes = {die: sides or _sides(die, counts, shape) for die, counts in seen.items()}
    for (die, face), number in first_lines.items():
        if not 1 <= face <= sizes[die]:
            fault = f"line {number:,} has the face {face:,}, but the die has {sizes[die]} sides"
            raise ValueError(f"{fault}; if the die has more, give --sides" if face else fault)
    return {die: {f: seen[die].get(f, 0) for f in range(1, sizes[die] + 1)} for die in seen}


def _read_as(shape: Shape, layout: Layout, counts: Counts, skipped: list[int]) -> str:
    notes: list[str] = [shape]
    for die, by_face in counts.items():
        lacking = listing(face for face, times in by_face.items() if not times)
        if lacking and len(counts) > 1:
            notes.append(f"in which {die!r:.30} has {len(by_face)} sides but never shows {lacking}")
        elif lacking and shape is Shape.TABLE:
            notes.append(f"in which {lacking} never came up")
    if layout.names:
        notes.append(f"under the heading {', '.join(filter(None, layout.names))!r:.60}")
    if layout.left_out:
        names = [layout.names[p] if layout.names else f"column {p + 1}" for p in layout.left_out]
        notes.append(f"without {', '.join(names)!r:.60}")
    if skipped:
        notes.append(f"skipping line {listing(sorted(skipped))}")
    return ", ".join(notes)


def rolls_in(text: str, sides: int | None, asked: list[str], by: str | None) -> tuple[Counts, str]:
    """The counts, and how the text was understood. Any doubt raises `ValueError`."""
    totals: list[int] = []
    later_rows = rows_of(text, totals)
    top = list(islice(later_rows, FIRST_ROWS))
    heading_line, names = columns.heading_of(top, asked)
    below = [row for row in top if row[0] > heading_line]
    rows = list(dropwhile(lambda row: not columns.has_number(row), below))
    if not rows:
        raise ValueError(
            "it holds no rolls, which would be whole numbers, set apart from any words by commas"
        )
    titles = [number for number, _ in top if number < rows[0][0] and number != heading_line]

    layout, is_table = _layout(names, rows, asked, by, sides or USUAL_SIDES)
    shape = _shape([_numbers_in(row, layout) for row in rows], is_table, sides or USUAL_SIDES)
    counts = _count(chain(rows, later_rows), layout, shape, sides)
    return counts, _read_as(shape, layout, counts, titles + totals)
