"""Strategy charts from people's own files. Anything unclear is refused, and never guessed."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import UsageError
from ...inputs import folded, read_text
from ...stats import row_words
from .ranks import rank_value
from .strategy import (
    CELLS,
    COLUMN_OF,
    COLUMNS,
    HARD_ROWS,
    PAIR_CELLS,
    PAIR_ROWS,
    ROWS,
    SOFT_ROWS,
    UP_OF,
    UPS,
    total_row_of,
)

SEPARATORS = ",;\t "
WORDS = {"hit": "h", "stand": "s", "double": "d", "split": "p", "surrender": "r", "sr": "r"}
CODES = {code.lower(): code for code in CELLS}
NO_SPLIT = "N"  # stands for the cell of the pair's total, until that row has been read
PAIR_ANSWERS = {"y": "P", "yes": "P", "y/n": "Ph", "n": NO_SPLIT, "no": NO_SPLIT}
STANDS_FROM = {"H": 17, "S": 18}  # where a bare D or R falls back to standing
IGNORED_ROWS = ("H2", "H3")
NEEDED_ROWS = {HARD_ROWS: ("H9", "H16"), SOFT_ROWS: ("S13", "S18")}
"""A chart has to reach these totals. Beyond them a hand may be taken to hit or to stand."""
SECTIONS = {"hard": "H", "soft": "S", "pair": "P", "split": "P"}
LABEL_CELLS = 3  # the most that separators cut a label into, as in "A - 7"
_CARD = r"(10|11|[2-9atjqk])"
_FAMILY = r"(?:(h|hard|s|soft) ?)?"

Line = tuple[int, list[str]]
"""The number of a line in a file, and its cells."""


def filled_lines(text: str, separator: str) -> Iterator[Line]:
    """The lines that hold anything, without empty columns or empty cells at either end."""
    unfenced = ("" if line.startswith("```") else line for line in text.splitlines())
    reader = csv.reader(unfenced, delimiter=separator, skipinitialspace=True)
    lines = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    used = {place for _, cells in lines for place, cell in enumerate(cells) if cell}
    for number, cells in lines:
        kept = [cell for place, cell in enumerate(cells) if place in used]
        if filled := [place for place, cell in enumerate(kept) if cell]:
            yield number, kept[filled[0] : filled[-1] + 1]


def _is_header(cells: list[str]) -> bool:
    """Whether the line names more than half of the up cards."""
    return len({*map(rank_value, cells)} - {None}) > len(UPS) / 2


def _split_lines(text: str) -> list[Line]:
    """The lines, split into cells by the first separator that gives a header."""
    for separator in SEPARATORS:
        lines = list(filled_lines(folded(text), separator))
        if any(_is_header(cells) for _, cells in lines):
            return lines
    raise ValueError(f"it has no header of up cards, such as hand,{','.join(COLUMNS)}")


def _read_header(cells: list[str]) -> tuple[list[str], list[str]]:
    """Splits a header into the cells before the up cards, and the up cards."""
    start = next(place for place, cell in enumerate(cells) if rank_value(cell))
    header = cells[start:]
    for column in header:
        if rank_value(column) is None:
            raise ValueError(f"the column {column!r:.20} is no up card")
    for column, up in UP_OF.items():
        if up not in map(rank_value, header):
            raise ValueError(f"it has no column for the up card {column}")
    return cells[:start], header


def _section_of(cells: list[str]) -> str | None:
    """The section that a title such as "Soft totals" starts: H, S or P."""
    named = re.fullmatch(
        rf"({'|'.join(SECTIONS)})s?( totals?| hands?| splitting)?:?", " ".join(cells)
    )
    return SECTIONS[named[1]] if named else None


def _row_of(label: str, section: str) -> str | None:
    """The row that a label such as "16", "A,7" or "8-8" stands for."""
    if section == "P" and rank_value(label):
        return f"P{COLUMN_OF[rank_value(label) or 0]}"
    named = re.fullmatch(rf"{_FAMILY}(\d{{1,2}})", label)
    if named and (named[1] or int(named[2]) <= 21):
        return f"{(named[1] or section)[0].upper()}{int(named[2])}"
    if pair := re.fullmatch(rf"p(?:air)? ?{_CARD}", label):
        return _row_of(pair[1], "P")
    if two := re.fullmatch(rf"{_CARD} ?[,/+-]? ?{_CARD}", label):
        low, high = sorted(rank_value(card) or 0 for card in two.groups())
        if low == high:
            return _row_of(two[1], "P")
        return f"S{11 + high}" if low == 1 else None
    return None


def rows_named(label: str, section: str = "H") -> list[str]:
    """The rows of a label, which may be a run of totals such as "13-16" or "17+"."""
    run = re.fullmatch(rf"{_FAMILY}(\d{{1,2}}) ?- ?(\d{{1,2}})", label)
    if run and int(run[2]) < int(run[3]) and section != "P":
        family = (run[1] or section)[0].upper()
        return [f"{family}{total}" for total in range(int(run[2]), int(run[3]) + 1)]
    row = _row_of(re.sub(r" ?\+$", "", label), section)
    if not label.endswith("+"):
        return [row] if row else []
    for totals in (HARD_ROWS, SOFT_ROWS):
        if row in totals:
            return [*totals[totals.index(row) :]]
    return []


def _label_size(cells: list[str], section: str) -> int:
    """How many of a line's first cells name a hand. "A,7" without quotes is two."""
    sizes = range(min(LABEL_CELLS, len(cells)), 0, -1)
    return next((size for size in sizes if rows_named(" ".join(cells[:size]), section)), 0)


