"""Playing cards."""

from attrs import frozen

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")


@frozen
class Card:
    """One of the 52 cards, such as `Card("10", "H")`. What it is worth is a game's business."""

    rank: str
    suit: str

    def __attrs_post_init__(self) -> None:
        for part, given, known in (("rank", self.rank, RANKS), ("suit", self.suit, SUITS)):
            if given not in known:
                choices = ", ".join(map(repr, known))
                raise ValueError(f"a card's {part} is one of {choices}, not {given!r:.20}")

    def __str__(self) -> str:
        return self.rank + self.suit
