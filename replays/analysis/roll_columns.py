"""Which line of a file of rolls is its heading, and which columns that says to read."""

import re
from itertools import pairwise

Row = tuple[int, list[str]]  # a line's number, and its cells
WHOLE = re.compile(r"\+?(\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_NUMBER = re.compile(rf"{WHOLE.pattern}|-?\d+[.,]?\d*(e.\d+)?|nan|n/?a|null|none|-?inf|#\w.*")
DIE = r"(die|dice)([ _]?(id|no\.?|#|number|name|type|colou?r))?"
_ASIDE = r"expect|percent|share|%|stamp|date|\b(time|trial|index|no|nr|id|round)\b|(roll|throw) n"
_ASIDE += r"|^(name|student|player|group|team)$"
_COUNTS = r"count(?!r)|freq|observed|times|tally|number of|^n$"
_ROLLS = (  # the first of these that fits any column decides
    r"(die|dice|roll|throw|face|\bd)[ _]?\d|\b(first|second|third|red|white|blue|green|black)\b",
    r"face|side\b|result|value|outcome|pips|rolled",
    r"rolls?|throws?|\b(die|dice) [a-z]$|\w (die|dice)$",
)
NAME = re.compile("|".join((DIE, _ASIDE, _COUNTS, *_ROLLS)))


def is_words(cells: list[str]) -> bool:
    return not any(map(_NUMBER.fullmatch, cells)) and any(map(str.isalpha, "".join(cells)))


def heading_of(rows: list[Row], asked: list[str]) -> Row:
    """The line of words, above any line of only numbers, that has the most names of columns."""
    best, heading = (0, False, 0), (0, list[str]())
    for (number, cells), (_, below) in pairwise([*rows, (0, [])]):
        if all(map(_NUMBER.fullmatch, filled := [cell for cell in cells if cell])):
            break
        is_wide = len(filled) > 1 or len(rows[-1][1]) == 1  # one word over columns is a title
        names = sum(c in asked or bool(NAME.fullmatch(c)) for c in filled) if is_wide else 0
        if is_words(cells) and (fit := (names, not is_words(below), len(filled))) > best:
            best, heading = fit, (number, cells)
    return heading


def _named_rolls(names: list[str], places: list[int]) -> list[int]:
    fitting = ([p for p in places if re.search(pattern, names[p])] for pattern in _ROLLS)
    return next(filter(None, fitting), [])


def _is_like_rolls(cells: list[str], sides: int) -> bool:
    """Whether the cells show every face and nothing else, and not in order as ids would."""
    has_every_face = {*cells} == {str(face) for face in range(1, sides + 1)}
    return has_every_face and any((int(b) - int(a)) % sides > 1 for a, b in pairwise(cells))


def columns_of(
    names: list[str], rows: list[Row], asked: list[int], by: int | None, sides: int
) -> tuple[list[int], bool | None]:
    """The places to read, and whether they are faces and counts: `None` if no name says."""
    places = asked or [p for p, name in enumerate(names) if p != by and not re.search(_ASIDE, name)]
    columns = {p: [cells[p] for _, cells in rows if p < len(cells)] for p in places}
    numeric = [p for p in places if any(map(_NUMBER.fullmatch, columns[p]))]
    counts = [p for p in places if re.search(_COUNTS, names[p])]
    counts = [p for p in counts if p in numeric] or counts
    if len(numeric) == 2 and names[numeric[1]] in ("total", "sum", "rolls", "throws"):
        counts = counts or numeric[1:]
    others = [p for p in numeric if p not in counts]
    if asked and not (counts and others):
        return asked, False
    if others[1:] and not counts and len({*columns[others[0]]}) == len(rows):
        if len(others) == 2 and not _named_rolls(names, others[1:]):
            return others, None
        others = others[1:] if len(rows) > sides else others  # the first numbers the rows
    rolled = [p for p in others if _is_like_rolls(columns[p], sides)]
    rolls = _named_rolls(names, others) or (others if len(others) == 1 or rolled == others else [])
    if len(counts) == len(rolls) == 1:
        return rolls + counts, True
    if counts or not rolls or any(place not in rolls for place in rolled):
        raise ValueError(
            f"its heading {', '.join(names)!r:.80} leaves it unclear what to count; give --column"
            " NAME for each column of rolls, or for the faces and a column called count"
        )
    return rolls, False
