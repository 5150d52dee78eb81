"""The vocabulary of every game: seats, cards and events."""

from .cards import Card
from .vocabulary import (
    Busted,
    Dealt,
    Doubled,
    Event,
    Held,
    Insured,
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
    "Event",
    "Held",
    "Insured",
    "Outcome",
    "Paid",
    "Rolled",
    "Seat",
    "Settled",
    "Shuffled",
    "Split",
    "Surrendered",
]
