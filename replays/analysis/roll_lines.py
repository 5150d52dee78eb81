"""Cuts the text of a file of rolls into rows of cells, and reads the numbers in them."""

import csv
import re
from collections.abc import Iterator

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
