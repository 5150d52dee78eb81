"""People's own files of rolls: a roll to a line, or a table of faces and counts."""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, dropwhile, islice

from twentyone.engine.basics.phrases import listing

from .roll_columns import DIE, NAME, WHOLE, Row, columns_of, heading_of, is_words

Counts = dict[str, dict[int, int]]  # by the die's name, and then by the face
TABLE, NUMBERED = "a table of faces and counts", "numbered lines, each with one roll"
ONE_EACH, SEVERAL = "one roll to a line", "lines in which each number is one die's roll"
SEPARATORS = "\t;|=,:"
USUAL_SIDES = 6
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20)
FIRST_ROWS = 1000  # these decide how all are read, so that the rest need not be kept
_COMMENT = re.compile(r'#(?!n/a|\w+(/0)?[!?]|[\t;|,"]).*')  # not "#DIV/0!", nor a column "roll #"
_TOTAL_OR_FRAME = re.compile(r"\W*(total|sum)s?(\W*$|\W+\d)|```\w*$|[|: ]*---[-|: ]*$")
_SPACED = re.compile(r"^ *\d+ (.* )?\d", re.MULTILINE)


def _numbers_parted_by(separator: str, text: str) -> tuple[int, int]:
    lines = [line for line in text.split("\n") if separator in line]
    cells = separator.join(lines).split(separator)
    return sum(bool(WHOLE.fullmatch(cell.strip(' "'))) for cell in cells), len(lines)


def _rows(text: str, skipped: list[int]) -> Iterator[Row]:
    """The lines that hold anything. Those with a total or a Markdown frame go to `skipped`."""
    text = _COMMENT.sub("", unicodedata.normalize("NFKC", text).lower()).replace(" - ", "=")
    separator = max(SEPARATORS, key=lambda each: _numbers_parted_by(each, text[:20_000]))
    lines = enumerate((found[0] for found in re.finditer(".*\n?", text)), 1)
    for number, line in lines:
        cells = line.split(None if separator not in line and _SPACED.match(line) else separator)
        if '"' in line:  # a quoted cell may go on in the next lines
            rest = chain([line], (later for _, later in lines))
            cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True))
            if any(re.search(r"\n.*\d", cell) for cell in cells):
                raise ValueError(f"line {number:,} opens a quotation mark that it does not close")
        if _TOTAL_OR_FRAME.match(line):
            skipped.append(number)
        elif any(cells := [cell.strip() for cell in cells]):
            yield number, cells


def _numbers(number: int, cells: list[str], names: list[str], places: list[int]) -> list[int]:
    """The numbers in these places of a line, or all of them if the columns have no names."""
    if not names:
        cells = [part for c in cells for part in ([c] if WHOLE.fullmatch(c) else c.split())]
    elif any(cells[len(names) :]):
        raise ValueError(f"line {number:,} has more cells than its heading; write 3407, not 3,407")
    else:
        cells = [cells[place] if place < len(cells) else "" for place in places]
    for cell in cells:
        if not WHOLE.fullmatch(cell):
            raise ValueError(f"line {number:,} has {cell!r:.30}, not a whole number such as 3407")
    return [int(c if c.isdecimal() else re.sub(r"[.,]00?$|\D", "", c)) for c in cells]


def _die(number: int, cells: list[str], place: int | None) -> str:
    if place is not None and not any(cells[place : place + 1]):
        raise ValueError(f"line {number:,} does not say which die was rolled")
    return "" if place is None else cells[place]


def _shape(rows: list[list[int]], is_table: bool | None, sides: int) -> str:
    """What the rows are: as the heading says, or else as their numbers show."""
    firsts, widths = [row[0] for row in rows], {len(row) for row in rows}
    if is_table is None and widths == {2} and len({*firsts}) == len(rows):
        counts_up = len(rows) > sides and firsts == [*range(1, len(rows) + 1)]
        return NUMBERED if counts_up and all(1 <= row[1] <= sides for row in rows) else TABLE
    if len(rows) == 2 and rows[0][3:] and rows[0] == [*range(1, len(rows[1]) + 1)]:
        raise ValueError("it may be a table that runs across; give each face and count a line")
    return TABLE if is_table else ONE_EACH if widths == {1} else SEVERAL


