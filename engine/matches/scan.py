"""Reads encoded rounds through the kernels. Importing this loads numba."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from ..basics import I64, U32
from ..rules import ParsedEvent
from ..statistics import Cell
from .codec import Piece


class Scan(ABC):
    """An event id stands for an event with the total after it, or for a round's ending.

    A method that takes a piece gives `None` unless its bytes are just so many legal rounds.
    """

    def __init__(self, parsed_events: Mapping[int, ParsedEvent]) -> None:
        import numpy as np

        self.parsed_events = parsed_events
        self.id_count = max(parsed_events) + 1
        self.ends = np.zeros(self.id_count, np.bool_)
        self.ends[[event_id for event_id, each in parsed_events.items() if each.ending]] = True

    @abstractmethod
    def count(self, piece: Piece) -> I64 | None:
        """Counts that add up over pieces, for `cell`."""

    @abstractmethod
    def cell(self, counts: I64 | None) -> Cell:
        """The cell of these counts, draws included, or that of no rounds."""

    @abstractmethod
    def trace(self, piece: Piece) -> U32 | None:
        """Each event's id."""

    @abstractmethod
    def results(self, piece: Piece) -> tuple[U32, I64] | None:
        """Each round's number in a list, and that list of results in tenths of a stake."""
