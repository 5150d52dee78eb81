"""The text of a file of rolls, cut into rows of cells."""

import csv
import re
from collections.abc import Iterator

from twentyone.engine.basics import folded

Cells = tuple[str, ...]
Row = tuple[int, Cells]  # the number of a line, and its cells

SEPARATORS = "\t;|=,:"
_WHOLE = re.compile(r"\+?(?P<digits>\d{1,15}|\d{1,3}([, ']\d{3}){1,4})([.,]00?)?")
_NUMBER = re.compile(r"[-+]?\d[\d.,' ]*(e[-+]?\d+)?|nan|n/?a|null|none|#\w.*")
_COMMENT = re.compile(r'#(?!n/a|\w+(/0)?[!?]|[\t;|,"]).*')  # not "#DIV/0!", nor "roll #,face"
_TOTAL = re.compile(r"\W*(total|sum)s?(\W*$|\W+\d)")


def is_number(cell: str) -> bool:
    """Whether the cell stands for a number, even a wrong or missing one such as 2.5 or NaN."""
    return bool(_NUMBER.fullmatch(cell))


def is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(cell))


def whole_number(cell: str) -> int:
    if cell.isdecimal() and len(cell) < 4:  # nearly every cell, so it is worth a quick way
        return int(cell)
    if not (found := _WHOLE.fullmatch(cell)):
        raise ValueError(f"has {cell!r:.30}, which is no whole number such as 6 or 3407")
    return int(re.sub(r"\D", "", found["digits"]))


def _separator(text: str) -> str:
    """The first that sets a number apart in at least half of the lines with digits."""
    lines = [line for line in text[:20_000].split("\n") if re.search(r"\d", line)]
    for separator in SEPARATORS:
        parted = [line.split(separator) for line in lines if separator in line]
        fitting = sum(any(is_number(cell.strip(' "')) for cell in cells) for cells in parted)
        if 2 * fitting >= len(lines):
            return separator
    return ","


def _lines(text: str, separator: str) -> Iterator[str]:
    """One at a time, to save memory. A line of numbers with no separator is parted at spaces."""
    for found in re.finditer(".*\n?", text):
        line = found[0]
        if " " in line and separator not in line and line.lstrip()[:1].isdecimal():
            line = separator.join(line.split())
        yield line


def rows_of(text: str, totals: list[int]) -> Iterator[Row]:
    """The rows that hold anything. A row of totals is left out, and its line added to `totals`."""
    text = _COMMENT.sub("", folded(text)).replace(" - ", "=")
    separator = _separator(text)
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
    last_line = 0
    for cells in reader:
        number, last_line = last_line + 1, reader.line_num
        if last_line > number and any("\n" in c and re.search(r"\d", c) for c in cells):
            raise ValueError(f"line {number:,} opens a quotation mark that it does not close")
        if _TOTAL.match(" ".join(cells)):
            totals.append(number)
        elif any(trimmed := tuple(map(str.strip, cells))):
            yield number, trimmed