def _place(name: str, names: list[str]) -> int:
    if names.count(name) != 1:
        heading = f"its heading is {', '.join(names)!r:.80}" if names else "it has no heading"
        raise ValueError(f"it needs one column called {name!r:.30}, but {heading}")
    return names.index(name)


def _names(heading: list[str], rows: list[Row], asked: list[str], text: str) -> list[str]:
    """The names of the columns. There are none if the heading is only a title."""
    width = min(sum(map(bool, cells)) for _, cells in rows)
    if len(heading) == 1 and heading != asked:
        words = heading[0].split()
        return words if len(words) == width and _SPACED.search(text[:20_000]) else []
    return heading if len(heading) >= width or any(map(NAME.fullmatch, heading)) else []


def _sides(die: str, table: Collection[int]) -> int:
    """As in a name such as "d20", or else as many as a table of a common die lists."""
    if re.fullmatch("d(4|6|8|10|12|20|100)", die):
        return int(die[1:])
    return len(table) if len(table) in COMMON_SIDES and max(table) == len(table) else USUAL_SIDES


def _counted(rows: Iterable[tuple[int, str, list[int]]], shape: str, sides: int | None) -> Counts:
    """Each row is a line's number, the name of its die, and its numbers."""
    seen, lines = defaultdict[str, Counter[int]](Counter), dict[tuple[str, int], int]()
    for number, die, numbers in rows:
        if shape == NUMBERED and len(numbers) != 2:
            raise ValueError(f"line {number:,} is not a number and one roll, as the others are")
        for face in {TABLE: numbers[:1], NUMBERED: numbers[1:]}.get(shape, numbers):
            if lines.setdefault((die, face), number) != number and shape == TABLE:
                raise ValueError(f"line {number:,} repeats a face; for several dice give --by NAME")
            seen[die][face] += numbers[1] if shape == TABLE else 1
    size = {die: sides or _sides(die, seen[die] if shape == TABLE else ()) for die in seen}
    for (die, face), number in lines.items():
        if not 1 <= face <= size[die]:
            fault = f"line {number:,} has the face {face:,}, but the die has {size[die]} sides"
            raise ValueError(f"{fault}; if the die has more, give --sides" if face else fault)
    return {die: {face: seen[die][face] for face in range(1, size[die] + 1)} for die in seen}


def rolls_in(text: str, sides: int | None, asked: list[str], by: str | None) -> tuple[Counts, str]:
    """The counts, and how the text was understood. Any doubt raises `ValueError`."""
    skipped: list[int] = []
    later = _rows(text, skipped)
    start, heading = heading_of(first := [*islice(later, FIRST_ROWS)], asked)
    if not (rows := [*dropwhile(lambda row: row[0] <= start or is_words(row[1]), first)]):
        raise ValueError("it holds no rolls, which would be lines of whole numbers")
    skipped += [number for number, _ in first[: -len(rows)] if number != start]
    names, most = _names(heading, rows, asked, text), sides or USUAL_SIDES
    label = None if by is None else _place(by, names)
    chosen = sorted({_place(name, names) for name in asked})
    places, is_table = columns_of(names, rows, chosen, label, most) if names else ([], None)
    shape = _shape([_numbers(*row, names, places) for row in rows], is_table, most)
    others = [place for place, name in enumerate(names) if name and place not in places]
    if label is None:
        label = next((place for place in others if re.fullmatch(DIE, names[place])), None)
    read = ((n, _die(n, c, label), _numbers(n, c, names, places)) for n, c in chain(rows, later))
    counts = _counted(read, shape, sides)
    lacking = sorted({face for die in counts.values() for face in die if not die[face]})
    notes = {
        "in which {} never came up": listing(lacking) if shape == TABLE else "",
        "under the heading {!r:.60}": ", ".join(filter(None, heading)),
        "without {!r:.60}": ", ".join(names[place] for place in others if place != label),
        "skipping line {}": listing(sorted(skipped)),
    }
    return counts, ", ".join([shape, *(note.format(what) for note, what in notes.items() if what)])
