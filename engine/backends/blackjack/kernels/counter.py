"""A player who goes by the count, as arrays. A kernel is given `None` for any other player."""

from typing import NamedTuple

from numpy import uint64

from twentyone.events.money import TENTHS

from ....arrays import I8, I32, U16, U32, Bools
from ....jit import inlined_part, signed
from ..codes import CARD_COUNT
from .shuffle import Shoes


class CountArrays(NamedTuple):
    """A level is a run of counts between two indices. Within it the player is just a chart."""

    tags: I32
    """By card, in tenths."""
    start: int
    is_balanced: bool
    lowest: int
    level_of: U16
    """By count, from the lowest. Counts beyond either end have the level of that end."""
    actions: I8
    """By level, and then as in `HandArrays`."""
    insures: Bools
    """By level and up card."""
    insurance_codes: U16
    """Those of its payments, if the dealer has no natural and if it has one."""
    insurance_tenths: I32
    forks: U32
    """By fork and level: the entry of the flat table for a card whose effect goes by the level."""
    hole_tags: I32
    """By fork."""
    counted: I32
    """By lane: how many of its cards `level_at` has counted, and the sum of their tags."""
    sums: I32
    """By lane: the sum of the tags of the cards that have gone through the flat table."""


def for_one_thread(counter: CountArrays | None) -> CountArrays | None:
    """The same player, with counts of its own."""
    return counter and counter._replace(counted=counter.counted.copy(), sums=counter.sums.copy())


@inlined_part
def level_for(counter: CountArrays, seen: int, unseen: int) -> int:
    """The compiled twin of `at_choice`, given the sum of the tags seen, and the cards unseen."""
    running = (counter.start + seen) * CARD_COUNT
    count = running / (TENTHS * (unseen if counter.is_balanced else CARD_COUNT))
    place = min(max(count - counter.lowest, 0), len(counter.level_of) - 1)
    return signed(counter.level_of[uint64(signed(place))])


@inlined_part
def level_at(
    counter: CountArrays, shoes: Shoes, lane: int, start: int, position: int, hole_tag: int
) -> int:
    """The level at a choice, once `position` cards are gone, in a round that began at `start`."""
    at, seen, come_back = signed(counter.counted[lane, 0]), signed(counter.counted[lane, 1]), 0
    if position > shoes.size:
        at, seen, come_back = start, 0, start
    elif position < at:
        at = seen = 0
    for each in range(at, position):
        seen += counter.tags[shoes.cards[each, lane]]
    counter.counted[lane, 0], counter.counted[lane, 1] = position, seen
    return level_for(counter, seen - hole_tag, shoes.size - position + come_back + 1)
