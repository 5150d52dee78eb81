"""The codes of blackjack's events. Each is one byte."""

from twentyone.events import (
    Busted,
    Dealt,
    Doubled,
    Event,
    Held,
    Insured,
    Paid,
    Seat,
    Shuffled,
    Split,
    Surrendered,
)
from twentyone.events.codebook import Codebook

from ...games import Blackjack
from ...rules import CardDeck

CARDS = CardDeck().outcomes
DEALT = {seat: tuple(Dealt(seat, card) for card in CARDS) for seat in Seat}
DRAW_OF: dict[Event, int] = {e: draw for seat in Seat for draw, e in enumerate(DEALT[seat])}
_FIXED = [*DRAW_OF, Shuffled(), Doubled(), Split(), Surrendered(), Insured()]
CODE = {event: code for code, event in Codebook(_FIXED).events.items()}

PLAYER_CARDS, DEALER_CARDS = (CODE[DEALT[seat][0]] for seat in Seat)
"""The code of each seat's first card. The others follow it."""
SHUFFLED, INSURED = CODE[Shuffled()], CODE[Insured()]
DEALER_HELD = CODE[Held(Seat.DEALER)]
PLAYER_BUSTED, DEALER_BUSTED = (CODE[Busted(seat)] for seat in Seat)
CODE_COUNT = 128
CARD_COUNT = len(CARDS)


def codebook_of(game: Blackjack) -> Codebook:
    insurance = [Paid(tenths, insurance=True) for tenths in game.insurance_amounts]
    return Codebook([*_FIXED, *insurance, *map(Paid, game.amounts)])
