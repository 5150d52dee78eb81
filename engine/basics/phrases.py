"""Counts and lists in words, and the order in which lists come."""

from collections.abc import Iterable
from itertools import groupby


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spelt(count: int) -> str:
    """A count from one to eight, as a word."""
    return ("one", "two", "three", "four", "five", "six", "seven", "eight")[count - 1]


def sentence(text: str) -> str:
    """The text with a capital first letter. Names further on keep theirs."""
    return text[:1].upper() + text[1:]


def listing(rules: Iterable[int | str]) -> str:
    """The rules with runs of thresholds shortened, as in "1, 11, 17-21, optimal"."""
    parts = []
    for _, pairs in groupby(
        enumerate(rules), lambda p: p if isinstance(p[1], str) else p[1] - p[0]
    ):
        run = [str(rule) for _, rule in pairs]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts)


def in_order(value: int | str | None) -> tuple[bool, int | str]:
    """A sort key that puts numbers before words."""
    return not isinstance(value, int), "" if value is None else value
