"""The bytes of a graph's events, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64

from twentyone.events import Ended
from twentyone.events.codebook import ROUND_ENDS
from twentyone.events.move_codebook import BASE, LONGEST_PAYOFFS, packed_code, packed_ending

from ....arrays import I64, U8, U64
from ....jit import Word, inlined
from ....limits import MAX_MOVES
from ..rules_graph import RulesGraph

LENGTH_SHIFT = uint64(56)
LONGEST_ENDING = LONGEST_PAYOFFS + 3
LONGEST_ROUND = 5 * MAX_MOVES + LONGEST_ENDING
UINT8, UINT16, UINT32 = 0xCC, 0xCD, 0xCE  # msgpack's marks of the wider integers


class Codes(NamedTuple):
    words: U64
    """By an event's number: its bytes, lowest first, and their count in the top byte."""
    first_bytes: I64
    """By ending: where it starts in `ending_bytes`."""
    ending_bytes: U8


def codes_of(graph: RulesGraph) -> Codes:
    words, used = (
        np.zeros(len(graph.referee.moves.events), np.uint64),
        np.unique(graph.arrays.entry_events),
    )
    packed = map(packed_code, used.tolist())
    words[used] = [
        int.from_bytes(code, "little") | len(code) << int(LENGTH_SHIFT) for code in packed
    ]
    return codes_with(words, [packed_ending(Ended(ending.payoffs)) for ending in graph.endings])


def codes_with(words: U64, endings: Sequence[bytes]) -> Codes:
    content = np.frombuffer(bytearray(b"".join(endings)), np.uint8)
    return Codes(words, np.cumsum([0, *map(len, endings)]), content)


@inlined
def differs(recorded: Word, word: Word) -> Word:
    """Is 0 if the recorded bytes start with those of the word."""
    return (recorded ^ word) & ((uint64(1) << (word >> LENGTH_SHIFT) * uint64(8)) - uint64(1))


@inlined
def number_at(data: U8, at: int) -> int:
    """The number of the event whose code is there. For other bytes it may be any number."""
    mark = int(data[at])
    if mark < UINT8 or mark > UINT32:
        return mark - ROUND_ENDS
    number = 0
    for place in range(1 << mark - UINT8):
        number = number * BASE + int(data[at + 1 + place]) - ROUND_ENDS
    return number + (0 if mark == UINT8 else BASE if mark == UINT16 else BASE + BASE * BASE)


@inlined
def write_ending(codes: Codes, ending: int, out: U8, at: int) -> int:
    first, length = (
        codes.first_bytes[ending],
        codes.first_bytes[ending + 1] - codes.first_bytes[ending],
    )
    for place in range(length):
        out[at + place] = codes.ending_bytes[first + place]
    return int(at + length)


@inlined
def read_ending(codes: Codes, ending: int, data: U8, at: int) -> int:
    """The offset past this ending, or -1 if other bytes are there."""
    first, length = (
        codes.first_bytes[ending],
        codes.first_bytes[ending + 1] - codes.first_bytes[ending],
    )
    is_same = True
    for place in range(length):
        is_same &= data[at + place] == codes.ending_bytes[first + place]
    return int(at + length) if is_same else -1


def padded(content: bytes) -> U8:
    """The bytes with so many zeros after them that no kernel can read past the end."""
    return np.frombuffer(
        content + bytes(2 * LONGEST_ENDING - (len(content) + 2 * LONGEST_ENDING) % 8), np.uint8
    )
