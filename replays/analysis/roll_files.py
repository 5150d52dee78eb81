"""Counts the rolls in a text file, by the rules that docs/real-dice.md lists.

Wherever two readings of a file could give different verdicts, this raises `ValueError`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice

from twentyone.engine.text import listing

from .roll_columns import (
    COUNT,
    ENOUGH_ROLLS,
    SUM,
    Layout,
    Row,
    layout_of,
    rows_of,
    split_at_heading,
)

USUAL_SIDES = 6
NAMED_DICE = {f"d{sides}": sides for sides in (4, 6, 8, 10, 12, 20)}
FIRST_ROWS = 1000  # These rows decide how all are read, so that the rest need not be kept.
SUMS_WORDS = "sums of several dice, which this test cannot judge; list each die's own roll"

Counts = dict[str, dict[int, int]]  # For each die's name, this has a number for each face.


def _count(rows: Iterable[Row], layout: Layout, gaps: list[int]) -> tuple[Counts, Counts]:
    """Each face's count, and its first line. Lines with an empty cell are added to `gaps`."""
    read = lru_cache(maxsize=4096)(layout.read)  # A long file repeats the same few rows.
    counts: Counts = defaultdict(Counter)
    first_lines: Counts = defaultdict(dict)
    for line, cells in rows:
        try:
            die, faces, has_gap = read(cells)
        except ValueError as error:
            raise ValueError(f"line {line:,} {error}") from None
        if has_gap:
            gaps.append(line)
        for face, times in faces.items():
            if first_lines[die].setdefault(face, line) != line and layout.is_table:
                raise ValueError(f"line {line:,} repeats a face; for several dice give --by NAME")
            counts[die][face] += times
    return counts, first_lines


def _sides(counts: dict[int, int], layout: Layout) -> int:
    """Six, unless a table under a heading lists every face of a larger common die."""
    highest, has_counts = max(counts), layout.is_table and any(map(COUNT.search, layout.names))
    if highest < USUAL_SIDES and sum(counts.values()) >= ENOUGH_ROLLS:
        raise ValueError(
            f"a die shows no face above {highest}; give --sides {max(2, highest)} if it has no"
            " more, or else --sides 6"
        )
    is_listed = has_counts and len(counts) == highest and highest in NAMED_DICE.values()
    return max(highest, USUAL_SIDES) if is_listed else USUAL_SIDES


def _check_faces(counts: dict[int, int], first_lines: dict[int, int], sides: int) -> None:
    for face, line in first_lines.items():
        fault = f"line {line:,} has the face {face:,}, but the die has the faces 1 to {sides}"
        if face > sides and 1 not in counts and sum(counts.values()) >= ENOUGH_ROLLS:
            raise ValueError(f"{fault}. With no 1, these may be {SUMS_WORDS}. If not, give --sides")
        if not 1 <= face <= sides:
            raise ValueError(f"{fault}; if the die has more, give --sides" if face else fault)


def rolls_in(text: str, sides: int | None, asked: list[str], by: str | None) -> tuple[Counts, str]:
    """The counts of each die, and in words how the text was understood."""
    skipped, gaps = list[int](), list[int]()
    later_rows = rows_of(text, skipped)
    names, rows = split_at_heading(list(islice(later_rows, FIRST_ROWS)), asked, skipped)
    layout = layout_of(names, rows, asked, by, sides or USUAL_SIDES)
    counts, first_lines = _count(chain(rows, later_rows), layout, gaps)
    for die, seen in counts.items():
        if names and SUM.search(name := names[layout.places[0]]) and not seen.get(1):
            raise ValueError(f"its column {name!r:.30} has no 1, so it holds {SUMS_WORDS}")
        size = sides or NAMED_DICE.get(die) or _sides(seen, layout)
        _check_faces(seen, first_lines[die], size)
        counts[die] = {face: seen[face] for face in range(1, size + 1)}
    notes = {"skipping line": sorted(skipped), "skipping an empty cell in line": gaps}
    skips = [f"{words} {listing(lines)}" for words, lines in notes.items() if lines]
    return counts, ", ".join([layout.in_words(), *skips])
