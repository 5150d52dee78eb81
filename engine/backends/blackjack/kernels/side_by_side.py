"""Plays shoes side by side through the flat table, and leaves it only for a split."""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ....arrays import I32, I64, U8, U16, U32, U64
from ....jit import inlined_part, kernel_part, lowest_bit, signed
from ....limits import MAX_ROUND_EVENTS
from ..shoe import FEWEST_CARDS
from .card_by_card import play_round
from .compiling import MatchArrays
from .counter import CountArrays, level_for
from .flat_table import EFFECT_BITS, EFFECT_MASK, OFF_TABLE, WIDTH
from .shuffle import SHOES_AT_ONCE, Shoes

MARGIN = 8  # cards past the cut that go through the table; longer rounds go card by card


class Scratch(NamedTuple):
    """The arrays of one call. Python makes them, since that is slow to compile in a kernel."""

    cards: U8
    known: I64
    """These two are for `Shoes`, and the next two for shuffling them."""
    words: U64
    digits: U32
    effects: U16
    """By position and lane."""
    rows: U32
    finals: U16
    """The finished hands of a round that is played card by card."""
    spare: U8
    """The events of the rounds with a split."""
    splits: I32
    """By lane, for each such round: the span of its cards, that of its events, and its ending."""
    split_counts: I32


def scratch_for(arrays: MatchArrays) -> Scratch:
    depth = min(arrays.size, arrays.cut + MARGIN)
    rounds = arrays.cut // FEWEST_CARDS + 1  # the most that one shoe can have
    return Scratch(
        cards=np.zeros((2 * arrays.size + MAX_ROUND_EVENTS, SHOES_AT_ONCE), np.uint8),
        known=np.zeros(SHOES_AT_ONCE, np.int64),
        words=np.empty((2, SHOES_AT_ONCE), np.uint64),
        digits=np.empty(SHOES_AT_ONCE, np.uint32),
        effects=np.empty((depth, SHOES_AT_ONCE), np.uint16),
        rows=np.empty(SHOES_AT_ONCE, np.uint32),
        finals=np.empty(arrays.hands.max_hands, np.uint16),
        spare=np.empty((SHOES_AT_ONCE * rounds + 1) * arrays.longest, np.uint8),
        splits=np.empty((SHOES_AT_ONCE, rounds, 5), np.int32),
        split_counts=np.empty(SHOES_AT_ONCE, np.int32),
    )


@inlined_part
def _take_forks(counter: CountArrays, shoes: Shoes, rows: U32, position: int) -> None:
    """Counts each lane's card, and puts the entry for the lane's count in place of any fork."""
    for lane in range(uint64(SHOES_AT_ONCE)):
        counter.sums[lane] += counter.tags[shoes.cards[uint64(position), lane]]
    forked = uint64(0)  # a bit for each lane
    for lane in range(uint64(SHOES_AT_ONCE)):
        forked |= uint64(rows[lane] & EFFECT_MASK == OFF_TABLE) << lane
    while forked:
        lane, forked = lowest_bit(forked), forked & forked - uint64(1)
        fork = uint64(rows[lane] >> EFFECT_BITS)
        seen = counter.sums[lane] - counter.hole_tags[fork]
        rows[lane] = counter.forks[fork, uint64(level_for(counter, seen, shoes.size - position))]


@kernel_part
def follow_shoes(
    arrays: MatchArrays, counter: CountArrays | None, shoes: Shoes, scratch: Scratch
) -> None:
    """Notes each card's effect. A lane that splits waits until that round's cards are past."""
    entries, value_of, cards = arrays.flat.entries, arrays.hands.value_of, shoes.cards
    effects, rows, spared = scratch.effects, scratch.rows, signed(0)
    rows[:] = scratch.split_counts[:] = 0
    if counter is not None:
        counter.sums[:] = counter.counted[:] = 0
    for position in range(uint64(len(effects))):
        for lane in range(uint64(SHOES_AT_ONCE)):
            rows[lane] = entries[uint32(rows[lane] + value_of[cards[position, lane]])]
        if counter is not None:
            _take_forks(counter, shoes, rows, signed(position))
        splits = uint32(0)
        for lane in range(uint64(SHOES_AT_ONCE)):
            splits = uint32(splits + uint32(rows[lane] == OFF_TABLE))
            effects[position, lane] = rows[lane] & EFFECT_MASK
            rows[lane] >>= EFFECT_BITS
        lane = signed(0)
        while splits:
            if effects[position, lane] == OFF_TABLE:
                start, splits = signed(position) + 1 - FEWEST_CARDS, splits - uint32(1)
                if start < arrays.cut:
                    if counter is not None:
                        counter.counted[lane, 0] = position + 1
                        counter.counted[lane, 1] = counter.sums[lane]
                    finals, out = scratch.finals, scratch.spare
                    stop, end, ending = play_round(
                        arrays, counter, shoes, finals, lane, start, out, spared
                    )
                    for part, value in enumerate((start, stop, spared, end, ending)):
                        scratch.splits[lane, scratch.split_counts[lane], part] = value
                    scratch.split_counts[lane] += 1
                    rows[lane], spared = (stop - signed(position) - 1) * WIDTH, end
            lane += 1
