"""Counts and writes the rounds of each lockstep, and plays again those that it left open."""

import numpy as np
from numpy import uint16, uint64

from ....arrays import I64, U8, U16, U32, U64
from ....jit import Word, kernel, kernel_part, philox, signed, split, word_at_each_byte
from ....limits import MAX_ROUND_EVENTS
from .lockstep import MAX_LOOKUPS, ROUNDS_AT_ONCE, lockstep, lockstep_in_turns
from .round_tables import ENCODED_BYTES, RoundTables

COUNT_SHIFT = uint64(8 * ENCODED_BYTES)


@kernel_part
def _play_singly(
    tables: RoundTables, seed: Word, number: int, earlier: U64, out: U8, end: int
) -> tuple[Word, int]:
    """Plays one round a draw at a time. Returns its ending row and the new end of the output."""
    spec = tables.spec
    row: Word = uint16(0)
    word = other_word = uint64(0)
    draw = other_draw = phase = 0
    while row < tables.redo:
        if int(row >= tables.phase_rows[1]) != phase:
            phase = 1 - phase
            word, other_word = other_word, word
            draw, other_draw = other_draw, draw
        if draw % spec.per_word == 0:
            words = philox(seed, uint64(number), uint64(draw // spec.per_word), uint64(0))
            word = words[1] if tables.phase_streams[phase] else words[0]
        slot, word = split(word, uint64(spec.slots - draw * spec.depletes))
        if spec.depletes:
            earlier[draw] = slot
            for before in range(draw - 1, -1, -1):
                slot += uint64(slot >= earlier[before])
        if len(out):
            for index in range(tables.single_length[row, slot]):
                out[end] = tables.single_bytes[row, slot, index]
                end += 1
        row = tables.single_next[row, slot]
        draw += 1
    return row, end


@kernel
def _write_lanes(encoded: U64, cells: U32, start: int, stop: int, out: U8, end: int) -> int:
    """Writes the events of settled lanes. One store takes all of a look-up's events."""
    unaligned = word_at_each_byte(out.view(np.uint64))
    at: Word = uint64(end)
    for lane in range(uint64(start), uint64(stop)):
        for lookup in range(len(cells)):
            word = encoded[cells[lookup, lane]]
            unaligned[at] = word
            at += word >> COUNT_SHIFT
    return signed(at)


@kernel_part
def _count_settled(rows: U16, start: int, stop: int, redo: int, counts: I64) -> int:
    """Counts lanes up to the first unfinished one, and returns where that is."""
    for lane in range(uint64(start), uint64(stop)):
        if rows[lane] <= redo:
            return signed(lane)
        counts[rows[lane]] += 1
    return stop


@kernel
def play_blocks(
    tables: RoundTables, seed: Word, first: int, rounds: int, counts: I64, out: U8
) -> int:
    """Counts the rounds' ending rows, and writes their events unless `out` is empty."""
    words = np.empty((4, ROUNDS_AT_ONCE), np.uint64)
    digits = np.empty(ROUNDS_AT_ONCE, np.uint32)
    # Rows are padded by 16, so that they do not all compete for the same set of the cache.
    dealt = np.empty((MAX_LOOKUPS, ROUNDS_AT_ONCE + 16), np.uint32)
    cells = np.empty((MAX_ROUND_EVENTS, ROUNDS_AT_ONCE + 16), np.uint32)
    rows = np.empty(ROUNDS_AT_ONCE, np.uint16)
    earlier = np.empty(MAX_ROUND_EVENTS, np.uint64)
    end = signed(0)  # for a literal 0, numba would compile each callee twice
    for block in range(first, first + rounds, ROUNDS_AT_ONCE):
        if tables.takes_turns:
            taken = cells[: lockstep_in_turns(tables, seed, block, words, digits, rows, cells)]
        else:
            taken = cells[: lockstep(tables, seed, block, words, digits, dealt, rows, cells)]
        lane, lanes = signed(0), min(ROUNDS_AT_ONCE, first + rounds - block)
        while lane < lanes:
            unfinished = _count_settled(rows, lane, lanes, tables.redo, counts)
            if len(out):
                end = _write_lanes(tables.lookup_bytes, taken, lane, unfinished, out, end)
            if unfinished < lanes:
                row, end = _play_singly(tables, seed, block + unfinished, earlier, out, end)
                counts[row] += 1
            lane = unfinished + 1
    return end


def count_endings(tables: RoundTables, seed: int, rounds: range) -> I64:
    """How often each of the endings comes up in these rounds."""
    counts = np.zeros(tables.rows, np.int64)
    play_blocks(tables, uint64(seed), rounds.start, len(rounds), counts, np.empty(0, np.uint8))
    return counts[tables.redo + 1 :]


def write_events(tables: RoundTables, seed: int, rounds: range) -> tuple[I64, U8]:
    """The same counts, and the rounds' encoded events.

    The buffer has room for the worst case, but only the pages that are written take memory.
    """
    counts = np.zeros(tables.rows, np.int64)
    out = np.empty(len(rounds) * tables.longest // 8 + 2, np.uint64).view(np.uint8)
    end = play_blocks(tables, uint64(seed), rounds.start, len(rounds), counts, out)
    return counts[tables.redo + 1 :], out[:end]
