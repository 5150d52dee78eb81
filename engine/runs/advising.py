"""The player's best moves."""

from collections.abc import Hashable, Iterable

from attrs import evolve

from twentyone.events import Card

from ..basics import UsageError
from ..questions import Count, IndexSets
from ..rules import HUMAN, OPTIMAL, PLAYER, BaseGame, Dealer, Policy, current_rules
from ..seating import Seats, backend_of, by_seat, match_for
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
