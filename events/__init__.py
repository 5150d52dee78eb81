"""The vocabulary of every game: seats, cards and the five events."""

from .cards import Card
from .vocabulary import Busted, Dealt, Event, Held, Outcome, Rolled, Seat, Settled

__all__ = ["Busted", "Card", "Dealt", "Event", "Held", "Outcome", "Rolled", "Seat", "Settled"]
