"""The seats, and what they may choose."""

from enum import StrEnum
from typing import Any, NamedTuple

from twentyone.events import Seat

PLAYER, DEALER = 0, 1
"""Inside the engine a seat is a number."""
SEAT_NAMES = tuple(Seat)
"""What events and people call those two seats."""


class Move(StrEnum):
    """What a seat may choose."""

    DRAW = "draw"
    HOLD = "hold"


class Action(StrEnum):
    """What a blackjack player may choose. Only a person is asked about insurance."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


AnyMove = Move | Action


class ToMove(NamedTuple):
    """Who moves, and the legal moves. A lone legal move is made unasked."""

    seat: int
    moves: tuple[Any, ...]
