"""Exact answers: a whole table, or the best move in every state."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

from attrs import evolve

from twentyone.events import Card

from ..errors import UsageError
from ..inputs import readable_again
from ..play import Match
from ..query import By, Count, IndexSets, Of, Question, Where
from ..rules import HUMAN, OPTIMAL, PLAYER, BaseGame, Dealer, Policy, current_rules
from ..stats import Advice, BestMoves, Odds, Table, one_or_several
from ..workers import Progress
from .seating import Games, Policies, Seats, backend_of, by_seat, by_table, line_up, match_for
from .tables import judged_table


def _best_moves(matches: Sequence[Match], table: Table[Odds]) -> BestMoves | None:
    """The best moves against the table's only dealer, or else against its safest."""
    if table.verdict and table.verdict.safest:
        matches = [match for match in matches if match.dealer == table.verdict.safest.dealer]
    match = matches[0]
    if any((other.game, other.dealer) != (match.game, match.dealer) for other in matches):
        return None
    return match.solver.best_moves()


def _solved(matches: Sequence[Match], question: Question, progress: Progress | None) -> Table[Odds]:
    cells = []
    for match in reversed(matches):  # the highest thresholds first: they meet any limit soonest
        if odds := match.solver.answer(question):
            cells.append(odds)
        if progress:
            progress(1)
    table = judged_table(matches[0], cells, question)
    if question.where or question.of:
        return table
    return evolve(table, best_moves=_best_moves(matches, table))


@current_rules()
def solve(
    game: Games,
    *,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    of: Of = None,
    by: By = None,
    where: Where = None,
    progress: Progress | None = None,
) -> Any:
    """The exact `Table` for these policies, by default every pair of thresholds.

    Games with different settings give `Tables`.
    With `where` the chances are on that condition, and a cell that cannot meet it is left out.
    `progress` counts cells.
    """
    lineup = line_up(game, player, dealer, seats, solving=True)
    by, where = map(readable_again, (by, where))
    parts = ([*chain(*part)] for part in by_table(lineup))
    return one_or_several(
        [_solved(each, each[0].question(by, where, of=of), progress) for each in parts]
    )


Cards = str | int | Card | Iterable[str | int | Card] | None
"""Cards by their ranks, as in "A,7" or [8, 8]."""


@current_rules()
def advise(
    game: BaseGame,
    *,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    hand: Cards = None,
    up: Cards = None,
    seen: Cards = None,
    state: Hashable = None,
    indices: IndexSets = None,
    count: Count = None,
) -> Advice:
    """The best move and each move's exact value, in every state in which the player chooses.

    In blackjack, `hand` and `up` ask about one hand, with any cards `seen` gone from the shoe. In a
    `Rules` game, `state` asks about one state, and the advice is for the first seat in `seats` that
    is "human" or "optimal".

    For a card counter, `indices` adds those index plays, and `count` how good that count is.
    """
    given = by_seat(game, None, None, seats)
    if not backend_of(game).has_decisions:
        raise UsageError(f"{game.name} has no decisions, so there is nothing to advise; use solve")
    given[PLAYER] = HUMAN if given[PLAYER] is None else given[PLAYER]
    advised = [seat for seat, policy in enumerate(given) if policy in (HUMAN, OPTIMAL)]
    if not advised:
        raise UsageError("every seat has a policy already; make the one that wants advice optimal")
    given[advised[0]] = HUMAN
    match = match_for(game, None, dealer, given, live=True).with_indices(indices, count)
    value = (
        None if count is None else match.backend.counter(count) and match.solver.count_value(count)
    )
    advice = match.solver.advice(hand, up, seen) if state is None else match.solver.advice_in(state)
    return evolve(advice, count=value)
