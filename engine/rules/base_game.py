"""What every kind of game has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from attrs import asdict

from twentyone.events import Event, Seat

from .sources import Source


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
