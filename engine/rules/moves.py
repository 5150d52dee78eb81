"""The seats, and what they may choose."""

from enum import StrEnum
from typing import Any, NamedTuple

from twentyone.events import Seat
from twentyone.events.vocabulary import Token

PLAYER, DEALER = 0, 1
"""Inside the engine a seat is a number."""
SEAT_NAMES = tuple(Seat)
"""What events and people call those two seats."""


class Move(StrEnum):
    """What a seat may choose."""

    DRAW = "draw"
    HOLD = "hold"


class Action(StrEnum):
    """What a blackjack player may choose. `DECLINE` turns down insurance or early surrender."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


AnyMove = Move | Action | Token


class ToMove(NamedTuple):
    """Who moves, counted from 0 or `None` for the table, and the legal moves in a sequence.

    A lone legal move is made unasked.
    """

    seat: Any
    moves: Any
