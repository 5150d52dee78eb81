"""Whole tables, in exact fractions."""

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from twentyone.events import Seat

from ..basics.errors import LimitError
from ..basics.limits import MAX_POSITIONS
from ..games.policies import HUMAN, label
from ..statistics.cells import Cell, Odds, solved_on_demand
from ..statistics.table import BestMoves, Table
from .lineup import Games, Policies, line_up
from .match import Match
from .workers import Progress

MAX_TABLE_WORK = 10**9  # cells times transitions, up to which measured cells get exact values
QUICK_POSITIONS = 3000  # a screen waits for this many, which take a tenth of a second


def _best_moves(matches: Sequence[Match], table: Table[Odds]) -> BestMoves | None:
    """The best moves against the table's only dealer, or else against its safest."""
    if table.verdict and table.verdict.safest:
        matches = [match for match in matches if match.dealer == table.verdict.safest.dealer]
    match = matches[0]
    if Seat.PLAYER not in match.game.default_policies:
        return None
    if any((other.game, other.dealer) != (match.game, match.dealer) for other in matches):
        return None
    try:
        return BestMoves(label(match.dealer), match.best_play().by_total())
    except LimitError:  # every way to play has more positions than the policies in the table
        return None


def solve(
    game: Games,
    *,
    player: Policies = None,
    dealer: Policies = None,
    progress: Progress | None = None,
) -> Table[Odds]:
    """The exact table for these policies, by default every pair of thresholds.

    `progress` counts cells.
    """
    matches = [match for variant in line_up(game, player, dealer) for match in variant]
    cells = []
    for match in reversed(matches):  # the highest thresholds first: they meet any limit soonest
        cells.append(match.odds())
        if progress:
            progress(1)
    table = Table.of(matches[0].game, cells)
    return evolve(table, best_moves=_best_moves(matches, table))


def _odds_or_none(match: Match, quickly: bool) -> Odds | None:
    # Without a deck there are no more positions than states, and those have been visited already.
    limit = QUICK_POSITIONS if quickly and match.referee.source.depletes else MAX_POSITIONS
    try:
        return match.odds(limit)
    except LimitError:
        return None


def with_exact_values(cells: Sequence[Cell], matches: Sequence[Match]) -> list[Cell]:
    """The cells, each set to find its exact value on first use, unless all would take too long."""
    work = sum(len(m.graph.nodes) * len(m.referee.source.outcomes) for m in matches)
    # With decisions, the positions of a deck multiply, and nothing says beforehand how far.
    decks = sum(m.referee.source.depletes and bool(m.game.default_policies) for m in matches)
    if work > MAX_TABLE_WORK or decks > 1:
        return list(cells)
    return [
        cell if match.player == HUMAN else solved_on_demand(cell, partial(_odds_or_none, match))
        for cell, match in zip(cells, matches, strict=True)
    ]
