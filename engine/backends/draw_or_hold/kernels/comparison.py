"""Many matches on the same draws, as cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from twentyone.events import Dealt, Rolled

from ....arrays import I32, U32
from ....jit import DrawSpec
from ....play import Comparison, Match, Scan
from ....rules import HUMAN, PLAYER, SEAT_NAMES, Payoffs, slots_of
from ....stats import Cell, Paired, sorted_totals
from ....workers import Progress
from ..policies import open_moves
from ..solver.seats import moves_of
from ..state_graph import StateGraph, graph_of
from .grid import build_grid
from .walk import gather_draws
from .walker import Sums, Walker


class _OneGame:
    """The matches of one game."""

    def __init__(self, matches: Sequence[Match], *, recorded: bool) -> None:
        """With `recorded`, the player's moves are those in the log."""
        self.matches = matches
        graph = graph_of(matches[0].game)
        replayed = open_moves(graph, PLAYER, HUMAN)
        moves = map(moves_of, matches)
        policies = [(replayed if recorded else player, dealer) for player, dealer in moves]
        grid, self._columns = build_grid(graph, policies, recorded=recorded)
        lines = defaultdict(list)
        for cell, match in enumerate(matches):
            for line in enumerate(match.policies):
                lines[line].append(cell)
        groups = [np.array(cells) for cells in lines.values() if len(cells) > 1]
        source = graph.referee.source
        outcomes = np.array(slots_of(source), np.uint16)
        self.walker = Walker(grid, groups, DrawSpec.of(source), graph.most_draws, outcomes)

    def results(self, sums: Sums) -> tuple[list[Cell], list[Paired]]:
        grid, rounds = self.walker.grid, int(sums.rounds[0])
        filled = sums.corners.reshape(-1, grid.players + 1, grid.dealers + 1).cumsum(1).cumsum(2)
        cells = []
        each_cell = zip(self.matches, grid.places, sums.outcomes.T.tolist(), strict=True)
        for match, (player, dealer), (wins, losses) in each_cell:
            counts = list(zip(self._columns, filled[:, player, dealer].tolist(), strict=True))
            totals = {
                seat: sorted_totals({total: n for (s, total), n in counts if s == seat})
                for seat in match.game.seats
            }
            seats, outcomes = len(totals), (losses, rounds - wins - losses, wins)
            payoffs: dict[Payoffs, int] = {
                (n, -n)[:seats]: count for n, count in enumerate(outcomes, -1) if count
            }
            cells.append(Cell(**match.matchup.fields(), payoffs=payoffs, totals=totals))
        pairs = [
            Paired(tuple(cells[cell].key for cell in group), rounds, (upper + upper.T).tolist())
            for group, upper in zip(self.walker.groups, sums.squares, strict=True)
        ]
        return cells, pairs


def _play(walkers: list[Walker], seed: int, rounds: range) -> list[Sums]:
    return [walker.fresh(seed, rounds) for walker in walkers]


@lru_cache(maxsize=2)
def _draws_by_id(scan: Scan, graph: StateGraph) -> I32:
    """For each event id, what `gather_draws` has to know of it."""
    found = np.full((scan.id_count, 2), -1, np.int32)
    for event_id, (event, _, ending, _) in scan.parsed_events.items():
        if isinstance(event, Rolled | Dealt):
            found[event_id] = SEAT_NAMES.index(event.seat), graph.referee.draw_of[event]
        else:
            found[event_id, 1] = ending is not None
    return found


class GameComparison(Comparison):
    def __init__(self, lineup: Sequence[Sequence[Match]], *, recorded: bool) -> None:
        self._games = [_OneGame(matches, recorded=recorded) for matches in lineup]
        self._walkers = [game.walker for game in self._games]
        self._graph = graph_of(lineup[-1][-1].game)  # a log's own, whose rounds are the longest
        self.play = partial(_play, self._walkers)

    def rejudge(self, scan: Scan, event_ids: U32, rounds: int) -> list[Sums]:
        draws = np.empty((2, self._graph.most_draws, rounds), np.uint16)
        drawn = np.zeros((2, rounds), np.uint16)
        gather_draws(event_ids, _draws_by_id(scan, self._graph), draws, drawn)
        parts = [walker.zeros() for walker in self._walkers]
        for walker, sums in zip(self._walkers, parts, strict=True):
            walker.add(sums, draws, drawn)
        return parts

    def results(
        self, sums: Iterable[list[Sums]], progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        totals = [walker.zeros() for walker in self._walkers]
        for parts in sums:
            for total, part in zip(totals, parts, strict=True):
                total.add(part)
            if progress:
                progress(int(parts[0].rounds[0]))
        found = [game.results(total) for game, total in zip(self._games, totals, strict=True)]
        return [c for cells, _ in found for c in cells], [p for _, pairs in found for p in pairs]
