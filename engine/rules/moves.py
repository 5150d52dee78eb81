"""The seats, what they may choose, and what the reducers make of a round."""

from enum import StrEnum
from fractions import Fraction
from typing import Any, Final, Literal, NamedTuple

from twentyone.events import Event, Seat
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


BUST: Final = "bust"
Result = int | Literal["bust"] | None
"""How a seat finished: on a total, bust, or without playing."""


class Moment(NamedTuple):
    """An event, the state after it, and the total of its seat then (`None` if it has no seat)."""

    event: Event
    state: Any
    total: int | None


class RoundEnd(NamedTuple):
    """All that statistics keep of a settled round."""

    payoffs: tuple[int | Fraction, ...]
    """What each seat gained, in stakes."""
    results: tuple[Result, ...]
    """How each seat finished."""


class ParsedEvent(NamedTuple):
    """An event with its seat's total, or `Settled` with the round's ending. Each has its own id."""

    event: Event
    total: int | None
    ending: RoundEnd | None
    choice: int | None = None
    """The node at which the player chose, if this event shows that choice."""
