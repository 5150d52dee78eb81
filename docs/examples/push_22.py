"""Blackjack in which a dealer who busts on exactly 22 ties with every hand that still stands."""

from attrs import frozen

from twentyone.engine import Blackjack, Hand


@frozen
class Push22(Blackjack):
    name = "push-22"

    def pay(self, hand: Hand, dealer: Hand) -> int:
        return 0 if dealer.total == 22 and self.stands(hand) else super().pay(hand, dealer)
