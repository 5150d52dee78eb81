"""Runs the walk over fresh or recorded draws, and turns its arrays into cells."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from twentyone.events import Seat

from ..basics.errors import UsageError
from ..compiler.grid import Grid, build_grid
from ..games.policies import HUMAN, open_moves
from ..runs.match import Match
from ..statistics.cells import Cell
from ..statistics.pairing import Paired
from .draws import DrawSpec, fill_draws
from .jit import I64, U16
from .walk import ROUNDS_A_WORD, add_squares, walk

BLOCK = 63 * ROUNDS_A_WORD  # not a power of two, so that a round's draws spread over the cache


class Sums(NamedTuple):
    """What a walk adds up. It grows with the grid, and never with the rounds."""

    rounds: I64
    outcomes: I64
    corners: I64
    squares: list[I64]

    def add(self, other: "Sums") -> None:
        for mine, theirs in zip(
            [*self[:3], *self.squares], [*other[:3], *other.squares], strict=True
        ):
            mine += theirs


class Walker(NamedTuple):
    """The arrays that a worker needs. `groups` lists the cells of each row and each column."""

    grid: Grid
    groups: list[I64]
    spec: DrawSpec
    depth: int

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
        copies = self.spec.slots // self.grid.after_draw.shape[1]
        for first in rounds[::BLOCK]:
            lanes = min(BLOCK, rounds.stop - first)
            draws = np.empty((1 if self.spec.depletes else 2, self.depth, lanes), np.uint16)
            fill_draws(self.spec, np.uint64(seed), first, draws)
            draws //= copies
            self.add(sums, draws, np.full((2, lanes), self.depth, np.uint16))
        return sums


class Comparison:
    """Matches of one game, to be judged on the same draws."""

    def __init__(self, matches: Sequence[Match], *, recorded: bool = False) -> None:
        """With `recorded`, the player's moves are those in the log."""
        self.matches = matches
        graph = matches[0].graph
        replayed = open_moves(graph, Seat.PLAYER, HUMAN)
        policies = [
            (replayed if recorded else match.moves[Seat.PLAYER], match.moves[Seat.DEALER])
            for match in matches
        ]
        grid, self._columns = build_grid(graph, policies, recorded=recorded)
        lines = defaultdict(list)
        for cell, match in enumerate(matches):
            for line in match.policies.items():
                lines[line].append(cell)
        groups = [np.array(cells) for cells in lines.values() if len(cells) > 1]
        self.walker = Walker(grid, groups, DrawSpec.of(graph.referee.source), graph.most_draws)

    def results(self, sums: Sums) -> tuple[list[Cell], list[Paired]]:
        grid, rounds = self.walker.grid, int(sums.rounds[0])
        filled = sums.corners.reshape(-1, grid.players + 1, grid.dealers + 1).cumsum(1).cumsum(2)
        cells = []
        for match, (player, dealer), (wins, losses) in zip(
            self.matches, grid.places, sums.outcomes.T.tolist(), strict=True
        ):
            counts = list(zip(self._columns, filled[:, player, dealer].tolist(), strict=True))
            totals = {
                seat: {
                    total: n for (s, total), n in counts if n and s == seat and total is not None
                }
                for seat in match.game.seats
            }
            ties = rounds - wins - losses
            cells.append(
                Cell(*match.matchup.key, wins=wins, ties=ties, losses=losses, totals=totals)
            )
        pairs = [
            Paired(tuple(cells[cell].key for cell in group), rounds, (upper + upper.T).tolist())
            for group, upper in zip(self.walker.groups, sums.squares, strict=True)
        ]
        return cells, pairs
