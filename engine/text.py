"""Counts and lists in words, and how untrusted text is shown in a terminal or a notebook."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby
from numbers import Number
from typing import Any


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def signed(amount: float) -> str:
    """A gain or loss with its sign, such as "+1.5" or "-2". Zero is a plain "0"."""
    return f"{amount:+}" if amount else "0"


def spelt(count: int) -> str:
    """A count from one to eight, as a word."""
    return ("one", "two", "three", "four", "five", "six", "seven", "eight")[count - 1]


def sentence(text: str) -> str:
    """The text with a capital first letter. Names further on keep theirs."""
    return text[:1].upper() + text[1:]


def span_words(first: str, last: str) -> str:
    """A range in words, such as "17-21", or "-3 to 2" where a dash would be hard to read."""
    return f"{first} to {last}" if "-" in first + last else f"{first}-{last}"


def listing(rules: Iterable[int | str], show: Callable[[Any], str] = str) -> str:
    """The rules with runs of thresholds shortened, as in "1, 11, 17-21, optimal"."""
    parts = []
    # A threshold minus its place in the list stays the same along a run such as 17, 18, 19.
    for _, pairs in groupby(
        enumerate(rules), lambda p: p if isinstance(p[1], str) else p[1] - p[0]
    ):
        run = [show(rule) for _, rule in pairs]
        parts += [span_words(run[0], run[-1])] if len(run) > 2 else run
    return ", ".join(parts)


def in_order(value: int | str | None) -> tuple[bool, Any]:
    """A sort key that puts numbers before words, and `limit=9` before `limit=10`."""
    if isinstance(value, int):
        return False, value
    parts = re.split(r"(?<==)(-?\d+(?:\.\d+)?)", value or "")
    return True, [float(part) if place % 2 else part for place, part in enumerate(parts)]


SHOWN_ROWS = 30
# The two joiners, emoji that may be newer than this Python, and the tags that spell some flags.
PART_OF_WRITING = re.compile(r"[\u200c\u200d\U0001f000-\U0001faff\U000e0020-\U000e007f]")


def _is_harmless(character: str) -> bool:
    is_space = unicodedata.category(character) == "Zs"
    return character.isprintable() or is_space or bool(PART_OF_WRITING.match(character))


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def spreadsheet_safe(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, int | float | None):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def one_type_a_column(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rows with the same columns each, and as text in any column that is not all numbers."""
    columns = dict.fromkeys(column for row in sorted(rows, key=len, reverse=True) for column in row)
    values = (pair for row in rows for pair in row.items())
    text = {column for column, value in values if not isinstance(value, Number | None)}
    return [
        {c: str(row[c]) if c in text and row.get(c) is not None else row.get(c) for c in columns}
        for row in rows
    ]


def _html(tag: str, value: object) -> str:
    text = f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)
    return f"<{tag}>{escape(printable(text))}</{tag}>"


class Tabular(ABC):
    """A result that a notebook shows as a table with a caption."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]:
        """Flat rows, for `pandas.DataFrame` or `polars.DataFrame`."""

    @abstractmethod
    def _caption(self) -> str: ...

    def _repr_html_(self) -> str:
        rows = self.rows()
        lines = ["".join(_html("th", column) for column in row) for row in rows[:1]]
        for row in rows[:SHOWN_ROWS]:
            lines.append("".join(_html("td", value) for value in row.values()))
        body, more = "".join(f"<tr>{line}</tr>" for line in lines), len(rows) - SHOWN_ROWS
        note = _html("p", f"{more:,} more rows are in .rows()") if more > 0 else ""
        return f"{_html('p', self._caption())}<table>{body}</table>{note}"
