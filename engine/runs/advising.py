"""The player's best moves."""

from collections.abc import Iterable

from twentyone.events import Card, Seat

from ..basics import UsageError
from ..rules import HUMAN, BaseGame, Dealer, Policy
from ..seating import engine_of, match_for
from ..statistics import Advice

Cards = str | int | Card | Iterable[str | int | Card] | None
"""Cards by their ranks, as in "A,7" or [8, 8]."""


def advise(
    game: BaseGame,
    *,
    dealer: Dealer | Policy | None = None,
    hand: Cards = None,
    up: Cards = None,
    seen: Cards = None,
) -> Advice:
    """The best move and each move's exact value, in every state in which the player chooses.

    In blackjack, `hand` and `up` ask about one hand, with any cards `seen` gone from the shoe.
    """
    engine_of(game)
    if Seat.PLAYER not in game.default_policies:
        raise UsageError(f"{game.name} has no decisions, so there is nothing to advise; use solve")
    return match_for(game, HUMAN, dealer, live=True).solver.advice(hand, up, seen)
