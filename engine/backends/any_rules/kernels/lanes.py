"""Plays many rounds side by side through a `DrawTable`.

A large table does not fit the processor's nearest cache. With each lane on a round of its own, many
look-ups can wait for memory at once.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint16, uint32, uint64

from ....arrays import I64, U8, U16, U32, U64
from ....jit import Word, kernel, kernel_part, philox, signed, take_digits, word_at_each_byte
from ....limits import MAX_MOVES
from ..chance import GAME_STREAM
from .codes import LENGTH_SHIFT, LONGEST_ENDING, Codes, write_ending
from .draw_table import TEXT_BITS, DrawTable, ending_at

ROUNDS_AT_ONCE = 256
GOOD, NO_ROOM, MAY_BE_TOO_LONG = range(3)
IDLE = -1


class Lanes(NamedTuple):
    """Each array has an entry for each lane."""

    numbers: I64
    """The lane's round, or `IDLE` once no round is left for it."""
    blocks: U64
    """How many Philox blocks that round has used."""
    cells: U32
    starts: U64
    ends: U64
    """Where the round's bytes start in the output's room, and where they end so far."""
    sums: I64
    """By seat and lane: the round's gains so far."""


class Output(NamedTuple):
    counts: I64
    """By ending."""
    results: I64
    """Unless it is empty, a column for each round: its ending, and then each seat's gains."""
    room: U8
    """Unless it is empty, each lane writes its rounds to a part of its own."""
    spans: I64
    """By round: where it starts in `room`, and where it ends."""


@kernel_part
def _next_words(seed: Word, numbers: I64, blocks: U64, first: U64, second: U64) -> None:
    for lane in range(ROUNDS_AT_ONCE):
        first[lane], second[lane] = philox(
            seed, uint64(numbers[lane]), blocks[lane], uint64(GAME_STREAM)
        )
        blocks[lane] += uint64(1)


@kernel_part
def _look_up(table: U32, digits: U32, cells: U32, texts: U16) -> None:
    """Moves every lane on by one draw. The sums are loops of their own, so that they vectorise."""
    for lane in range(ROUNDS_AT_ONCE):
        digits[lane] += cells[lane] >> uint32(TEXT_BITS)
    for lane in range(ROUNDS_AT_ONCE):
        cells[lane] = table[digits[lane]]
    for lane in range(len(texts)):
        texts[lane] = cells[lane] & uint32(2**TEXT_BITS - 1)


@kernel_part
def _pair_up(texts: U16, count: int, paired: U16) -> None:
    """Numbers each two texts in a row as one pair, which halves the stores that write them."""
    for step in range(len(paired)):
        first, second, both = texts[2 * step], texts[2 * step + 1], paired[step]
        for lane in range(ROUNDS_AT_ONCE):
            both[lane] = first[lane] * count + second[lane]


@kernel_part
def _write_texts(words: U64, texts: U16, unaligned: U64, ends: U64) -> None:
    """Writes what each lane's last draws have brought. Text 0 adds nothing."""
    for lane in range(uint64(texts.shape[1])):
        at = ends[lane]
        for step in range(uint64(len(texts))):
            text = unaligned[at] = words[texts[step, lane]]
            at += text >> LENGTH_SHIFT
        ends[lane] = at


@kernel_part
def _add_gains(gains: I64, texts: U16, counts: U16, sums: I64) -> None:
    """Adds what each lane's last draws have earned one seat.

    Texts are sorted by their gains, so the gain changes at few numbers. Counting the texts from
    each such number on vectorises, as a look-up for each text would not.
    """
    for number in range(1, len(gains)):
        rise = gains[number] - gains[number - 1]
        if rise:
            counts[:] = 0
            for step in range(len(texts)):
                row, lowest = texts[step], uint16(number)
                for lane in range(ROUNDS_AT_ONCE):
                    counts[lane] += uint16(row[lane] >= lowest)
            for lane in range(ROUNDS_AT_ONCE):
                sums[lane] += rise * counts[lane]


