"""Many matches on the same draws, as cells. Importing this loads numba."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from twentyone.events import Seat

from ...native import DrawSpec
from ...rules import HUMAN, slots_of
from ...statistics import Cell, Paired, sorted_totals
from ..match import GraphMatch
from ..policies import open_moves
from .grid import build_grid
from .walker import Sums, Walker


class Comparison:
    """Matches of one game, to be judged on the same draws."""

    def __init__(self, matches: Sequence[GraphMatch], *, recorded: bool = False) -> None:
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
        source = graph.referee.source
        outcomes = np.array(slots_of(source), np.uint16)
        self.walker = Walker(grid, groups, DrawSpec.of(source), graph.most_draws, outcomes)

    def results(self, sums: Sums) -> tuple[list[Cell], list[Paired]]:
        grid, rounds = self.walker.grid, int(sums.rounds[0])
        filled = sums.corners.reshape(-1, grid.players + 1, grid.dealers + 1).cumsum(1).cumsum(2)
        cells = []
        for match, (player, dealer), (wins, losses) in zip(
            self.matches, grid.places, sums.outcomes.T.tolist(), strict=True
        ):
            counts = list(zip(self._columns, filled[:, player, dealer].tolist(), strict=True))
            totals = {
                seat: sorted_totals({total: n for (s, total), n in counts if s == seat})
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
