"""Blackjack with a five-card Charlie: five cards that are not bust win at once."""

from attrs import asdict, frozen

from twentyone.engine import Action, Blackjack, Hand


@frozen
class CountedHand(Hand):
    """`Hand.size` stops at 3, so this hand counts its own cards."""

    cards: int = 0


def cards_in(hand: Hand) -> int:
    """The empty hand, with which a deal and a split start, is a plain `Hand`."""
    return hand.cards if isinstance(hand, CountedHand) else 0


@frozen
class Charlie(Blackjack):
    name = "charlie"

    def add(self, hand: Hand, value: int) -> Hand:
        cards = min(5, cards_in(hand) + 1)  # counting further would only make more hands
        return CountedHand(**asdict(super().add(hand, value)) | {"cards": cards})

    def is_charlie(self, hand: Hand) -> bool:
        return cards_in(hand) == 5 and not self.is_bust(hand)

    def actions(self, hand: Hand, has_room: bool) -> tuple[Action, ...]:
        return (Action.STAND,) if self.is_charlie(hand) else super().actions(hand, has_room)

    def stands(self, hand: Hand) -> bool:
        return super().stands(hand) and not self.is_charlie(hand)

    def pay(self, hand: Hand, dealer: Hand) -> int:
        return 10 if self.is_charlie(hand) else super().pay(hand, dealer)
