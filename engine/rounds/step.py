"""One step of a round, as a pure function. Whoever plays a round owns the loop around it."""

from abc import abstractmethod
from collections.abc import Hashable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from twentyone.events import Event, Seat, Settled

from ..rules import AnyMove, Moment, Move, Referee


class Need(Enum):
    """The input that a round waits for."""

    DRAW = auto()
    MOVE = auto()
    NOTHING = auto()


class Step(NamedTuple):
    """What has just happened, and where that leaves the round."""

    moments: tuple[Moment, ...]
    state: Hashable
    need: Need
    seat: Seat
    """Who draws or moves next. In a settled round, who acted last."""


class Stepper(Protocol):
    """A game's steps, with the policies of those who sit at it."""

    @abstractmethod
    def first_step(self) -> Step: ...

    @abstractmethod
    def next_step(self, step: Step, given: int | AnyMove) -> Step: ...

    @abstractmethod
    def choice(self, state: Any, seat: Seat) -> AnyMove | None:
        """A seat's move at one of its choices, or `None` if a person has to make it."""

    @abstractmethod
    def move_shown_by(self, state: Any, event: Event | None) -> AnyMove:
        """The move that was made in that state, given the first event after it."""


def first_step(referee: Referee) -> Step:
    """The start of a round."""
    return _until_input(referee, referee.initial, [], Seat.PLAYER)


def next_step(referee: Referee, step: Step, given: int | Move) -> Step:
    """What follows from the move that `step` needs, or from its draw: an index into the source."""
    if given is Move.DRAW:
        return Step((), step.state, Need.DRAW, step.seat)
    moments = referee.move(step.state, step.seat, None if given is Move.HOLD else given)
    return _until_input(referee, moments[-1].state, moments, step.seat)


def _until_input(referee: Referee, state: Hashable, moments: list[Moment], seat: Seat) -> Step:
    """Plays the holds that are a seat's only legal move, since they need no input."""
    while not (moments and isinstance(moments[-1].event, Settled)):
        turn = referee.turn(state)
        seat = turn.seat
        if turn.can_draw:
            return Step(tuple(moments), state, Need.MOVE if turn.can_hold else Need.DRAW, seat)
        moments += referee.move(state, seat, None)
        state = moments[-1].state
    return Step(tuple(moments), state, Need.NOTHING, seat)
