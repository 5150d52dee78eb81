"""Runs the walk over fresh or recorded draws, and adds up what it finds."""

from typing import NamedTuple

import numpy as np

from ....arrays import I64, U16
from ....errors import UsageError
from ....jit import DrawSpec, fill_draws
from .grid import Grid
from .walk import ROUNDS_A_WORD, add_squares, walk

BLOCK = 63 * ROUNDS_A_WORD  # not a power of two, so that a round's draws spread over the cache


class Sums(NamedTuple):
    """What a walk adds up. It grows with the grid, and never with the rounds."""

    rounds: I64
    outcomes: I64
    corners: I64
    squares: list[I64]

    def add(self, other: "Sums") -> None:
        arrays = zip([*self[:3], *self.squares], [*other[:3], *other.squares], strict=True)
        for mine, theirs in arrays:
            mine += theirs


class Walker(NamedTuple):
    """The arrays that a worker needs. `groups` lists the cells of each row and each column."""

    grid: Grid
    groups: list[I64]
    spec: DrawSpec
    depth: int
    outcomes: U16
    """By slot."""

    def zeros(self) -> Sums:
        grid = self.grid
        return Sums(
            np.zeros(1, np.int64),
            np.zeros((2, len(grid.places)), np.int64),
            np.zeros((grid.columns, (grid.players + 1) * (grid.dealers + 1)), np.int64),
            [np.zeros((len(group), len(group)), np.int64) for group in self.groups],
        )

    def add(self, sums: Sums, draws: U16, drawn: U16) -> None:
        """Walks the rounds whose draws these are."""
        rounds = drawn.shape[1]
        bits = np.empty((2, len(self.grid.places), -(-rounds // ROUNDS_A_WORD)), np.uint64)
        if not walk(self.grid, draws, drawn, sums.corners, bits[0], bits[1]):
            raise UsageError(
                "in this game an earlier stop can call for draws that the log does not hold,"
                " so there is no what-if; use sweep instead"
            )
        sums.rounds[0] += rounds
        sums.outcomes[:] += np.bitwise_count(bits).sum(axis=2, dtype=np.int64)
        for group, squares in zip(self.groups, sums.squares, strict=True):
            add_squares(bits[0], bits[1], group, squares)

    def fresh(self, seed: int, rounds: range) -> Sums:
        """The sums of these rounds, drawn from the seed."""
        sums = self.zeros()
        has_copies = self.spec.slots > self.grid.after_draw.shape[1]
        for first in rounds[::BLOCK]:
            lanes = min(BLOCK, rounds.stop - first)
            draws = np.empty((1 if self.spec.depletes else 2, self.depth, lanes), np.uint16)
            fill_draws(self.spec, np.uint64(seed), first, draws)
            draws = self.outcomes.take(draws) if has_copies else draws
            self.add(sums, draws, np.full((2, lanes), self.depth, np.uint16))
        return sums
