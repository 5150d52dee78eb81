"""Takes the endings out of encoded rounds and puts them in. One mark holds an ending's place."""

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I64, U8
from ....jit import kernel, signed
from .codes import UINT8, UINT32, Codes, write_ending

MARK = b"\0"


@kernel
def without_endings(data: U8) -> U8:
    """The bytes with a mark in place of each round's payoffs. Faulty rounds give any bytes."""
    out, count, rest, is_in_ending = np.empty(len(data), np.uint8), uint64(0), 0, False
    for byte in data:
        if byte < ROUND_ENDS:
            out[count], count, rest, is_in_ending = 0, count + uint64(1), 0, False
        elif not is_in_ending and (rest or byte < 0x80 or UINT8 <= byte <= UINT32):
            rest = rest - 1 if rest else 0 if byte < 0x80 else 1 << signed(byte) - UINT8
            out[count], count = byte, count + uint64(1)
        else:
            is_in_ending = True
    return out[:count]


@kernel
def with_endings(codes: Codes, marked: U8, endings: I64) -> U8:
    """The bytes with each round's ending in place of its mark."""
    size = len(marked)
    for ending in endings:
        size += codes.first_bytes[ending + 1] - codes.first_bytes[ending] - 1
    out, at, done = np.empty(size, np.uint8), 0, 0
    for byte in marked:
        if byte:
            out[uint64(at)], at = byte, at + 1
        else:
            at, done = write_ending(codes, endings[done], out, at), done + 1
    return out
