"""The kernels that read recorded events. Any bytes at all are safe to give them."""

import numpy as np
from numpy import uint8, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I64, U8, U32
from ....jit import Word, inlined, kernel
from ....limits import MAX_ROUND_EVENTS
from ....play import ILLEGAL
from ....tally import cut_into_lanes
from .parser import Parser

RUNS_AT_ONCE = 6  # as many as fit in registers
BLOCK = 2048
NO_CARD = uint8(255)


@kernel
def fits(parser: Parser, data: U8) -> bool:
    """Whether every byte has a column, and the last one ends a round."""
    highest = np.uint8(0)
    for index in range(len(data)):
        highest = max(highest, data[index])
    return len(data) > 0 and bool(highest < parser.width and data[-1] < ROUND_ENDS)


@kernel
def overdraws(parser: Parser, data: U8) -> bool:
    """Whether some round has more copies of a card than the deck does.

    Every byte of a block is held against the next, then the next but one, and so on to the end of
    its round. That is more work than counting cards, but it runs in vectors.
    """
    dealers, cards = uint8(parser.first_card + parser.cards), uint8(parser.cards)
    ahead = np.empty(BLOCK + MAX_ROUND_EVENTS, np.uint8)
    sought, again = np.empty(BLOCK, np.uint8), np.empty(BLOCK, np.uint8)
    for start in range(0, len(data), BLOCK):
        part = data[start : start + len(ahead)]
        ahead[len(part) :] = 0
        for i in range(len(part)):
            ahead[i] = uint8(part[i] - cards) if part[i] >= dealers else part[i]
        for i in range(BLOCK):
            sought[i], again[i] = ahead[i] if ahead[i] >= uint8(parser.first_card) else NO_CARD, 0
        for distance in range(1, MAX_ROUND_EVENTS):
            later, lowest = ahead[distance:], NO_CARD
            for i in range(BLOCK):
                again[i] += uint8(later[i] == sought[i])
                sought[i] = NO_CARD if later[i] < ROUND_ENDS else sought[i]
                lowest = min(lowest, sought[i])
            if lowest == NO_CARD:
                break
        most = uint8(0)
        for i in range(BLOCK):
            most = max(most, again[i])
        if most >= parser.copies:
            return True
    return False


@inlined
def _read(table: U32, hits: U32, row: Word, byte: Word) -> Word:
    cell = row + uint64(byte)
    hits[cell] += np.uint32(1)
    return uint64(table[cell])


@kernel
def fold_bytes(parser: Parser, data: U8, counts: I64) -> None:
    if not fits(parser, data):
        counts[ILLEGAL] += 1
        return
    table, hits = parser.next, np.zeros(len(parser.next), np.uint32)
    cuts = cut_into_lanes(data, RUNS_AT_ONCE)
    shared = len(data)
    for lane in range(RUNS_AT_ONCE):
        shared = min(shared, cuts[lane + 1] - cuts[lane])
    # Each look-up waits for the one before it, so six independent walks run side by side.
    a = b = c = d = e = f = uint64(0)
    in_a, in_b, in_c = data[cuts[0] :], data[cuts[1] :], data[cuts[2] :]
    in_d, in_e, in_f = data[cuts[3] :], data[cuts[4] :], data[cuts[5] :]
    for index in range(shared):
        a, b = _read(table, hits, a, in_a[index]), _read(table, hits, b, in_b[index])
        c, d = _read(table, hits, c, in_c[index]), _read(table, hits, d, in_d[index])
        e, f = _read(table, hits, e, in_e[index]), _read(table, hits, f, in_f[index])
    for lane, row in enumerate((a, b, c, d, e, f)):
        for index in range(cuts[lane] + shared, cuts[lane + 1]):
            row = _read(table, hits, row, data[index])
    for cell in range(len(hits)):
        if hits[cell]:
            counts[parser.event_id[cell]] += hits[cell]


@inlined
def _name(parser: Parser, row: Word, byte: Word, event_ids: U32, index: int) -> Word:
    cell = row + uint64(byte)
    event_ids[index] = parser.event_id[cell]
    return uint64(parser.next[cell])


@kernel
def trace_bytes(parser: Parser, data: U8, ids: U32) -> int:
    """Writes an id for each byte, in the lanes of `fold_bytes`, and returns the lowest."""
    if not fits(parser, data):
        return ILLEGAL
    cuts = cut_into_lanes(data, RUNS_AT_ONCE)
    _, at_b, at_c, at_d, at_e, at_f, _ = cuts.astype(np.uint64)
    a = b = c = d = e = f = uint64(0)
    shared = uint64((cuts[1:] - cuts[:-1]).min())
    for i in range(shared):
        a, b = _name(parser, a, data[i], ids, i), _name(parser, b, data[at_b + i], ids, at_b + i)
        c = _name(parser, c, data[at_c + i], ids, at_c + i)
        d = _name(parser, d, data[at_d + i], ids, at_d + i)
        e = _name(parser, e, data[at_e + i], ids, at_e + i)
        f = _name(parser, f, data[at_f + i], ids, at_f + i)
    for lane, row in enumerate((a, b, c, d, e, f)):
        for index in range(cuts[lane] + np.int64(shared), cuts[lane + 1]):
            row = _name(parser, row, data[index], ids, index)
    lowest = ids[0]
    for index in range(len(ids)):
        lowest = min(lowest, ids[index])
    return int(lowest)


@kernel
def rounds_in(data: U8) -> int:
    """How many rounds end in these bytes."""
    rounds = np.uint32(0)
    for index in range(len(data)):
        rounds = np.uint32(rounds + np.uint32(data[index] < ROUND_ENDS))
    return int(rounds)
