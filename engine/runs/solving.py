"""Whole tables, in exact fractions."""

from collections.abc import Sequence

from attrs import evolve

from twentyone.events import Seat

from ..basics.errors import LimitError
from ..games.policies import label
from ..questions.question import By, Where, question_for
from ..statistics.cells import Odds
from ..statistics.table import BestMoves, Table, table_for
from .exact_values import exact_answer
from .lineup import Games, Policies, line_up
from .match import Match
from .workers import Progress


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
    by: By = None,
    where: Where = None,
    progress: Progress | None = None,
) -> Table[Odds]:
    """The exact table for these policies, by default every pair of thresholds.

    With `where` the chances are on that condition, and a cell that cannot meet it is left out.
    `progress` counts cells.
    """
    matches = [match for variant in line_up(game, player, dealer) for match in variant]
    question, cells = question_for(matches[0].game, by, where), []
    for match in reversed(matches):  # the highest thresholds first: they meet any limit soonest
        if odds := exact_answer(match, question):
            cells.append(odds)
        if progress:
            progress(1)
    table = table_for(question, matches[0].game, cells)
    return table if question.where else evolve(table, best_moves=_best_moves(matches, table))
