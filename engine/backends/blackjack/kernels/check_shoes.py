"""The kernel that checks that each shoe could have held its recorded cards, and was cut in time."""

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import U8, U32
from ....jit import Word, kernel, kernel_part, signed
from ..arrays import IS_CARD
from ..codes import CARD_COUNT, DEALER_CARDS, PLAYER_CARDS, SHUFFLED

CODES = 256


@kernel_part
def round_start(data: U8, at: int) -> int:
    while at > 0 and data[at - 1] >= ROUND_ENDS:
        at -= 1
    return at


@kernel_part
def _up_to_a_shuffle(data: U8, at: Word, seen: U32, starts: U32, ends: Word) -> tuple[Word, Word]:
    """Counts each code, and notes where rounds start. Returns the new offset and count of ends."""
    code = data[at]
    while code != SHUFFLED:
        at += uint64(1)
        seen[code] += uint32(1)
        starts[ends + uint64(1)] = at
        ends, code = ends + uint64(code < ROUND_ENDS), data[at]
    return at, ends


@kernel_part
def _may_shuffle(size: int, cut: int, data: U8, at: int, seen: U32, is_last: bool) -> bool:
    """Whether a shoe may stop or run out at this offset. `seen` counts its codes, and is renewed.

    After a refill, `seen[SHUFFLED]` has the number of cards that came back.
    """
    gone, most, last = seen[SHUFFLED], uint32(0), 0
    for card in range(CARD_COUNT):
        copies = uint32(seen[PLAYER_CARDS + card] + seen[DEALER_CARDS + card])
        gone, most = uint32(gone + copies), max(most, copies)
    seen[:] = 0
    is_refill = data[at - 1] >= ROUND_ENDS
    for index in range(round_start(data, at - 1), at):
        last += IS_CARD[data[index]]
        seen[data[index]] += uint32(is_refill)
    if most > size // CARD_COUNT or gone - last >= cut:
        return False
    if is_refill:
        seen[SHUFFLED] = gone - last
        return bool(gone == size and IS_CARD[data[at + 1]])
    return bool(is_last or (gone >= cut and IS_CARD[data[at + 1]]))


@kernel
def check_shoes(size: int, cut: int, data: U8, length: int) -> U32:
    """The offset of each round, past any shuffle before it. It is empty if a shoe is at fault.

    `data` has a shuffle before its rounds, and more of them from `length` on.
    """
    seen, starts = np.zeros(CODES, np.uint32), np.empty(length + 1, np.uint32)
    at = ends = uint64(0)
    starts[0] = 0
    while at < uint64(length):
        starts[ends] += uint32(starts[ends] == at)
        at, ends = _up_to_a_shuffle(data, at + uint64(1), seen, starts, ends)
        if not _may_shuffle(size, cut, data, signed(at), seen, at == uint64(length)):
            return starts[:0]
    return starts[: signed(ends)]
