"""Reads many recorded rounds side by side through a `DrawTable`, as `lanes.py` plays them."""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I32, I64, U8, U32, U64
from ....jit import inlined_part, kernel, signed, word_at_each_byte
from ....limits import MAX_MOVES
from ....tally import cut_into_lanes
from .codes import LENGTH_SHIFT, Codes, differs, read_ending
from .draw_table import TEXT_BITS, DrawTable, ending_at

RUNS_AT_ONCE = 32
WRONG = -1  # in place of a count of active lanes
SHORTEST_ROUND = 4  # bytes: a move, the payoffs with their length, and the outcome


class Runs(NamedTuple):
    cuts: I64
    """By run: where its bytes start."""
    filled: I64
    """By run: where its next ending goes. Each run fills a part of `endings` of its own."""
    endings: I32
    starts: I64
    """By run: where its present round starts."""
    numbers: I64
    """By lane: the run that it follows."""
    offsets: U64
    rows: U32


@inlined_part
def _read_ending(
    table: DrawTable, codes: Codes, data: U8, runs: Runs, lane: int, active: int
) -> int:
    """Ends a lane's round. If that finishes its run, the last active lane takes its place."""
    run, ending = runs.numbers[lane], ending_at(table, runs.rows[lane])
    at = read_ending(codes, ending, data, signed(runs.offsets[lane]))
    if at < 0 or at > runs.cuts[run + 1] or at - runs.starts[run] >= MAX_MOVES:
        return WRONG
    runs.endings[runs.filled[run]], runs.offsets[lane], runs.rows[lane] = ending, at, 0
    runs.filled[run], runs.starts[run] = runs.filled[run] + 1, at
    if at < runs.cuts[run + 1]:
        return active
    runs.numbers[lane], runs.offsets[lane] = runs.numbers[active - 1], runs.offsets[active - 1]
    runs.rows[lane] = runs.rows[active - 1]
    return active - 1


@inlined_part
def _follow(table: DrawTable, codes: Codes, data: U8, unaligned: U64, runs: Runs) -> bool:
    """Moves each lane on by a draw in turn, until all runs are read or some bytes are wrong."""
    active, offsets, rows = len(runs.numbers), runs.offsets, runs.rows
    while active:
        for lane in range(active - 1, -1, -1):
            recorded = unaligned[offsets[uint64(lane)]]
            cell = table.cells[uint32(rows[uint64(lane)] + table.digits[recorded & uint64(255)])]
            text, row = table.texts[cell & uint32(255)], cell >> uint32(TEXT_BITS)
            if differs(recorded, text):
                return False
            offsets[uint64(lane)] += text >> LENGTH_SHIFT
            rows[uint64(lane)] = row
            if row >= table.first_end:
                active = _read_ending(table, codes, data, runs, lane, active)
                if active == WRONG:
                    return False
    return True


@kernel
def read_lanes(table: DrawTable, codes: Codes, data: U8, size: int, endings: I32) -> bool:
    """Fills in each round's ending, if the bytes are just so many rounds that the table gives.

    The bytes are cut into runs of whole rounds, which are followed side by side.
    """
    if size == 0 or data[size - 1] >= ROUND_ENDS:
        return False
    cuts = cut_into_lanes(data[:size], RUNS_AT_ONCE)
    numbers, firsts = np.flatnonzero(cuts[1:] > cuts[:-1]), cuts[:-1] // SHORTEST_ROUND
    found, rows = np.empty(size // SHORTEST_ROUND + 1, np.int32), np.zeros(len(numbers), np.uint32)
    offsets = cuts[numbers].astype(np.uint64)
    runs = Runs(cuts, firsts.copy(), found, cuts.copy(), numbers, offsets, rows)
    is_legal, count = _follow(table, codes, data, word_at_each_byte(data.view(np.uint64)), runs), 0
    if not is_legal or (runs.filled - firsts).sum() != len(endings):
        return False
    for run in range(RUNS_AT_ONCE):
        for place in range(firsts[run], runs.filled[run]):
            endings[count], count = found[place], count + 1
    return True
