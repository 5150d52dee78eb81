"""Which columns of a file of rolls hold faces or counts, by what its heading calls them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ASIDE = re.compile(
    r"expect|percent|share|%|stamp|date|\btime\b|\b(trial|index|no|nr|id|round)\b|(roll|throw) n"
)
_COUNTS = re.compile(r"count|freq|observed|times|tally|number of|^n$")
_TOTALS = re.compile(r"total|sum|result")
_COUNTS_BESIDE_FACES = ("total", "sum", "rolls", "throws")
_FACES = re.compile(r"face|side|result|value|outcome|pips|roll|throw|die|dice")


class Columns(NamedTuple):
    """The places to read, with any counts last. `is_table` is `None` if that is left open."""

    places: list[int]
    is_table: bool | None


def names_counts(name: str) -> bool:
    return bool(_COUNTS.search(name))


def columns_of(heading: Sequence[str], numbers: Sequence[Sequence[str] | None]) -> Columns:
    """`numbers` has each column's cells, or `None` for a column of words.

    A heading that leaves any doubt raises `ValueError`.
    """
    places = [p for p, cells in enumerate(numbers) if cells and not _ASIDE.search(heading[p])]
    if places[2:]:
        places = [place for place in places if not _TOTALS.search(heading[place])]
    counts = [p for p in places if names_counts(heading[p])]
    counts = counts or [p for p in places[1:] if heading[p] in _COUNTS_BESIDE_FACES]
    others = [place for place in places if place not in counts]
    if len(counts) == len(others) == 1:
        return Columns(others + counts, True)
    named = [place for place in others if _FACES.search(heading[place])]
    if places[1:] and named[-1:] == places[-1:] and _is_numbering(numbers[places[0]] or ()):
        places, named = places[1:], [place for place in named if place != places[0]]
    if counts or not places or (named and named != places and places[2:]):
        raise ValueError(
            f"its heading {', '.join(heading)!r:.80} leaves it unclear what to count; keep only"
            " columns of rolls, or one of faces and one of counts"
        )
    return Columns(places, False if named == places else None)


def _is_numbering(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and [*cells] == [str(number + 1) for number in range(len(cells))]
