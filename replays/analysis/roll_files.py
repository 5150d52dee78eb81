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

SEPARATORS = "\t;|,:"
USUAL_SIDES = 6
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20)
_WHOLE = re.compile(r"\+?(\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_COMMENT = re.compile(r"#(?!n/a|\w+(/0)?[!?]).*")  # a spreadsheet's error is no comment
_NO_VALUE = re.compile(r"nan|n/?a|null|none|-?inf(inity)?|#.*")
_TOTAL = re.compile(r"(total|sum)\b")
_COUNTS = re.compile(r"count|freq|times|tally|total")
_FACES = (re.compile(r"face|side|result|value|outcome|pips"), re.compile(r"roll|die|dice"))
"""What a column of faces is called, with the surer names first."""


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
    plain = [_COMMENT.sub("", line).strip(" ") for line in typed]
    numeric = "".join(line for line in plain if re.match(r"\W*\d", line))
    separator = next((each for each in SEPARATORS if each in numeric), "")
    rows = csv.reader(plain, delimiter=separator or ",", skipinitialspace=True)
    parted = ([part for cell in row for part in _parts(cell, bool(separator))] for row in rows)
    return [
        Line(number, cells)
        for number, cells in enumerate(parted, 1)
        if any(cells) and not _TOTAL.match(" ".join(cells).strip())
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


def _named_columns(heading: list[str], first: list[str]) -> list[int]:
    """Those of the faces, and then that of any counts, if the heading tells them from others."""
    counts = [place for place, name in enumerate(heading) if _COUNTS.search(name)][:1]
    for names in _FACES:
        faces = [p for p, name in enumerate(heading) if names.search(name) and p not in counts]
        may_be_table = faces == [0] and len(first) == 2 and _WHOLE.fullmatch(first[1])
        if faces and heading[1:] and (counts or not may_be_table):
            return faces[:1] + counts if counts else faces
    return []


def _picked(line: Line, columns: list[int]) -> Line:
    cells = [(line.cells[place:] or [""])[0] for place in columns]
    return Line(line.number, cells or [cell for cell in line.cells if cell])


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
        raise ValueError("it holds no rolls")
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


def _read(rows: dict[int, list[int]], sides: int | None, *, may_be_table: bool) -> Rolled:
    widths, firsts = {len(row) for row in rows.values()}, [row[0] for row in rows.values()]
    if may_be_table and widths == {2} and len({*firsts}) == len(firsts):
        if firsts == [*range(1, len(firsts) + 1)] and len(firsts) > (sides or max(COMMON_SIDES)):
            unnumbered = {number: row[1:] for number, row in rows.items()}
            return _rolls(unnumbered, sides, "numbered lines, each with one roll")
        return _table(rows, sides)
    how = "one roll to a line" if widths == {1} else "lines in which each number is one die's roll"
    return _rolls(rows, sides, how)


def read_rolls(path: Path, sides: int | None) -> Rolled:
    text = read_text(path)
    try:
        lines = _lines(text)
        start = _data_start(lines)
        heading = lines[start - 1].cells if start else []
        columns = _named_columns(heading, lines[start].cells if lines[start:] else [])
        rows = {line.number: _numbers(_picked(line, columns)) for line in lines[start:]}
        may_be_table = not columns or bool(_COUNTS.search(heading[columns[-1]]))
        counts, how = _read(rows, sides, may_be_table=may_be_table)
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path} cannot be read as rolls: {error}") from None
    names = ", ".join(_picked(Line(0, heading), columns).cells)
    return Rolled(counts, how + f", under the heading {names!r:.60}" * bool(names))
