"""The walk behind sweeps and what-ifs: each round once, for a whole grid of policies.

The grid has a row for each player policy and a column for each dealer policy. A rectangle of it is
played as one for as long as its policies agree, and is split where they differ: on a total of 17,
the players who hold on 17 or less part from the others. At an ending, only the rectangle's four
corners are marked. Running sums over the grid then fill in every cell.
"""

import numpy as np
from numpy import uint32, uint64

from ....arrays import I32, I64, U16, U32, U64
from ....jit import Word, inlined, kernel, kernel_part
from ....limits import MAX_ROUND_EVENTS
from .grid import AS_RECORDED, Grid

ROUNDS_A_WORD = 64
WIN, LOSS = 0, 2  # places in Outcome


@kernel_part
def _walk_round(
    grid: Grid, draws: U16, drawn: U16, lane: int, stack: I32, corners: I64, flips: U64
) -> bool:
    """Walks one round. False if some policy needs a draw that is not there."""
    bit = uint64(1) << uint64(lane % ROUNDS_A_WORD)
    across = grid.dealers + 1
    node, top, bottom, left, right = 0, 0, grid.players, 0, grid.dealers
    first_k: Word = 0
    second_k: Word = 0
    waiting = 0
    while True:
        while node >= 0:
            here = uint32(node)
            is_dealer, stream = grid.seat[here], uint32(grid.stream[here])
            k = second_k if stream else first_k
            run = grid.runs[here, uint32(left if is_dealer else top)]
            if run == AS_RECORDED:
                run = -bottom if k < drawn[stream, lane] else bottom
            if abs(run) < (right if is_dealer else bottom):  # the rest of the rectangle waits
                rest = stack[uint32(waiting)]
                rest[0], rest[5], rest[6] = node, first_k, second_k
                rest[1], rest[2] = (top if is_dealer else abs(run)), bottom
                rest[3], rest[4] = (abs(run) if is_dealer else left), right
                bottom, right = (bottom, abs(run)) if is_dealer else (abs(run), right)
                waiting += 1
            if run > 0:
                node = grid.after_hold[here]
                continue
            if k >= drawn[stream, lane]:
                return False
            node = grid.after_draw[here, draws[stream, uint32(k), lane]]
            first_k, second_k = first_k + 1 - stream, second_k + stream
        ending = uint32(~node)
        outcome = uint32(grid.endings[ending, 0])
        player, dealer = uint32(grid.endings[ending, 1]), uint32(grid.endings[ending, 2])
        for corner, sign in (
            (uint32(top * across + left), 1),
            (uint32(top * across + right), -1),
            (uint32(bottom * across + left), -1),
            (uint32(bottom * across + right), 1),
        ):
            flips[outcome, corner] ^= bit
            corners[player, corner] += sign
            corners[dealer, corner] += sign
        if not waiting:
            return True
        waiting -= 1
        rest = stack[uint32(waiting)]
        node, top, bottom, left, right = rest[0], rest[1], rest[2], rest[3], rest[4]
        first_k, second_k = rest[5], rest[6]


@kernel_part
def _fill_rectangles(flips: U64, players: int, dealers: int) -> None:
    """Running XORs across and down turn flipped corners into filled rectangles."""
    across = dealers + 1
    for player in range(players):
        running = uint64(0)
        for corner in range(player * across, player * across + dealers):
            running ^= flips[corner]
            flips[corner] = running ^ flips[corner - across] if player else running


@kernel
def walk(grid: Grid, draws: U16, drawn: U16, corners: I64, wins: U64, losses: U64) -> bool:
    """Adds results to `corners`, and sets a bit a round in each cell's `wins` and `losses`.

    `draws[stream, k, lane]` are outcomes, and `drawn[stream, lane]` says how many there are.
    """
    lanes = drawn.shape[1]
    stack = np.empty((MAX_ROUND_EVENTS + 1, 8), np.int32)
    flips = np.empty((3, corners.shape[1]), np.uint64)
    for word in range(wins.shape[1]):
        flips[:] = 0
        for lane in range(word * ROUNDS_A_WORD, min(lanes, (word + 1) * ROUNDS_A_WORD)):
            if not _walk_round(grid, draws, drawn, lane, stack, corners, flips):
                return False
        _fill_rectangles(flips[WIN], grid.players, grid.dealers)
        _fill_rectangles(flips[LOSS], grid.players, grid.dealers)
        for cell in range(len(grid.places)):
            corner = grid.places[cell, 0] * (grid.dealers + 1) + grid.places[cell, 1]
            wins[cell, word], losses[cell, word] = flips[WIN, corner], flips[LOSS, corner]
    return True


@inlined
def _ones(word: Word) -> Word:
    """The number of set bits. LLVM knows this pattern, and uses the processor's own count."""
    word -= word >> uint64(1) & uint64(0x5555555555555555)
    word = (word & uint64(0x3333333333333333)) + (word >> uint64(2) & uint64(0x3333333333333333))
    word = word + (word >> uint64(4)) & uint64(0x0F0F0F0F0F0F0F0F)
    return word * uint64(0x0101010101010101) >> uint64(56)


@kernel
def add_squares(wins: U64, losses: U64, cells: I64, squares: I64) -> None:
    """Adds each pair's squared differences above the diagonal, 64 rounds to an operation."""
    for i, first in enumerate(cells):
        for j in range(i + 1, len(cells)):
            second, total = cells[j], uint64(0)
            for word in range(wins.shape[1]):
                won = wins[first, word] ^ wins[second, word]
                lost = losses[first, word] ^ losses[second, word]
                total += _ones(won | lost) + uint64(3) * _ones(won & lost)  # a win to a loss is 4
            squares[i, j] += np.int64(total)


@kernel
def gather_draws(event_ids: U32, actions: I32, draws: U16, drawn: U16) -> None:
    """Lays out the draws of traced rounds for the walk.

    `actions[event_id]` is a draw's seat and outcome, or -1 and whether the event ends a round.
    """
    lane = 0
    for event_id in event_ids:
        seat, value = actions[event_id, 0], actions[event_id, 1]
        if seat < 0:
            lane += value
        else:
            draws[seat, drawn[seat, lane], lane] = value
            drawn[seat, lane] += 1
