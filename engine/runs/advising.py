"""The player's best moves."""

from collections.abc import Hashable, Iterable

from attrs import evolve

from twentyone.events import Card

from ..basics import UsageError
from ..questions import Count
from ..rules import (
    HUMAN,
    OPTIMAL,
    PLAYER,
    BaseGame,
    Dealer,
    IndexSets,
    Policy,
    current_rules,
    has_decisions,
)
from ..seating import Seats, by_seat, counting_of, match_for, with_indices
from ..statistics import Advice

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
    if not has_decisions(game):
        raise UsageError(f"{game.name} has no decisions, so there is nothing to advise; use solve")
    given[PLAYER] = HUMAN if given[PLAYER] is None else given[PLAYER]
    advised = [seat for seat, policy in enumerate(given) if policy in (HUMAN, OPTIMAL)]
    if not advised:
        raise UsageError("every seat has a policy already; make the one that wants advice optimal")
    given[advised[0]] = HUMAN
    match = with_indices(match_for(game, None, dealer, given, live=True), indices, count)
    value = None if count is None else counting_of(game).value(match, count)
    advice = match.solver.advice(hand, up, seen) if state is None else match.solver.advice_in(state)
    return evolve(advice, count=value)
