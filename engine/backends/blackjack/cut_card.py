"""What a cut card does to the house edge, which the solver works out for a fresh shoe."""

from twentyone.events import Seat

from ...games import Blackjack
from .shoe import FEWEST_CARDS, cut_of

POINTS_AT_ONE_DECK = 0.12
"""Long runs of the basic chart give 0.113 points at one deck, 0.061 at two and 0.021 at six."""
STEADY_CUT = 26
"""Once this many cards are dealt, the cut card's place hardly matters. Before that it does."""


def _is_measured(game: Blackjack, dealer: int) -> bool:
    """Whether the figure holds for these rules. Against a dealer on 14, a cut card even helps."""
    is_usual_dealer = dealer == game.default_policies[Seat.DEALER]
    return type(game) is Blackjack and is_usual_dealer and game.double != "none"


def cut_card_caveat(game: Blackjack, dealer: int) -> str:
    """The sentences to show beside an exact edge, or nothing if a run measures just that edge."""
    if cut_of(game) <= FEWEST_CARDS:
        return ""
    if not _is_measured(game, dealer):
        return "The exact edge is for a fresh shoe. A cut card moves it a little."
    cost = "a little"
    if cut_of(game) >= STEADY_CUT:
        cost = f"about {POINTS_AT_ONE_DECK / game.decks:.2g} points"
    return (
        f"The exact edge is for a fresh shoe. A cut card adds {cost} to the basic chart's, since"
        " shoes that are poor in tens get more rounds."
    )


def edge_at_cut_card(game: Blackjack, dealer: int, edge: float) -> str:
    """What the table's cut card makes of the basic chart's edge, or nothing if it has no effect."""
    if cut_of(game) <= FEWEST_CARDS:
        return ""
    start = "That is for a fresh shoe. With this table's cut card"
    if not _is_measured(game, dealer) or cut_of(game) < STEADY_CUT:
        return f"{start}, the result is a little different, and simulate measures it."
    edge += POINTS_AT_ONE_DECK / 100 / game.decks
    return f"{start}, the player {'loses' if edge > 0 else 'earns'} about {abs(edge):.2%}."
