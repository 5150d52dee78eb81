"""What a cut card does to the house edge, which the solver works out for a fresh shoe."""

from ..games import Blackjack
from .shoe import FEWEST_CARDS, cut_of

POINTS_AT_ONE_DECK = 0.12
"""Long runs of the basic chart give 0.113 points at one deck, 0.061 at two and 0.021 at six."""
STEADY_CUT = 26
"""Once this many cards are dealt, the cut card's place hardly matters. Before that it does."""


def cut_card_caveat(game: Blackjack) -> str:
    """The sentences to show beside an exact edge, or nothing if a run measures just that edge."""
    if cut_of(game) <= FEWEST_CARDS:
        return ""
    cost = "a little"
    if cut_of(game) >= STEADY_CUT:
        cost = f"about {POINTS_AT_ONE_DECK / game.decks:.2g} points"
    return (
        f"The exact edge is for a fresh shoe. A cut card adds {cost} to the basic chart's, since"
        " shoes that are poor in tens get more rounds."
    )
