"""What the reducers make of a round: its moments, and its ending."""

from typing import Any, Final, Literal, NamedTuple

from twentyone.events import Event, Outcome
from twentyone.events.money import TENTHS

from .stakes import worth_of

BUST: Final = "bust"
Result = int | Literal["bust"] | None
"""How a seat finished: on a total, bust, or without playing."""


class Moment(NamedTuple):
    """An event, the state after it, and the total of its seat then (`None` if it has no seat)."""

    event: Event
    state: Any
    total: int | None


class Ending(NamedTuple):
    """All that statistics keep of a settled round."""

    outcome: Outcome
    player: Result
    dealer: Result


class PaidEnding(NamedTuple):
    """The same, in a game whose rounds pay different amounts."""

    outcome: Outcome
    player: Result
    dealer: Result
    tenths: int


AnyEnding = Ending | PaidEnding


def tenths_of(ending: AnyEnding) -> int:
    """What the round gained the player."""
    return ending.tenths if isinstance(ending, PaidEnding) else TENTHS * worth_of(ending.outcome)


class ParsedEvent(NamedTuple):
    """An event with its seat's total, or `Settled` with the round's ending. Each has its own id."""

    event: Event
    total: int | None
    ending: AnyEnding | None
    choice: int | None = None
    """The node, if this event shows what the player chose there."""
