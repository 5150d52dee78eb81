"""The contract of a game in which the seats draw or hold."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from twentyone.events import Card, Event, Seat

from .base_game import BaseGame
from .moves import Result

State = TypeVar("State", bound=Hashable)


@frozen
class Turn:
    """Who moves, and what is legal. A seat with one legal move makes it unasked."""

    seat: Seat
    can_draw: bool = field(default=True, kw_only=True)
    can_hold: bool = field(default=True, kw_only=True)


@frozen
class Roll:
    """Command: roll, with the faces that came up."""

    seat: Seat
    faces: tuple[int, ...]


@frozen
class Deal:
    """Command: deal, with the card that came up."""

    seat: Seat
    card: Card


@frozen
class Hold:
    """Command: stop drawing."""

    seat: Seat


Command = Roll | Deal | Hold


class Game(BaseGame, Generic[State]):
    """A game in which a seat draws or holds, and each round stands alone. Its methods are pure."""

    @abstractmethod
    def initial(self) -> State:
        """The state before a round's first event."""

    @abstractmethod
    def turn(self, state: State) -> Turn | None:
        """Who moves and what is legal, or `None` once the round is settled."""

    @abstractmethod
    def decide(self, state: State, command: Command) -> Sequence[Event]:
        """The event that records a legal command, then the events that follow from it."""

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State:
        """The state after an event. Raises on an event that the game does not know."""

    @abstractmethod
    def total(self, state: State, seat: Seat) -> int:
        """A seat's running total."""

    @abstractmethod
    def result(self, state: State, seat: Seat) -> Result:
        """How a seat finished a settled round."""

    def remark(self, before: State, after: State) -> str | None:
        """What a screen should point out about one event, if anything."""
        return None


AnyGame = Game[Any]
