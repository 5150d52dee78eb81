"""Playing cards."""

from attrs import field, frozen, validators

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")


@frozen
class Card:
    """One of the 52 cards, such as `Card("10", "H")`. What it is worth is a game's business."""

    rank: str = field(validator=validators.in_(RANKS))
    suit: str = field(validator=validators.in_(SUITS))

    def __str__(self) -> str:
        return self.rank + self.suit
