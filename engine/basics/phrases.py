"""Counts and lists in words, and the order in which lists come."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def signed(amount: float) -> str:
    """A gain or loss, such as "+1.5" or "-2". Nothing is a plain "0"."""
    return f"{amount:+}" if amount else "0"


def spelt(count: int) -> str:
    """A count from one to eight, as a word."""
    return ("one", "two", "three", "four", "five", "six", "seven", "eight")[count - 1]


def sentence(text: str) -> str:
    """The text with a capital first letter. Names further on keep theirs."""
    return text[:1].upper() + text[1:]


def span_words(first: str, last: str) -> str:
    """Such as "17-21", or "-3 to 2" where a dash would be hard to read."""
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


def in_order(value: int | str | None) -> tuple[bool, int | str]:
    """A sort key that puts numbers before words."""
    return not isinstance(value, int), "" if value is None else value
