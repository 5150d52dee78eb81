"""The contract between a game and the engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import StrEnum
from typing import Any, ClassVar, Final, Generic, Literal, TypeVar

from attrs import asdict, field, frozen

from twentyone.events import Card, Event, Seat

from .sources import Source

State = TypeVar("State", bound=Hashable)

BUST: Final = "bust"
Result = int | Literal["bust"] | None
"""How a seat finished: on a total, bust, or without playing."""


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


class BaseGame(ABC):
    """What every kind of game has. A game is a frozen attrs class whose fields are its settings."""

    name: ClassVar[str]
    """What logs and the command line call the game."""
    version: ClassVar[int] = 1
    """Goes up when a change to the rules, or to what a state tells apart, would break old logs."""
    seats: ClassVar[tuple[Seat, ...]] = (Seat.PLAYER, Seat.DEALER)
    swept: ClassVar[str | None] = None
    """The setting that is the stopping rule, in a game without decisions."""

    @property
    @abstractmethod
    def source(self) -> Source:
        """What the seats draw from."""

    @property
    @abstractmethod
    def thresholds(self) -> range:
        """The totals that a seat can be told to hold on, or the values of the swept setting."""

    @property
    def default_policies(self) -> Mapping[Seat, Any]:
        """A policy, such as a threshold, for each seat that has decisions to make."""
        return {}

    @property
    def round_fields(self) -> Mapping[str, Callable[[Any, Event], Any]]:
        """The game's own fields. Each is a reducer with a default start, that ends on a number."""
        return {}

    def in_words(self) -> str:
        """What screens call the game with these settings. The swept one is named elsewhere."""
        settings = asdict(self).items()  # type: ignore[arg-type]
        words = [
            f"{name} {value}".replace("_", " ") for name, value in settings if name != self.swept
        ]
        return ", ".join([self.name.capitalize(), *words])

    def show_total(self, total: int) -> str:
        """A total as screens have it. A game that counts in halves may show 15 as 7½."""
        return str(total)

    def how_to_play(self) -> str:
        """The rules in a sentence or two, for someone who is about to play."""
        return ""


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
