"""How a match's rounds become bytes, and what they leave to later rounds."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from twentyone.events import Event
from twentyone.events.codebook import WIDEST_CODE, Codebook
from twentyone.events.move_codebook import MoveCodebook

from ..limits import MAX_ROUND_EVENTS
from .draws import CarryOver
from .rounds import Round


class EncodedRounds(NamedTuple):
    """Encoded rounds of one block, their numbers, and what earlier rounds leave to the first."""

    content: bytes
    rounds: range
    carried: CarryOver = None


class Declaration(NamedTuple):
    """What a log holds of a `Rules` game, in place of a table of events."""

    moves: list[Any]
    """Each move, with the outcomes that it can draw."""
    fingerprint: str
    """A hash of how the rules behave."""


class Codec(ABC):
    """Encodes a match's rounds. They come in blocks, and none depends on an earlier block."""

    codebook: Codebook | MoveCodebook
    block_rounds = 1
    round_length = 1.0
    """About how long a round takes the reducers, where a round of dice takes 1."""
    declaration: Declaration | None = None

    @property
    @abstractmethod
    def longest_bytes(self) -> int:
        """No round takes more bytes than this."""

    def decode(self, data: bytes) -> tuple[Event, ...]:
        """A round's events. A round too long to be legal is cut short, to save memory."""
        return self.codebook.decode(data[: WIDEST_CODE * MAX_ROUND_EVENTS])

    def best_moves(self) -> list[str]:
        """For each `optimal` seat of a `Rules` game, the table of its moves that a log holds."""
        return []

    def block_start(self, number: int) -> int:
        return number - (number - 1) % self.block_rounds

    def carried_after(self, encoded: EncodedRounds) -> CarryOver:
        """What these rounds leave to the next one."""
        return None

    def carried_after_round(self, played: Round, carried: CarryOver) -> CarryOver:
        if self.block_rounds == 1:
            return None
        rounds = range(played.number, played.number + 1)
        return self.carried_after(
            EncodedRounds(self.codebook.encode(played.events), rounds, carried)
        )
