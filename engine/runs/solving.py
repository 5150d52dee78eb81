"""Whole tables, in exact fractions."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from ..matches import Match
from ..questions import By, Where
from ..rules import current_rules
from ..seating import Games, Policies, line_up
from ..statistics import BestMoves, Odds, Table
from ..workers import Progress
from .tables import judged_table


def _best_moves(matches: Sequence[Match], table: Table[Odds]) -> BestMoves | None:
    """The best moves against the table's only dealer, or else against its safest."""
    if table.verdict and table.verdict.safest:
        matches = [match for match in matches if match.dealer == table.verdict.safest.dealer]
    match = matches[0]
    if any((other.game, other.dealer) != (match.game, match.dealer) for other in matches):
        return None
    return match.solver.best_moves()


@current_rules()
def solve(
    game: Games,
    *,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    by: By = None,
    where: Where = None,
    progress: Progress | None = None,
) -> Table[Odds]:
    """The exact table for these policies, by default every pair of thresholds.

    With `where` the chances are on that condition, and a cell that cannot meet it is left out.
    `progress` counts cells.
    """
    lineup = line_up(game, player, dealer, seats, solving=True)
    matches = [match for variant in lineup for match in variant]
    question, cells = matches[0].question(by, where), []
    for match in reversed(matches):  # the highest thresholds first: they meet any limit soonest
        if odds := match.solver.odds(question):
            cells.append(odds)
        if progress:
            progress(1)
    table = judged_table(matches[0], cells, question)
    return table if question.where else evolve(table, best_moves=_best_moves(matches, table))
