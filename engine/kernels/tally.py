"""The kernel that folds a field over each round of a chunk. Any bytes are safe to give it."""

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ..compiler.arrays import I64, U8, U32, U64
from ..compiler.field_table import FieldArrays
from ..compiler.parser import Parser
from .fold import cut_into_lanes, fits
from .jit import Word, borrowing, inlined, kernel

LANES = 3  # as many as fit in registers
LOW, HALF = uint64(0xFFFFFFFF), uint64(32)
Lane = tuple[Word, Word, Word]
"""The parser's row, the field's row, and where the lane's present round is noted."""


@inlined
def _read(parser: U32, column: U32, field: U32, notes: U64, lane: Lane, byte: Word) -> Lane:
    """Notes both cells of every byte. Only a round's last note is kept, so nothing branches."""
    parsed = lane[0] + uint64(byte)
    folded = lane[1] + uint64(column[parsed])
    notes[lane[2]] = parsed << HALF | folded
    return uint64(parser[parsed]), uint64(field[folded]), lane[2] + uint64(byte < ROUND_ENDS)


@inlined
def _count_rounds(data: U8) -> int:
    rounds = np.uint32(0)
    for index in range(len(data)):
        rounds = np.uint32(rounds + np.uint32(data[index] < ROUND_ENDS))
    return int(rounds)


@borrowing
def _walk(
    parser: U32, column: U32, field: U32, notes: U64, parts: tuple[U8, U8, U8], firsts: I64
) -> None:
    """Each look-up waits for the one before it, so independent walks run side by side."""
    in_a, in_b, in_c = parts
    zero = uint64(0)
    a, b, c = (zero, zero, zero), (zero, zero, uint64(firsts[1])), (zero, zero, uint64(firsts[2]))
    shared = min(len(in_a), len(in_b), len(in_c))
    for index in range(shared):
        a = _read(parser, column, field, notes, a, in_a[index])
        b = _read(parser, column, field, notes, b, in_b[index])
        c = _read(parser, column, field, notes, c, in_c[index])
    for lane, part in ((a, in_a), (b, in_b), (c, in_c)):
        for index in range(shared, len(part)):
            lane = _read(parser, column, field, notes, lane, part[index])


@kernel
def tally(parser: Parser, table: FieldArrays, data: U8, last_events: U32, finals: U32) -> bool:
    """Fills in each round's last event id and final value, if there are that many rounds."""
    if not fits(parser, data):
        return False
    cuts = cut_into_lanes(data, LANES)
    parts = data[: cuts[1]], data[cuts[1] : cuts[2]], data[cuts[2] :]
    firsts = np.zeros(LANES + 1, np.int64)
    for lane in range(LANES):
        firsts[lane + 1] = firsts[lane] + _count_rounds(parts[lane])
    if firsts[LANES] != len(finals):
        return False
    notes = np.empty(len(finals), np.uint64)
    _walk(parser.next, table.column, table.next, notes, parts, firsts)
    for index in range(len(notes)):
        last_events[index] = parser.event_id[notes[index] >> HALF]
        finals[index] = table.final[notes[index] & LOW]
    return True


@kernel
def round_ends(data: U8, rounds: int) -> I64:
    """The offset just past each round, in bytes that hold so many."""
    ends, count = np.empty(rounds + 1, np.int64), uint64(0)
    for index in range(len(data)):
        ends[count] = index + 1
        count += uint64(data[index] < ROUND_ENDS)
    return ends[:rounds]


@kernel
def pick_rounds(data: U8, rounds: int, places: I64) -> U8:
    """The bytes of the rounds at these places."""
    ends, picked, size = round_ends(data, rounds), np.empty(len(data), np.uint8), 0
    for place in places:
        for index in range(ends[place - 1] if place else 0, ends[place]):
            picked[size] = data[index]
            size += 1
    return picked[:size]
