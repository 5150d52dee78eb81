"""The simulation kernel. It plays a block of rounds in lockstep, so no branch depends on a die."""

import numpy as np
from numpy import uint16, uint32, uint64
from numpy.lib.stride_tricks import as_strided

from ..basics.limits import MAX_ROUND_EVENTS
from ..compiler.play_arrays import TEXT_BYTES, Machine
from .draws import fill_words, philox, skip_dealt, split, take_digits
from .jit import I64, U8, U16, U32, U64, Word, kernel, step

LANES = 512  # a block's arrays stay in the first-level cache
STRAGGLERS = 6  # redoing this many rounds singly costs about as much as one more look-up for all
MAX_LOOKUPS = 32  # in one phase
COUNT_SHIFT = uint64(8 * TEXT_BYTES)


@step
def _look_up(table: U16, offset: int, radix: int, digits: U32, rows: U16, cells: U32) -> None:
    """Moves every lane on by one look-up. The sums are a loop of their own, so they vectorise."""
    for lane in range(LANES):
        cells[lane] = uint32(offset) + uint32(rows[lane]) * uint32(radix) + digits[lane]
    for lane in range(LANES):
        rows[lane] = table[cells[lane]]


@step
def _count_between(rows: U16, low: int, high: int) -> int:
    count = uint16(0)  # a narrow sum fits four times as many lanes in a vector
    for lane in range(LANES):
        count = uint16(count + uint16(uint16(rows[lane] - low) < uint16(high - low)))
    return int(count)


@step
def _lockstep(
    machine: Machine,
    seed: Word,
    first: int,
    words: U64,
    digits: U32,
    dealt: U32,
    rows: U16,
    cells: U32,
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
            take_digits(words[stream], width - draw * urn.depletes, digits)
            if urn.depletes:
                skip_dealt(digits, dealt, draw)
            offset = phase * machine.rows * width
            _look_up(machine.lookup_next, offset, width, digits, rows, cells[lookups])
            lookups += 1
            if _count_between(rows, low, high) <= STRAGGLERS:
                break
    return lookups


@step
def _play_singly(
    machine: Machine, seed: Word, number: int, earlier: U64, out: U8, end: int
) -> tuple[Word, int]:
    """Plays one round a draw at a time. Returns its ending row and the new end of the text."""
    urn = machine.urn
    row: Word = uint16(0)
    word = other_word = uint64(0)
    draw = other_draw = phase = 0
    while row < machine.redo:
        if int(row >= machine.phase_rows[1]) != phase:
            phase = 1 - phase
            word, other_word = other_word, word
            draw, other_draw = other_draw, draw
        if draw % urn.per_word == 0:
            words = philox(seed, uint64(number), uint64(draw // urn.per_word))
            word = words[1] if machine.phase_streams[phase] else words[0]
        slot, word = split(word, uint64(urn.slots - draw * urn.depletes))
        if urn.depletes:
            earlier[draw] = slot
            for before in range(draw - 1, -1, -1):
                slot += uint64(slot >= earlier[before])
        if len(out):
            for index in range(machine.single_length[row, slot]):
                out[end] = machine.single_text[row, slot, index]
                end += 1
        row = machine.single_next[row, slot]
        draw += 1
    return row, end


@kernel
def _write_lanes(text: U64, cells: U32, start: int, stop: int, out: U8, end: int) -> int:
    """Writes the events of settled lanes. One store takes a look-up's text, whatever its length."""
    # A word at each byte. The view is made here, where the compiler can see that its stride is 1.
    unaligned = as_strided(out.view(np.uint64), (len(out) - 7,), (1,))
    at: Word = uint64(end)
    for lane in range(uint64(start), uint64(stop)):
        for lookup in range(len(cells)):
            word = text[cells[lookup, lane]]
            unaligned[at] = word
            at += word >> COUNT_SHIFT
    return np.int64(at)  # type: ignore[return-value]


@step
def _count_settled(rows: U16, start: int, stop: int, redo: int, counts: I64) -> int:
    """Counts lanes up to the first straggler, and returns where that is."""
    for lane in range(uint64(start), uint64(stop)):
        if rows[lane] <= redo:
            return np.int64(lane)  # type: ignore[return-value]
        counts[rows[lane]] += 1
    return stop


@kernel
def _play(machine: Machine, seed: Word, first: int, rounds: int, counts: I64, out: U8) -> int:
    """Counts the rounds' ending rows, and writes their events unless `out` is empty."""
    words = np.empty((3, LANES), np.uint64)
    digits = np.empty(LANES, np.uint32)
    dealt = np.empty((MAX_LOOKUPS, LANES + 16), np.uint32)  # padded: rows avoid one cache set
    cells = np.empty((2 * MAX_LOOKUPS, LANES + 16), np.uint32)
    rows = np.empty(LANES, np.uint16)
    earlier = np.empty(MAX_ROUND_EVENTS, np.uint64)
    end = 0
    for block in range(first, first + rounds, LANES):
        taken = cells[: _lockstep(machine, seed, block, words, digits, dealt, rows, cells)]
        lane, lanes = 0, min(LANES, first + rounds - block)
        while lane < lanes:
            straggler = _count_settled(rows, lane, lanes, machine.redo, counts)
            if len(out):
                end = _write_lanes(machine.lookup_text, taken, lane, straggler, out, end)
            if straggler < lanes:
                row, end = _play_singly(machine, seed, block + straggler, earlier, out, end)
                counts[row] += 1
            lane = straggler + 1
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
