"""The vocabulary of every game: seats, cards and events."""

from .cards import Card
from .vocabulary import (
    Busted,
    Dealt,
    Doubled,
    Ended,
    Event,
    Held,
    Insured,
    Moved,
    Outcome,
    Paid,
    Rolled,
    Seat,
    Settled,
    Shuffled,
    Split,
    Surrendered,
)

__all__ = [
    "Busted",
    "Card",
    "Dealt",
    "Doubled",
    "Ended",
    "Event",
    "Held",
    "Insured",
    "Moved",
    "Outcome",
    "Paid",
    "Rolled",
    "Seat",
    "Settled",
    "Shuffled",
    "Split",
    "Surrendered",
]
