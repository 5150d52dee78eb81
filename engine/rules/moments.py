"""What the reducers make of a round: its moments, and its ending."""

from fractions import Fraction
from typing import Any, Final, Literal, NamedTuple

from twentyone.events import Event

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
    """The node, if this event shows what the player chose there."""
