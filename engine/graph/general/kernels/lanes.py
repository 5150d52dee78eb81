"""Plays and reads many rounds side by side through a `DrawTable`.

A large table does not fit the processor's nearest cache. With each lane on a round of its own, many
look-ups can wait for memory at once.
"""

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....basics import I32, I64, MAX_MOVES, U8, U32, U64
from ....native import (
    Word,
    cut_into_lanes,
    kernel,
    kernel_part,
    philox,
    signed,
    take_digits,
    word_at_each_byte,
)
from ..chance import GAME_STREAM
from .codes import LENGTH_SHIFT, LONGEST_ENDING, Codes, differs, read_ending, write_ending
from .draw_table import TEXT_BITS, DrawTable

ROUNDS_AT_ONCE, RUNS_AT_ONCE = 256, 48
SHORTEST_ROUND = 4  # bytes: a move, the payoffs with their length, and the outcome
DONE, NO_ROOM, MAY_BE_TOO_LONG = range(3)
IDLE = -1


@kernel_part
def _next_words(seed: Word, numbers: I64, blocks: U64, first: U64, second: U64) -> None:
    for lane in range(ROUNDS_AT_ONCE):
        first[lane], second[lane] = philox(
            seed, uint64(numbers[lane]), blocks[lane], uint64(GAME_STREAM)
        )
        blocks[lane] += uint64(1)


@kernel_part
def _look_up(table: U32, digits: U32, cells: U32, texts: U8) -> None:
    """Moves every lane on by one draw. The sums are loops of their own, so that they vectorise."""
    for lane in range(ROUNDS_AT_ONCE):
        digits[lane] += cells[lane] >> uint32(TEXT_BITS)
    for lane in range(ROUNDS_AT_ONCE):
        cells[lane] = table[digits[lane]]
    for lane in range(len(texts)):
        texts[lane] = cells[lane]


@kernel
def play_lanes(
    table: DrawTable,
    codes: Codes,
    seed: Word,
    rounds: tuple[int, int],
    counts: I64,
    spans: I64,
    room: U8,
) -> int:
    """Counts endings. A lane whose round has ended takes the next one after each Philox block.

    Unless `room` is empty, each lane writes to its own part of it, and `spans` says where each
    round lies.
    """
    lanes, steps, part = ROUNDS_AT_ONCE, 2 * table.per_word, len(room) // ROUNDS_AT_ONCE
    numbers, blocks = rounds[0] + np.arange(lanes), np.zeros(lanes, np.uint64)
    numbers[rounds[1] - rounds[0] :] = IDLE
    words, digits = np.empty((2, lanes), np.uint64), np.empty(lanes, np.uint32)
    cells, texts = np.zeros(lanes, np.uint32), np.empty((steps, lanes if part else 0), np.uint8)
    ends, unaligned = np.arange(lanes) * part, word_at_each_byte(room.view(np.uint64))
    starts, waiting, left = ends.copy(), rounds[0] + lanes, rounds[1] - rounds[0]
    most_blocks = uint64(MAX_MOVES // (7 * steps))  # a draw brings up to seven events
    while left:
        _next_words(seed, numbers, blocks, words[0], words[1])
        for step in range(steps):
            take_digits(words[step // table.per_word], table.radix, digits)
            _look_up(table.cells, digits, cells, texts[step])
        for lane in range(uint64(lanes)):
            if numbers[lane] == IDLE:
                continue
            if blocks[lane] > most_blocks:
                return MAY_BE_TOO_LONG
            if part:
                if ends[lane] + 8 * steps + LONGEST_ENDING > part * (signed(lane) + 1):
                    return NO_ROOM
                at = uint64(ends[lane])
                for step in range(uint64(steps)):
                    text = unaligned[at] = table.texts[texts[step, lane]]
                    at += text >> LENGTH_SHIFT
                ends[lane] = at
            row = signed(cells[lane] >> uint32(TEXT_BITS))
            if row >= table.first_end:
                ending = signed(uint32(row - table.first_end) // uint32(table.radix))
                counts[ending] += 1
                if part:
                    ends[lane] = write_ending(codes, ending, room, ends[lane])
                    place = numbers[lane] - rounds[0]
                    spans[place, 0], spans[place, 1], starts[lane] = (
                        starts[lane],
                        ends[lane],
                        ends[lane],
                    )
                numbers[lane] = waiting if waiting < rounds[1] else IDLE
                cells[lane] = blocks[lane] = 0
                waiting, left = waiting + 1, left - 1
    return DONE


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


@kernel
def read_lanes(table: DrawTable, codes: Codes, data: U8, size: int, endings: I32) -> bool:
    """Fills in each round's ending, if the bytes are just so many rounds that the table gives.

    The bytes are cut into runs of whole rounds, which are followed side by side.
    """
    if size == 0 or data[size - 1] >= ROUND_ENDS:
        return False
    cuts, unaligned = (
        cut_into_lanes(data[:size], RUNS_AT_ONCE),
        word_at_each_byte(data.view(np.uint64)),
    )
    found, filled = np.empty(size // SHORTEST_ROUND + 1, np.int32), cuts[:-1] // SHORTEST_ROUND
    runs = np.flatnonzero(cuts[1:] > cuts[:-1])
    offsets, rows = cuts[runs].astype(np.uint64), np.zeros(len(runs), np.uint32)
    active, wrong, first_end = len(runs), uint64(0), uint32(table.first_end)
    while active and not wrong:
        for lane in range(uint64(active)):
            recorded = unaligned[offsets[lane]]
            cell = table.cells[uint32(rows[lane] + table.digits[recorded & uint64(255)])]
            text = table.texts[cell & uint32(255)]
            wrong |= differs(recorded, text)
            offsets[lane] += text >> LENGTH_SHIFT
            rows[lane] = cell >> uint32(TEXT_BITS)
        for lane in range(active - 1, -1, -1):
            if rows[lane] >= first_end:
                run, ending = (
                    runs[lane],
                    signed(uint32(rows[lane] - first_end) // uint32(table.radix)),
                )
                at = read_ending(codes, ending, data, signed(offsets[lane]))
                if at < 0 or at > cuts[run + 1]:
                    return False
                found[filled[run]], offsets[lane], rows[lane] = ending, at, 0
                filled[run] += 1
                if at == cuts[run + 1]:
                    active -= 1
                    runs[lane], offsets[lane], rows[lane] = (
                        runs[active],
                        offsets[active],
                        rows[active],
                    )
    firsts, count = cuts[:-1] // SHORTEST_ROUND, 0
    if wrong or (filled - firsts).sum() != len(endings):
        return False
    for run in range(RUNS_AT_ONCE):
        for place in range(firsts[run], filled[run]):
            endings[count], count = found[place], count + 1
    return True
