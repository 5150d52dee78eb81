"""Plays shoes side by side through the flat table, and leaves it only for a split."""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ...basics import I32, I64, MAX_ROUND_EVENTS, U8, U16, U32
from ...native import inlined, kernel, kernel_part, signed
from .by_hand import by_hand
from .compiling import PlayArrays
from .flat_table import BY_HAND, NEWS_BITS, NEWS_MASK, WIDTH
from .shuffle import LANES, Shoes

MARGIN = 8  # cards past the cut that go through the table; a longer round is played by hand
FEWEST_CARDS = 4  # in a round


class Scratch(NamedTuple):
    news: U16
    """By position and lane."""
    rows: U32
    finals: U16
    """The finished hands of a round that is played by hand."""
    spare: U8
    """The events of the rounds with a split."""
    splits: I32
    """By lane, for each such round: the span of its cards, that of its events, and its ending."""
    split_counts: I32


@inlined
def depth_of(arrays: PlayArrays) -> int:
    return min(arrays.size, arrays.cut + MARGIN)


@inlined
def most_rounds(arrays: PlayArrays) -> int:
    """In one shoe."""
    return arrays.cut // FEWEST_CARDS + 1


@kernel
def make_room(arrays: PlayArrays) -> tuple[U8, I64, Scratch]:
    """The cards and `known` of a set of shoes, and their scratch."""
    cards = np.zeros((2 * arrays.size + MAX_ROUND_EVENTS, LANES), np.uint8)
    scratch = Scratch(
        np.empty((depth_of(arrays), LANES), np.uint16),
        np.empty(LANES, np.uint32),
        np.empty(arrays.hands.max_hands, np.uint16),
        np.empty((LANES * most_rounds(arrays) + 1) * arrays.longest, np.uint8),
        np.empty((LANES, most_rounds(arrays), 5), np.int32),
        np.empty(LANES, np.int32),
    )
    return cards, np.zeros(LANES, np.int64), scratch


@kernel_part
def lockstep(arrays: PlayArrays, shoes: Shoes, scratch: Scratch) -> None:
    """Notes the news of each card. A lane that splits waits until that round's cards are past."""
    entries, value_of, cards = arrays.table.entries, arrays.hands.value_of, shoes.cards
    news, rows, spared = scratch.news, scratch.rows, 0
    rows[:] = scratch.split_counts[:] = 0
    for position in range(uint64(depth_of(arrays))):
        for lane in range(uint64(LANES)):
            rows[lane] = entries[uint32(rows[lane] + value_of[cards[position, lane]])]
        splits = uint32(0)
        for lane in range(uint64(LANES)):
            splits = uint32(splits + uint32(rows[lane] == BY_HAND))
            news[position, lane], rows[lane] = rows[lane] & NEWS_MASK, rows[lane] >> NEWS_BITS
        lane = 0
        while splits:
            if news[position, lane] == BY_HAND:
                start, splits = signed(position) + 1 - FEWEST_CARDS, splits - uint32(1)
                if start < arrays.cut:
                    hands, log, finals, spare = (
                        arrays.hands,
                        arrays.log,
                        scratch.finals,
                        scratch.spare,
                    )
                    stop, end, ending = by_hand(
                        hands, log, shoes, finals, lane, start, spare, spared
                    )
                    for part, value in enumerate((start, stop, spared, end, ending)):
                        scratch.splits[lane, scratch.split_counts[lane], part] = value
                    scratch.split_counts[lane] += 1
                    rows[lane], spared = (stop - signed(position) - 1) * WIDTH, end
            lane += 1
