"""Cards as people name them."""

import re
from typing import Any

from twentyone.events.cards import RANKS

from ...errors import UsageError
from ...games import POINTS
from ...inputs import as_list, folded

NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS = ["ace", *NUMBERS, "jack", "queen", "king"]
NAMES = {rank.lower(): POINTS[rank] for rank in RANKS} | {"t": POINTS["10"], "11": POINTS["A"]}
NAMES |= {word: POINTS[rank] for rank, word in zip(RANKS, WORDS, strict=True)}
SUIT_SIGNS = "shdc\u2660\u2665\u2666\u2663"
rank_value = NAMES.get
"""The value of a rank such as "k", "ace" or "11", in lower case."""


def card_values(what: str, cards: Any) -> list[int]:
    """The values of cards that are given as text such as "8,8", as one card or as a list."""
    values = []
    for name in re.findall(r"[^\s,;+/-]+", folded(" ".join(map(str, as_list(cards))))):
        rank = "a" if name == "1" else name if name in NAMES else name.rstrip(SUIT_SIGNS)
        if (value := rank_value(rank)) is None:
            raise UsageError(f"{name!r:.20} in {what} is no card; write cards as in A,7,10,K")
        values.append(value)
    return values
