"""People's own files of rolls: a roll to a line, or a table of faces and counts."""

import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from twentyone.engine import UsageError
from twentyone.engine.basics.phrases import plural
from twentyone.engine.basics.text_files import read_text

SEPARATORS = "\t;|,:"
USUAL_SIDES = 6
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20)
_WHOLE = re.compile(r"\+?(\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_TOTAL = re.compile(r"(total|sum)\b")
_NUMBERING = re.compile(r"(trial|throw|toss|roll|round|index|no|nr|n|id|number)\b")
_COUNTING = re.compile(r"count|freq|times|tally|total")


class Line(NamedTuple):
    number: int
    cells: list[str]


class Rolled(NamedTuple):
    """The count of each face of the die, and how the file was understood."""

    counts: dict[int, int]
    read_as: str


def _lines(text: str) -> list[Line]:
    """The lines that hold anything, without comments or totals."""
    plain = [
        line.partition("#")[0].strip(" ")
        for line in unicodedata.normalize("NFKC", text).lower().split("\n")
    ]
    numeric = "".join(line for line in plain if not re.search(r"[^\W\d]", line))
    separator = next((each for each in SEPARATORS if each in numeric), ",")
    lines = []
    for number, cells in enumerate(
        csv.reader(plain, delimiter=separator, skipinitialspace=True), 1
    ):
        is_whole = separator in numeric  # then a space may stand between the thousands of a count
        parts = [
            part
            for cell in cells
            for part in (
                [cell.strip()] if is_whole and _WHOLE.fullmatch(cell.strip()) else cell.split()
            )
        ]
        if parts and not _TOTAL.match(parts[0]):
            lines.append(Line(number, parts))
    return lines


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
                f"line {places[face]:,} has the face {face:,}, but the die has {sides} sides{advice}"
            )
    if not counts.total():
        raise ValueError("it holds no rolls")
    return {face: counts[face] for face in range(1, sides + 1)}


def _table(rows: dict[int, list[int]], sides: int | None) -> Rolled:
    counts = Counter({row[0]: row[1] for row in rows.values()})
    is_whole_die = len(counts) in COMMON_SIDES and max(counts) == len(counts)
    sides = sides or (len(counts) if is_whole_die else USUAL_SIDES)
    places = {face: number for number, (face, _) in rows.items()}
    return Rolled(_checked(counts, sides, places), "a table of faces and counts")


def _rolls(rows: dict[int, list[int]], sides: int | None, how: str) -> Rolled:
    counts = Counter(face for row in rows.values() for face in row)
    places = {face: number for number, row in reversed(rows.items()) for face in row}
    return Rolled(_checked(counts, sides or USUAL_SIDES, places), how)


def _read(rows: dict[int, list[int]], heading: str, sides: int | None) -> Rolled:
    widths, firsts = {len(row) for row in rows.values()}, [row[0] for row in rows.values()]
    if widths == {2} and len({*firsts}) == len(firsts):
        is_numbered = firsts == [*range(1, len(firsts) + 1)] and not _COUNTING.search(heading)
        if is_numbered and (
            _NUMBERING.match(heading) or len(firsts) > (sides or max(COMMON_SIDES))
        ):
            unnumbered = {number: row[1:] for number, row in rows.items()}
            return _rolls(unnumbered, sides, "numbered lines, each with one roll")
        return _table(rows, sides)
    how = "one roll to a line" if widths == {1} else "lines in which each number is one die's roll"
    return _rolls(rows, sides, how)


def read_rolls(path: Path, sides: int | None) -> Rolled:
    """Lines with letters above the first numbers are a heading."""
    text = read_text(path)
    try:
        lines = _lines(text)
        is_data = (not any(map(str.isalpha, "".join(line.cells))) for line in lines)
        start = next((place for place, found in enumerate(is_data) if found), len(lines))
        heading = " ".join(lines[start - 1].cells) if start else ""
        counts, how = _read({line.number: _numbers(line) for line in lines[start:]}, heading, sides)
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path} cannot be read as rolls: {error}") from None
    return Rolled(counts, how + f", under {plural(start, 'line')} of heading" * bool(start))
