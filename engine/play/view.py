"""What a person is shown of a match."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from ..rules import AnyMove, Moment
from ..stats import MoveChart


class View(ABC):
    """Unless a game says otherwise, nothing is hidden."""

    holds = "holds"
    """What people say of a seat that stops."""

    def as_seen(self, moments: Sequence[Moment]) -> Sequence[Moment]:
        """A round so far, as its player has seen it. Later moments only add to this."""
        return moments

    def shown(self, state: Any) -> Any:
        """What the player may know of a state."""
        return state

    def hidden_draws(self, state: Any) -> int:
        """How many of the other seat's draws are missing from a state that was shown."""
        return 0

    def own_words(self, moment: Moment) -> str:
        """A moment as this kind of game tells it, or nothing where the usual words will do."""
        return ""

    def chart(self) -> MoveChart | None:
        """The player's policy, in a game whose policies people know as charts."""
        return None

    @property
    @abstractmethod
    def all_moves(self) -> tuple[AnyMove, ...]:
        """Every move that these rules can offer the player."""

    @abstractmethod
    def situation(self, state: Any) -> str:
        """One of the player's choices, in a sentence."""

    @abstractmethod
    def remark(self, before: Moment | None, moment: Moment) -> str:
        """What a screen should point out about a moment, given the one before it."""
