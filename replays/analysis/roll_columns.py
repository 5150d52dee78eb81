"""Cuts a file of rolls into cells, and finds its heading and the columns to read.

A place is the number of a column, counted from 0.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, takewhile, zip_longest
from statistics import median
from typing import NamedTuple

from twentyone.engine.inputs import folded

Cells = tuple[str, ...]
Row = tuple[int, Cells]  # A row is the number of its line, and its cells.

SEPARATORS = "\t;|=,: "
WHOLE = re.compile(r"\+?(?P<digits>\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_MISSING = r"nan|#?n/?a|null|none|#\w+(/0)?[!?]"  # Programs write these in place of a number.
_NUMBER = re.compile(rf"[-+]?\d[\d.,' ]*(e[-+]?\d+)?|{_MISSING}")
_COMMENT = re.compile(rf"# .*|(?!{_MISSING})#[a-z][^\t;|,\n]*$", re.MULTILINE)
_TOTAL = re.compile(r"\W*(total|sum)s?\W+\d")


def is_number(cell: str) -> bool:
    """Whether the cell stands for a number, even a wrong or missing one such as 2.5 or NaN."""
    return bool(_NUMBER.fullmatch(cell))


def whole_number(cell: str) -> int:
    if found := WHOLE.fullmatch(cell):
        return int(re.sub(r"\D", "", found["digits"]))
    if re.fullmatch(r"-\d+", cell):
        raise ValueError(f"has {cell:.30}, which is negative; number the faces from 1")
    raise ValueError(f"has {cell!r:.30}, which is no whole number such as 6 or 3407")


def _separator(text: str) -> str:
    """The first separator that sets a number apart in at least half of the lines with digits."""
    lines = [line for line in _COMMENT.sub("", text[:20_000]).split("\n") if re.search(r"\d", line)]
    for separator in SEPARATORS:
        parted = [line.split(separator) for line in lines if separator in line.strip()]
        fitting = sum(any(is_number(cell.strip(' "')) for cell in cells) for cells in parted)
        if 2 * fitting >= len(lines):
            return separator
    return ","


def rows_of(text: str, skipped: list[int]) -> Iterator[Row]:
    """The rows that hold anything. Lines of comments or totals are added to `skipped` instead."""
    text = folded(text).replace(" - ", "=")
    separator = _separator(text)

    def lines() -> Iterator[str]:
        for number, found in enumerate(re.finditer(".*\n?", text), 1):
            line = _COMMENT.sub("", found[0]) if "#" in found[0] else found[0]
            if line != found[0] and not line.strip():
                skipped.append(number)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    last_line = 0
    for cells in reader:
        number, last_line = last_line + 1, reader.line_num
        if last_line > number and any("\n" in c and re.search(r"\d", c) for c in cells):
            raise ValueError(f"line {number:,} opens a quotation mark that it does not close")
        if _TOTAL.match(" ".join(cells)):
            skipped.append(number)
        elif any(trimmed := tuple(map(str.strip, cells))):
            yield number, trimmed


ENOUGH_ROLLS = 30  # With fewer rolls, a pattern such as a missing face may well be chance.
DIE_NAMES = ("die", "dice")
NOT_ROLLS = re.compile(
    r"expect|guess|predict|percent|share|%|stamp|date|(roll|throw) n|#$"
    r"|\b(time|trial|index|no|nr|id|round)\b|^(student|player|group|team)( number)?$"
)
COUNT = re.compile(r"counts?\b|freq|observed|times|number of|^n$")
ROLL = re.compile(r"face|side|result|value|outcome|(\w+ )?rolled|roll|throw")
ONE_OF_SEVERAL = re.compile(r"(die|dice|roll|throw|face|d)[ _]?\d+|\w+ die|(die|dice) [a-z]")
SUM = re.compile(r"\b(sum|total)s?\b")


class Layout(NamedTuple):
    """Where a row has its numbers and the name of its die."""

    names: Cells
    places: list[int]
    """The columns to read, with a table's counts last. If there are none, every number is read."""
    left_out: list[int]
    is_table: bool = False
    die: int | None = None

    def read(self, cells: Cells) -> tuple[str, dict[int, int], bool]:
        """One row's die, the count of each of its faces, and whether it has an empty cell."""
        width = len(self.names) or 1 + max([0, *self.places, *self.left_out])
        if not self.places:
            kept = [c for p, c in enumerate(cells) if p not in self.left_out or is_number(c)]
            texts = [text for cell in kept for text in cell.split()]
        elif any(cells[width:]):
            raise ValueError("has more cells than its heading or other rows; write 3407, not 3,407")
        else:
            texts = [text for place in self.places if (text := _cell(cells, place))]
        numbers, shown = [whole_number(text) for text in texts], f"{', '.join(cells)!r:.30}"
        if len(numbers) < 2 if self.is_table else not numbers and len(cells) != width:
            raise ValueError(f"has {shown}, with no {'face or count' if self.is_table else 'roll'}")
        die = "" if self.die is None else _cell(cells, self.die)
        if self.die is not None and numbers and not die:
            raise ValueError(f"has {shown}, with no {self.names[self.die]!r:.30}")
        faces = {numbers[0]: numbers[1]} if self.is_table else Counter(numbers)
        return die, faces, len(numbers) < len(self.places)

    def in_words(self) -> str:
        several = "lines in which each number is one die's roll"
        words = "one roll to a line" if len(self.places) == 1 else several
        words = "a table of faces and counts" if self.is_table else words
        if self.names:
            words += f", under the heading {', '.join(filter(None, self.names))!r:.60}"
        left_out = [self.names[p] if self.names else f"column {p + 1}" for p in self.left_out]
        return f"{words}, without {', '.join(left_out)!r:.60}" if left_out else words