def _cell_of(text: str, row: str) -> str | None:
    if row in PAIR_ROWS and text in PAIR_ANSWERS:
        return PAIR_ANSWERS[text]
    code, total = WORDS.get(text, text), total_row_of(row)
    if code in ("d", "r"):
        code += "s" if int(total[1:]) >= STANDS_FROM[total[0]] else "h"
    return CODES.get(code)


def _read_row(row: str, label: str, cells: list[str], header: list[str]) -> tuple[str, ...]:
    if len(cells) > len(header):
        raise ValueError(f"row {label!r:.20} has more cells than the header has up cards")
    found: dict[int | None, str] = {}
    for column, text in zip(header, [*cells, *[""] * len(header)], strict=False):
        place = f"row {label!r:.20}, column {column.upper()}"
        if not (cell := _cell_of(text, row)):
            cause = f"has the unknown code {text!r:.20}" if text else "is empty"
            raise ValueError(f"{place} {cause}; use one of {', '.join(CELLS)}")
        if cell in PAIR_CELLS and row not in PAIR_ROWS:
            raise ValueError(f"{place} splits, but only a pair can be split")
        if found.setdefault(rank_value(column), cell) != cell:
            raise ValueError(f"{place} disagrees with another column for cards of that value")
    return tuple(found[up] for up in UPS)


def _read_line(line: Line, header: list[str], section: str) -> dict[str, tuple[str, ...]]:
    number, cells = line
    size = _label_size(cells, section) or 1
    label = " ".join(cells[:size])
    rows = rows_named(label, section)
    if not rows or not {*rows} <= {*ROWS, *IGNORED_ROWS}:
        raise ValueError(
            f"the row {label.upper()!r:.20} on line {number} is no hand; write it as 16, 17+, A7"
            " or 88, and put any note above the first header"
        )
    return {row: _read_row(row, label.upper(), cells[size:], header) for row in rows if row in ROWS}


def _titles(lines: list[Line]) -> set[int]:
    """The numbers of the lines that stand above a header, and could not be rows.

    Above the first header, that is all but a whole row. Further down, a title must not start with
    a hand, and must have fewer words than a row has.
    """
    first = next(number for number, cells in lines if _is_header(cells))
    titles, is_above_header = set(), False
    for number, cells in reversed(lines):
        has_hand = _label_size(cells, "H") > 0
        if _is_header(cells):
            is_above_header = True
        elif number < first:
            if has_hand and sum(bool(_cell_of(cell, "PA")) for cell in cells) >= len(UPS):
                raise ValueError(f"the row on line {number} is above the header of up cards")
            titles.add(number)
        elif has_hand or len(re.findall(r"\w+", " ".join(cells))) > len(UPS):
            is_above_header = False
        elif is_above_header or _section_of(cells):
            titles.add(number)
    return titles


def _read_rows(text: str) -> dict[str, tuple[str, ...]]:
    lines, rows = _split_lines(text), dict[str, tuple[str, ...]]()
    titles, header, section = _titles(lines), list[str](), "H"
    for number, cells in lines:
        if number in titles:
            section = _section_of(cells) or section
        elif _is_header(cells):
            corner, header = _read_header(cells)
            section = _section_of(corner) or section
        else:
            for row, read in _read_line((number, cells), header, section).items():
                if rows.setdefault(row, read) != read:
                    raise ValueError(
                        f"line {number} is a second, different row for {row_words(row)}"
                    )
    return rows


def _completed(rows: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Every row, with the low totals that were left out hitting and the high ones standing."""
    whole = dict(rows)
    for family, needed in NEEDED_ROWS.items():
        places = [place for place, row in enumerate(family) if row in rows or row in needed]
        whole |= dict.fromkeys(family[: places[0]], ("H",) * len(UPS))
        whole |= dict.fromkeys(family[places[-1] + 1 :], ("S",) * len(UPS))
    if gaps := [row for row in (*HARD_ROWS, *SOFT_ROWS, *PAIR_ROWS) if row not in whole]:
        raise ValueError(f"it has no row {gaps[0]}, for {row_words(gaps[0])}")
    for row in PAIR_ROWS:
        cells = zip(whole[row], whole[total_row_of(row)], strict=True)
        whole[row] = tuple(by_total if own == NO_SPLIT else own for own, by_total in cells)
    return whole


def read_chart(path: Path) -> dict[str, tuple[str, ...]]:
    """The chart in this file: each row's cells, by up card from 2 to ace."""
    text = read_text(path)
    try:
        return _completed(_read_rows(text))
    except (ValueError, csv.Error) as error:
        raise UsageError(f"the chart {path} cannot be used: {error}") from None