@kernel_part
def _finish_rounds(
    table: DrawTable, codes: Codes, lanes: Lanes, out: Output, waiting: int, stop: int
) -> int:
    """Counts the rounds that have ended, and gives their lanes the next. Returns how many ended."""
    ended = 0
    for lane in range(uint64(ROUNDS_AT_ONCE)):
        row = lanes.cells[lane] >> uint32(TEXT_BITS)
        if row >= table.first_end and lanes.numbers[lane] != IDLE:
            ending = ending_at(table, row)
            out.counts[ending] += 1
            if len(out.results):
                column = uint64(lanes.numbers[lane] - (stop - out.results.shape[1]))
                out.results[0, column] = ending
                for seat in range(len(lanes.sums)):
                    out.results[1 + seat, column], lanes.sums[seat, lane] = (
                        lanes.sums[seat, lane],
                        0,
                    )
            if len(out.room):
                end = write_ending(codes, ending, out.room, signed(lanes.ends[lane]))
                place = lanes.numbers[lane] - (stop - len(out.spans))
                out.spans[place, 0], out.spans[place, 1] = lanes.starts[lane], end
                lanes.starts[lane] = lanes.ends[lane] = end
            lanes.blocks[lane], ended = 0, ended + 1
            if waiting + ended <= stop:
                lanes.numbers[lane], lanes.cells[lane] = waiting + ended - 1, 0
            else:
                lanes.numbers[lane] = IDLE
    return ended


@kernel_part
def _status(lanes: Lanes, part: int, steps: int) -> int:
    """Whether every lane can go on for so many more draws. A draw brings up to seven events."""
    most_blocks, fullest = uint64(0), 0
    for lane in range(ROUNDS_AT_ONCE):
        most_blocks = max(most_blocks, lanes.blocks[lane] * uint64(lanes.numbers[lane] != IDLE))
        fullest = max(fullest, signed(lanes.ends[lane]) - lane * part)
    if 7 * steps * (signed(most_blocks) + 1) >= MAX_MOVES:
        return MAY_BE_TOO_LONG
    return NO_ROOM if 0 < part < fullest + 8 * steps + LONGEST_ENDING else GOOD


@kernel
def play_lanes(
    table: DrawTable, codes: Codes, seed: Word, first: int, stop: int, out: Output
) -> int:
    """A lane whose round has ended takes the next one after each Philox block."""
    size, steps, part = ROUNDS_AT_ONCE, 2 * table.per_word, len(out.room) // ROUNDS_AT_ONCE
    lanes = Lanes(
        np.empty(size, np.int64),
        np.zeros(size, np.uint64),
        np.empty(size, np.uint32),
        np.empty(size, np.uint64),
        np.empty(size, np.uint64),
        np.zeros((len(table.gains), size), np.int64),
    )
    for lane in range(size):
        lanes.numbers[lane] = first + lane if first + lane < stop else IDLE
        lanes.starts[lane] = lanes.ends[lane] = lane * part
        lanes.cells[lane] = 0 if first + lane < stop else table.first_end << TEXT_BITS
    words, digits = np.empty((2, size), np.uint64), np.empty(size, np.uint32)
    texts = np.empty((steps, size if part or len(table.gains) else 0), np.uint16)
    paired = np.empty((table.per_word, size), np.uint16)
    counts = np.empty(size, np.uint16)
    unaligned, done = word_at_each_byte(out.room.view(np.uint64)), 0
    while first + done < stop:
        status = _status(lanes, part, steps)
        if status != GOOD:
            return status
        _next_words(seed, lanes.numbers, lanes.blocks, words[0], words[1])
        for step in range(steps):
            take_digits(words[step // table.per_word], table.radix, digits)
            _look_up(table.cells, digits, lanes.cells, texts[step])
        if part and len(table.pairs):
            _pair_up(texts, len(table.texts), paired)
            _write_texts(table.pairs, paired, unaligned, lanes.ends)
        elif part:
            _write_texts(table.texts, texts, unaligned, lanes.ends)
        for seat in range(len(table.gains)):
            _add_gains(table.gains[seat], texts, counts, lanes.sums[seat])
        done += _finish_rounds(table, codes, lanes, out, first + size + done, stop)
    return GOOD


@kernel
def gathered(spans: I64, room: U8) -> U8:
    """The rounds that lie at these spans, one after another. Bytes are copied eight at a time."""
    size = (spans[:, 1] - spans[:, 0]).sum()
    out = np.empty(size // 8 + 2, np.uint64)
    source, target, at = word_at_each_byte(room.view(np.uint64)), word_at_each_byte(out), uint64(0)
    for place in range(len(spans)):
        start, length = uint64(spans[place, 0]), uint64(spans[place, 1] - spans[place, 0])
        for offset in range(uint64(0), length, uint64(8)):
            target[at + offset] = source[start + offset]
        at += length
    return out.view(np.uint8)[:size]
