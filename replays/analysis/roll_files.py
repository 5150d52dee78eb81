"""People's own files of rolls: a roll to a line, or a table of faces and counts."""

import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from twentyone.engine import UsageError
from twentyone.engine.basics.phrases import listing
from twentyone.engine.basics.text_files import read_text

from .roll_columns import columns_of, names_counts

SEPARATORS = "\t;|=,:"
USUAL_SIDES = 6
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20)
_WHOLE = re.compile(r"\+?(\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_COMMENT = re.compile(r"#(?!n/a|\w+(/0)?[!?]).*")  # a spreadsheet's error is no comment
_NO_VALUE = re.compile(r"nan|n/?a|null|none|-?inf(inity)?|#.*")
_TOTAL = re.compile(r"(total|sum)s?[\W\d]*")


class Line(NamedTuple):
    number: int
    cells: list[str]


class Rolled(NamedTuple):
    """The count of each face of the die, and how the file was understood."""

    counts: dict[int, int]
    read_as: str


def _parts(cell: str, has_separator: bool) -> list[str]:
    """Spaces part the numbers in a cell, unless they stand between the thousands of a count."""
    is_one = has_separator and _WHOLE.fullmatch(cell.strip())
    is_several = cell.split() and _WHOLE.fullmatch(cell.split()[0])
    return cell.split() if is_several and not is_one else [cell.strip()]


def _lines(text: str) -> list[Line]:
    """The lines that hold anything, without comments or totals."""
    typed = unicodedata.normalize("NFKC", text).lower().split("\n")
    plain = [_COMMENT.sub("", line).strip(" ").replace(" - ", "=") for line in typed]
    numeric = "".join(line for line in plain if re.match(r"\W*\d", line))
    separator = next((each for each in SEPARATORS if each in numeric), "")
    rows = csv.reader(plain, delimiter=separator or ",", skipinitialspace=True)
    parted = ([part for cell in row for part in _parts(cell, bool(separator))] for row in rows)
    return [
        Line(number, cells)
        for number, cells in enumerate(parted, 1)
        if any(cells) and not _TOTAL.fullmatch(next(filter(None, cells)))
    ]


def _data_start(lines: list[Line]) -> int:
    """The place after the last line of words that comes before the first line of numbers."""
    start = 0
    for place, (_, cells) in enumerate(lines):
        is_number = [
            bool(_WHOLE.fullmatch(cell) or _NO_VALUE.fullmatch(cell)) for cell in cells if cell
        ]
        if all(is_number):
            break
        if not any(is_number) and any(map(str.isalpha, "".join(cells))):
            start = place + 1
    return start


def _chosen(heading: list[str], lines: list[Line]) -> tuple[list[Line], bool | None, list[str]]:
    """The lines with only the cells to count, whether they are a table, and the columns left out.

    A heading that has no name for each cell is only a title.
    """
    width = max(place + 1 for _, cells in lines for place, cell in enumerate(cells) if cell)
    names = heading[0].split() if len(heading) == 1 else heading
    is_title = len(names) < width or (len(heading) == 1 and (width == 1 or len(names) > width))
    if is_title:
        if width > len(heading) > 1 and any(map(names_counts, heading)):
            raise ValueError("its rows have more cells than its heading; write 3407, not 3,407")
        return [Line(n, [cell for cell in cells if cell]) for n, cells in lines], None, []
    rows = [(cells + [""] * len(names))[: len(names)] for _, cells in lines]
    numbers = [
        column
        if any(map(_WHOLE.fullmatch, column)) or (names_counts(name) and not any(column))
        else None
        for name, column in zip(names, zip(*rows, strict=True), strict=True)
    ]
    places, is_table = columns_of(names, numbers)
    kept = [
        Line(line.number, [row[p] for p in places]) for line, row in zip(lines, rows, strict=True)
    ]
    return (
        kept,
        is_table,
        [name for place, name in enumerate(names) if name and place not in places],
    )


def _numbers(line: Line) -> list[int]:
    found = [_WHOLE.fullmatch(cell) for cell in line.cells]
    for cell, whole in zip(line.cells, found, strict=True):
        if not whole:
            raise ValueError(f"line {line.number:,} has {cell!r:.30}, which is no whole number")
    return [int(re.sub(r"\D", "", whole[1])) for whole in found if whole]


def _checked(counts: Counter[int], sides: int, places: dict[int, int]) -> dict[int, int]:
    """`places` has the first line of each face."""
    for face in counts:
        if not 1 <= face <= sides:
            advice = "; if the die has more, give --sides" * (face > sides)
            raise ValueError(
                f"line {places[face]:,} has the face {face:,}, but the die has {sides} sides"
                + advice
            )
    if not counts.total():
        raise ValueError("it holds no rolls: every count is 0")
    return {face: counts[face] for face in range(1, sides + 1)}


def _table(rows: dict[int, list[int]], sides: int | None) -> Rolled:
    counts = Counter({row[0]: row[1] for row in rows.values()})
    is_whole_die = len(counts) in COMMON_SIDES and max(counts) == len(counts)
    sides = sides or (len(counts) if is_whole_die else USUAL_SIDES)
    places = {face: number for number, (face, _) in rows.items()}
    lacking = listing(face for face in range(1, sides + 1) if face not in counts)
    how = "a table of faces and counts" + f", in which {lacking} never came up" * bool(lacking)
    return Rolled(_checked(counts, sides, places), how)


def _rolls(rows: dict[int, list[int]], sides: int | None, how: str) -> Rolled:
    counts = Counter(face for row in rows.values() for face in row)
    places = {face: number for number, row in reversed(rows.items()) for face in row}
    return Rolled(_checked(counts, sides or USUAL_SIDES, places), how)


def _read(rows: dict[int, list[int]], sides: int | None, is_table: bool | None) -> Rolled:
    first_row, *others = rows.values()
    if len(others) == 1 and first_row[3:] and first_row == [*range(1, len(others[0]) + 1)]:
        raise ValueError("it may be a table that runs across; give each face and count a line")
    widths, firsts = {len(row) for row in rows.values()}, [row[0] for row in rows.values()]
    never_repeats = widths == {2} and len({*firsts}) == len(firsts)
    if is_table and not never_repeats:
        raise ValueError("its table has one face on two rows")
    if never_repeats and is_table is not False:
        most, is_numbered = sides or USUAL_SIDES, firsts == [*range(1, len(firsts) + 1)]
        could_be_rolls = all(1 <= second <= most for _, second in rows.values())
        if not is_table and is_numbered and len(firsts) > most and could_be_rolls:
            unnumbered = {number: row[1:] for number, row in rows.items()}
            return _rolls(unnumbered, sides, "numbered lines, each with one roll")
        return _table(rows, sides)
    how = "one roll to a line" if widths == {1} else "lines in which each number is one die's roll"
    return _rolls(rows, sides, how)


def read_rolls(path: Path, sides: int | None) -> Rolled:
    text = read_text(path)
    try:
        lines = _lines(text)
        if not lines[(start := _data_start(lines)) :]:
            raise ValueError("it holds no rolls, which would be lines of whole numbers")
        heading = lines[start - 1].cells if start else []
        kept, is_table, left_out = _chosen(heading, lines[start:])
        counts, how = _read({line.number: _numbers(line) for line in kept}, sides, is_table)
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path} cannot be read as rolls: {error}") from None
    how += f", under the heading {', '.join(filter(None, heading))!r:.60}" * bool(heading)
    return Rolled(counts, how + f", without {', '.join(left_out)!r:.60}" * bool(left_out))
