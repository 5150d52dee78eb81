"""One step of a round, as a pure function. Whoever plays a round owns the loop around it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from twentyone.events import Dealt, Event, Rolled

from ..rules import SEAT_NAMES, AnyMove, Moment, RoundEnd, Scoring
from .draws import CarryOver, Draws, Supply


class Need(Enum):
    """The input that a round waits for."""

    DRAW = auto()
    MOVE = auto()
    NOTHING = auto()


class Step(NamedTuple):
    """What has just happened, and where that leaves the round."""

    moments: tuple[Moment, ...]
    state: Any
    need: Need
    seat: Any
    """Who draws or moves next. In a settled round, who acted last."""
    moves: tuple[Any, ...] = ()
    """The legal moves at a choice, or the move that waits for its draw."""
    source: Any = None
    """The die, deck or other source that the waiting move draws from."""
    before: "Step | None" = None
    event_count: int = 0
    """How many events the round has had."""


class Stepper(ABC):
    """Plays the rounds of one match through the reducers, one input at a time."""

    draw_of: Mapping[Event, int]
    """For each event that records a draw, the index of its outcome."""

    scoring: Scoring

    def draw_shown_by(self, event: Event | None, seat: Any, source: Any) -> int | None:
        """The index of the outcome, if the event records such a draw."""
        if isinstance(event, Rolled | Dealt) and event.seat == SEAT_NAMES[seat]:
            return self.draw_of[event]
        return None

    @abstractmethod
    def first_step(self) -> Step: ...

    @abstractmethod
    def next_step(self, step: Step, given: int | AnyMove) -> Step:
        """What follows from the draw or the move that `step` needs."""

    @abstractmethod
    def legal_moves(self, state: Any) -> tuple[AnyMove, ...]:
        """The moves at a choice."""

    @abstractmethod
    def choice(self, state: Any, seat: int) -> AnyMove | None:
        """A seat's move at one of its choices, or `None` if the state alone does not tell."""

    def seeded_choice(self, step: Step, draws: Draws) -> AnyMove | None:
        """The move in a round that has these draws, or `None` if a person has to make it."""
        return self.choice(step.state, step.seat)

    def recorded_choice(self, step: Step, supply: Supply) -> AnyMove | None:
        """The move in a round that is checked without its seed, or `None` if it cannot be told."""
        return self.choice(step.state, step.seat)

    def policy_moves(self, step: Step) -> Sequence[AnyMove]:
        """The moves that the seat's policy can make there under any seed. This may be slow."""
        return step.moves

    @abstractmethod
    def move_shown_by(self, state: Any, event: Event | None) -> AnyMove:
        """The move that was made in that state, given the first event after it."""

    @abstractmethod
    def ending(self, last: Moment) -> RoundEnd:
        """The payoffs and results of a round, given its last moment."""

    @abstractmethod
    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        """The moments of a round whose events are known to be legal."""

    @abstractmethod
    def seed_draws(self, seed: int, number: int, carried: CarryOver) -> Draws:
        """The draws that a seed gives the round of that number."""

    @abstractmethod
    def supply(self, carried: CarryOver) -> Supply:
        """The cards that a round can still draw, for checking the round without its seed."""

    @abstractmethod
    def checks(self, sample: Sequence[Moment]) -> Iterator[tuple[str, bool]]:
        """Each claim about the game's own code, with whether it holds, given some last moments."""
