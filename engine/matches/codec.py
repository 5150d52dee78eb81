"""How a match's rounds become bytes, and what they leave to later rounds."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from twentyone.events import Event
from twentyone.events.codebook import WIDEST_CODE, Codebook

from ..basics import MAX_ROUND_EVENTS
from ..rounds import Memory, Round


class Piece(NamedTuple):
    """Encoded rounds of one block, with their numbers and the memory before the first."""

    content: bytes
    rounds: range
    memory: Memory = None


class Codec(ABC):
    """Rounds come in blocks, and no round depends on an earlier block."""

    codebook: Codebook
    block_rounds = 1

    @property
    @abstractmethod
    def longest_bytes(self) -> int:
        """No round takes more bytes than this."""

    def decode(self, data: bytes) -> tuple[Event, ...]:
        """A round's events. One too long to be legal is cut short, so that it costs no memory."""
        return self.codebook.decode(data[: WIDEST_CODE * MAX_ROUND_EVENTS])

    def block_start(self, number: int) -> int:
        return number - (number - 1) % self.block_rounds

    def memory_after(self, piece: Piece) -> Memory:
        """What these rounds leave to the next one."""
        return None

    def memory_after_round(self, played: Round, memory: Memory) -> Memory:
        if self.block_rounds == 1:
            return None
        rounds = range(played.number, played.number + 1)
        return self.memory_after(Piece(self.codebook.encode(played.events), rounds, memory))