def _cell(cells: Cells, place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _has_number(cells: Cells) -> bool:
    return any(map(is_number, cells))


def split_at_heading(
    rows: list[Row], asked: list[str], skipped: list[int]
) -> tuple[Cells, list[Row]]:
    """The heading, and the rows from the first roll on. Other rows are added to `skipped`.

    Comments above the heading are taken out of `skipped`, since they cannot hide a roll.
    """
    if not (numeric := [row for row in rows if _has_number(row[1])]):
        raise ValueError("it holds no rolls: whole numbers, set apart from any words by commas")
    width = sum(map(bool, numeric[len(numeric) // 2][1]))
    top = takewhile(lambda row: not all(map(is_number, filter(None, row[1]))), rows[:-1])
    words = [row for row in top if row[0] < numeric[-1][0] and not _has_number(row[1])]
    known = [r for r in words if any(c in asked or ROLL.fullmatch(c) for c in r[1])]
    wide = [row for row in words if row[0] < numeric[0][0] and len(row[1]) >= width]
    heading_line, names = known[0] if known else wide[-1] if wide else (0, ())
    first_line = next(line for line, _ in numeric if line > heading_line)
    skipped[:] = [line for line in skipped if line > heading_line]
    skipped += [line for line, _ in rows if heading_line != line < first_line]
    return names, [row for row in rows if row[0] >= first_line]


def _place_of(name: str, names: Cells) -> int:
    if names.count(name) != 1:
        heading = f"its heading is {', '.join(names)!r:.80}" if names else "it has no heading"
        raise ValueError(f"it needs one column called {name!r:.30}, but {heading}")
    return names.index(name)


def _from_pair(places: list[int], columns: list[Cells], sides: int) -> list[int]:
    """Of two columns whose first never repeats, both if they are a table, or else the rolls."""
    seconds = [cell for cell in columns[places[1]] if cell]
    if not all(map(WHOLE.fullmatch, seconds)) or median(map(whole_number, seconds)) > sides:
        return places  # Reading the table names the line of any cell that is no whole number.
    if len(columns[0]) <= sides:
        raise ValueError("it may hold counts or rolls; head its columns face,count or trial,roll")
    return places[1:]


def _never_repeats(column: Cells) -> bool:
    return len(set(column)) == len(column) > 1


def _without_heading(columns: list[Cells], sides: int) -> Layout:
    places = [p for p, column in enumerate(columns) if re.search(r"\d", "".join(column))]
    words = sorted({p for p, column in enumerate(columns) if any(column)} - {*places})
    first = columns[places[0] if places else 0]
    if len(places) == 2 and _never_repeats(first):
        read = _from_pair(places, columns, sides)
        return Layout((), read, [p for p in places if p not in read] + words, len(read) == 2)
    if len(places) == 1 and " " not in "".join(first):
        return Layout((), places, words)
    if len(first) == 2 and [columns[p][0] for p in places[:4]] == ["1", "2", "3", "4"]:
        raise ValueError("it may be a table that runs across; give each face and count a line")
    if len(first) >= ENOUGH_ROLLS and len([*groupby(first)]) == len(set(first)):
        raise ValueError("its first column may hold ids, not rolls; add a heading, and --column")
    return Layout((), [], words)


def _named_places(
    names: Cells, columns: list[Cells], die: int | None, sides: int
) -> tuple[list[int], bool]:
    """The columns that remain without ids, totals and row numbers, and whether they are a table."""
    places = [p for p, name in enumerate(names) if p != die and not NOT_ROLLS.search(name)]
    places = [p for p in places if _has_number(columns[p])]
    counts = [p for p in places if COUNT.search(names[p])]
    rolls = [p for p in places if p not in counts and not (len(places) > 2 and SUM.match(names[p]))]
    if any(ROLL.fullmatch(names[p]) for p in rolls):
        rolls = [p for p in rolls if names[p] not in DIE_NAMES]
    dice = [p for p in rolls if ONE_OF_SEVERAL.fullmatch(names[p])]
    if len(rolls) > 1 and not counts:
        is_pair = len(rolls) == 2 and not dice and not ROLL.fullmatch(names[rolls[1]])
        if is_pair and _never_repeats(columns[rolls[0]]):
            return (read := _from_pair(rolls, columns, sides)), len(read) == 2
        numbers = tuple(map(str, range(len(columns[0]) + 1)))
        row_numbers = [p for p in rolls if columns[p] in (numbers[:-1], numbers[1:])]
        if dice and len(columns[0]) > sides:
            row_numbers = [p for p in rolls if _never_repeats(columns[p])]
        rolls = [p for p in rolls if p in dice or p not in row_numbers]
    if (len(rolls) == 1 and len(counts) < 2) or (dice and rolls == dice and not counts):
        return rolls + counts, bool(counts)
    raise ValueError(
        f"its heading {', '.join(names)!r:.80} leaves it unclear what to count; give --column"
        " NAME for each column of rolls, or for the faces and a column called count"
    )


def layout_of(
    names: Cells, rows: list[Row], asked: list[str], by: str | None, sides: int
) -> Layout:
    """The layout that the flags give, or else the heading, or else the numbers themselves."""
    die = None if by is None else _place_of(by, names)
    places = sorted({_place_of(name, names) for name in asked})
    columns = [column[1:] for column in zip_longest(names, *(c for _, c in rows), fillvalue="")]
    if not names:
        return _without_heading(columns, sides)
    places.sort(key=lambda place: bool(COUNT.search(names[place])))
    is_table = [bool(COUNT.search(names[place])) for place in places] == [False, True]
    if not asked:
        places, is_table = _named_places(names, columns, die, sides)
    unread = [place for place, name in enumerate(names) if name and place not in places]
    if die is None:
        die = next((place for place in unread if names[place] in DIE_NAMES), None)
    return Layout(names, places, [place for place in unread if place != die], is_table, die)
