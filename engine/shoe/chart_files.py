"""Strategy charts from people's own CSV files. Anything unclear is refused, and never guessed."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..basics.errors import UsageError
from ..basics.text_files import read_text
from .ranks import rank_value
from .strategy import CELLS, COLUMNS, HARD_ROWS, PAIR_CELLS, PAIR_ROWS, SOFT_ROWS, UPS, row_words

SEPARATORS = ",;\t"
WORDS = {"hit": "h", "stand": "s", "double": "d", "split": "p", "surrender": "r", "sr": "r"}
CODES = {code.lower(): code for code in CELLS}
STANDS_FROM = {"H": 17, "S": 18}  # where a bare D or R falls back to standing
IGNORED_ROWS = ("H2", "H3")
_CARD = r"(10|11|[2-9atjqk])"

Line = tuple[int, list[str]]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _row_of(label: str) -> str | None:
    """The row that a label such as "16", "A,7" or "8-8" stands for."""
    named = re.fullmatch(r"(?:(h|hard|s|soft) ?)?(\d{1,2})", label)
    if named and (named[1] or int(named[2]) <= 21):
        return f"{(named[1] or 'h')[0].upper()}{int(named[2])}"
    if pair := re.fullmatch(rf"p(?:air)? ?{_CARD}", label):
        return f"P{COLUMNS[UPS.index(rank_value(pair[1]) or 0)]}"
    if two := re.fullmatch(rf"{_CARD} ?[-,/+\u2010-\u2015\u2212]? ?{_CARD}", label):
        low, high = sorted(rank_value(card) or 0 for card in two.groups())
        if low == high:
            return f"P{COLUMNS[UPS.index(low)]}"
        return f"S{11 + high}" if low == 1 else None
    return None


def _cell_of(text: str, row: str) -> str | None:
    code = WORDS.get(text, text)
    if code in ("d", "r"):
        code += "s" if row[0] != "P" and int(row[1:]) >= STANDS_FROM[row[0]] else "h"
    return CODES.get(code)


def _lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    lines = [(reader.line_num, [*map(_plain, cells)]) for cells in reader]
    used = {place for _, cells in lines for place, cell in enumerate(cells) if cell}
    for number, cells in lines:
        kept = [cell for place, cell in enumerate(cells) if place in used]
        while kept and not kept[-1]:
            kept.pop()
        if kept:
            yield number, kept


def _from_header(text: str) -> list[Line]:
    """The lines from the header on. That is the first one that names several up cards."""
    for separator in SEPARATORS:
        lines = list(_lines(text, separator))
        for place, (_, cells) in enumerate(lines):
            if sum(rank_value(cell) is not None for cell in cells[1:]) > 1:
                return lines[place:]
    raise ValueError(f"it has no header of up cards, such as hand,{','.join(COLUMNS)}")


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


def _read_rows(text: str) -> dict[str, tuple[str, ...]]:
    (_, (_, *header)), *lines = _from_header(text)
    for column in header:
        if rank_value(column) is None:
            raise ValueError(f"the column {column!r:.20} is no up card")
    if lacking := [
        c for c, up in zip(COLUMNS, UPS, strict=True) if up not in map(rank_value, header)
    ]:
        raise ValueError(f"it has no column for the up card {lacking[0]}")
    rows: dict[str, tuple[str, ...]] = {}
    for number, (label, *cells) in lines:
        if cells and rank_value(cells[0]):  # a label such as A,7 that has no quotes around it
            label += f",{cells.pop(0)}"
        if (row := _row_of(label)) in IGNORED_ROWS:
            continue
        if row is None or row not in (*HARD_ROWS, *SOFT_ROWS, *PAIR_ROWS):
            raise ValueError(
                f"the row {label.upper()!r:.20} on line {number} is no hand;"
                " write it as 16, A7 or 88"
            )
        read = _read_row(row, label.upper(), cells, header)
        if rows.setdefault(row, read) != read:
            raise ValueError(f"line {number} is a second, different row for {row_words(row)}")
    return rows


def _completed(rows: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Every row. Totals below the lowest that is given hit, and those above the highest stand."""
    whole = dict(rows)
    for family in (HARD_ROWS, SOFT_ROWS):
        if given := [place for place, row in enumerate(family) if row in rows]:
            whole |= dict.fromkeys(family[: given[0]], ("H",) * len(UPS))
            whole |= dict.fromkeys(family[given[-1] + 1 :], ("S",) * len(UPS))
    if gaps := [row for row in (*HARD_ROWS, *SOFT_ROWS, *PAIR_ROWS) if row not in whole]:
        raise ValueError(f"it has no row {gaps[0]}, for {row_words(gaps[0])}")
    return whole


def read_chart(path: Path) -> dict[str, tuple[str, ...]]:
    """Each row's cells, by up card from 2 to ace."""
    text = read_text(path)
    try:
        return _completed(_read_rows(text))
    except (ValueError, csv.Error) as error:
        raise UsageError(f"the chart {path} cannot be used: {error}") from None
