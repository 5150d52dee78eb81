"""Rounds as a learning agent meets them: an observation, a mask of legal moves, and a reward."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from ..rules import AnyMove

Observation = Any
STOPPING = 0
"""The index of the move that ends the player's turn."""


class Stop(NamedTuple):
    """The point at which a round has stopped: a choice, or its end."""

    observation: Observation
    legal: tuple[bool, ...]
    """Whether each move is legal. Once the round is over, only the move at `STOPPING` is."""
    reward: float | None
    """Once the round is over: its result in stakes, less any gains that were handed out before."""
    gain: float = 0.0
    """What the last move has earned on the way, in a round that goes on."""


class Episodes(ABC):
    """The rounds of one seed in order, played a move at a time."""

    moves: Sequence[AnyMove]
    ranges: dict[str, range]
    """The name of each part of an observation, and the values that it can have."""
    first_state: Hashable = None
    """The initial state, in a game whose states are too many to list and are observed whole."""

    def varied_states(self) -> Sequence[Hashable]:
        """A sample of such states, which shows their shapes."""
        return [self.first_state]

    @abstractmethod
    def restart(self, seed: int) -> None:
        """Starts again before round 1, with this seed."""

    @abstractmethod
    def begin(self) -> Stop:
        """Starts the next round. The last one has to be over."""

    @abstractmethod
    def move(self, place: int) -> Stop:
        """Makes a legal move."""

    @abstractmethod
    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        """The agent as a policy. Where the agent's move is illegal, the policy stops."""
