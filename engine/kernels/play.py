"""The simulation kernel. It plays a block of rounds in lockstep, so no branch depends on a die."""

import numpy as np
from numpy import uint16, uint32, uint64
from numpy.lib.stride_tricks import as_strided

from ..limits import MAX_ROUND_EVENTS
from .draws import fill_words, philox, skip_dealt, split, take_digits
from .jit import I64, U8, U16, U32, U64, Word, inlined, kernel
from .machine import TEXT_BYTES, Machine

LANES = 512  # a block's arrays stay in the first-level cache
STRAGGLERS = 10  # redoing this many rounds singly costs about as much as one more look-up for all
MAX_LOOKUPS = 32  # in one phase
COUNT_SHIFT = uint64(8 * TEXT_BYTES)


@kernel
def _look_up(table: U16, offset: int, radix: int, digits: U32, rows: U16, cells: U32) -> None:
    """Moves every lane on by one look-up. The sums are a loop of their own, so they vectorise."""
    for lane in range(LANES):
        cells[lane] = uint32(offset) + uint32(rows[lane]) * uint32(radix) + digits[lane]
    for lane in range(LANES):
        rows[lane] = table[cells[lane]]


@kernel
def _count_between(rows: U16, low: int, high: int) -> int:
    count = 0
    for lane in range(LANES):
        count += int(uint16(rows[lane] - low) < uint16(high - low))
    return count


@kernel
def _lockstep(
    machine: Machine, seed: Word, first: int, words: U64, digits: U32, rows: U16, cells: U32
) -> int:
    """Plays each stream in turn until few lanes still draw from it. Returns the look-ups made."""
    urn = machine.urn
    width = urn.slots**machine.stride
    fill_words(seed, first, 0, words[0], words[1])
    rows[:] = 0
    lookups = 0
    for phase, stream in enumerate(machine.phase_streams):
        low, high = machine.phase_rows[phase], machine.phase_rows[phase + 1]
        for draw in range(0, MAX_LOOKUPS * machine.stride, machine.stride):
            if draw and draw % urn.per_word == 0:  # the other stream's word goes to a spare row
                player, dealer = (0, 2) if stream == 0 else (2, 1)
                fill_words(seed, first, draw // urn.per_word, words[player], words[dealer])
            take_digits(words[stream], width - draw * urn.depletes, digits[-1])
            if urn.depletes:
                skip_dealt(digits[-1], digits, draw)
            offset = phase * machine.rows * width
            _look_up(machine.lookup_next, offset, width, digits[-1], rows, cells[lookups])
            lookups += 1
            if _count_between(rows, low, high) <= STRAGGLERS:
                break
    return lookups


@inlined
def _play_singly(
    machine: Machine, seed: Word, number: int, scratch: U64, out: U8, end: int
) -> tuple[int, int]:
    """Plays one round a draw at a time. Returns its ending row and the new end of the text."""
    urn = machine.urn
    row = 0
    scratch[:4] = 0  # for each stream its draws so far, then its word; after those, earlier cards
    while row < machine.redo:
        stream = machine.phase_streams[int(row >= machine.phase_rows[1])]
        draw = int(scratch[stream])
        scratch[stream] = draw + 1
        block, place = divmod(uint32(draw), uint32(urn.per_word))
        if place == 0:
            scratch[2 + stream] = philox(seed, uint64(number), uint64(block))[stream]
        radix = uint64(urn.slots - np.int64(draw) * urn.depletes)
        slot, scratch[2 + stream] = split(scratch[2 + stream], radix)
        if urn.depletes:
            scratch[4 + np.int64(draw)] = slot
            for before in range(np.int64(draw) - 1, -1, -1):
                slot += uint64(slot >= scratch[4 + before])
        if len(out):
            for index in range(machine.single_length[row, slot]):
                out[end] = machine.single_text[row, slot, index]
                end += 1
        row = np.int64(machine.single_next[row, slot])
    return row, end


@kernel
def _play(machine: Machine, seed: Word, first: int, rounds: int, counts: I64, out: U8) -> int:
    """Counts the rounds' ending rows. Writes their events unless `out` is empty; returns the size."""
    words = np.empty((3, LANES), np.uint64)
    digits = np.empty((MAX_LOOKUPS + 1, LANES), np.uint32)  # earlier cards, then the current digit
    cells = np.empty((2 * MAX_LOOKUPS, LANES + 16), np.uint32)  # padded: rows avoid one cache set
    rows = np.empty(LANES, np.uint16)
    scratch = np.empty(4 + MAX_ROUND_EVENTS, np.uint64)
    # A word at every byte offset: one store writes an entry's events, whatever their count.
    unaligned = as_strided(out.view(np.uint64), (max(0, len(out) - 7),), (1,))
    text = machine.lookup_text
    end = 0
    for start in range(0, rounds, LANES):
        lookups = _lockstep(machine, seed, first + start, words, digits, rows, cells)
        for lane in range(min(LANES, rounds - start)):
            row = np.int64(rows[lane])
            if row <= machine.redo:
                row, end = _play_singly(machine, seed, first + start + lane, scratch, out, end)
            elif len(out):
                for lookup in range(lookups):
                    word = text[cells[lookup, lane]]
                    unaligned[uint64(end)] = word
                    end += np.int64(word >> COUNT_SHIFT)
            counts[uint64(row)] += 1
    return end


def count_endings(machine: Machine, seed: int, rounds: range) -> I64:
    """How often each of the machine's endings comes up in these rounds."""
    counts = np.zeros(machine.rows, np.int64)
    _play(machine, uint64(seed), rounds.start, len(rounds), counts, np.empty(0, np.uint8))
    return counts[machine.redo + 1 :]


def write_events(machine: Machine, seed: int, rounds: range) -> tuple[I64, bytes]:
    """The same counts, and the rounds' encoded events."""
    counts = np.zeros(machine.rows, np.int64)
    out = np.empty(len(rounds) * machine.longest // 8 + 2, np.uint64).view(np.uint8)
    end = _play(machine, uint64(seed), rounds.start, len(rounds), counts, out)
    return counts[machine.redo + 1 :], out[:end].tobytes()
