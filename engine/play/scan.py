"""Reads encoded rounds as arrays of numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from twentyone.events import Dealt, Rolled

from ..arrays import U32
from ..rules import ParsedEvent, common_scale
from ..stats import Cell
from .codec import EncodedRounds

ILLEGAL, PARTIAL = 0, 1
"""An automaton's ids for a byte that no legal round has there, and for a wide code's start."""


class Automaton(NamedTuple):
    """Reads rounds a byte at a time. Both tables are by row and byte, and rounds start on row 0."""

    next_rows: U32
    event_ids: U32
    may_read: Callable[[EncodedRounds], bool]
    """Whether every byte has a column, and the rounds pass each check that it cannot make."""


class Scan(ABC):
    """Checks and reads the encoded rounds of one match.

    An event id stands for an event with the total after it, or for a round's ending. Each method
    returns `None` unless the bytes are exactly the declared number of legal rounds.
    """

    automaton: Automaton | None = None
    """If the scan has an automaton, a question can be answered without tracing the events."""
    is_growing = False
    """Whether the scan cannot list its ids beforehand, and so adds more as it reads."""

    def __init__(self, match: Any, parsed_events: Mapping[int, ParsedEvent]) -> None:
        self._match = match
        self._index_events(parsed_events)

    def _index_events(self, parsed_events: Mapping[int, ParsedEvent]) -> None:
        import numpy as np

        ends = np.zeros(max(parsed_events, default=0) + 1, np.bool_)
        ends[[number for number, each in parsed_events.items() if each.ending]] = True
        self.ends, self.id_count, self.parsed_events = ends, len(ends), parsed_events
        """The events by id."""

    @abstractmethod
    def count(self, encoded: EncodedRounds) -> Any:
        """Counts that add up with `+`. They are by event id, unless `cell` is overridden."""

    def cell(self, counts: Any) -> Cell:
        """The cell of these counts, draws included. `None` stands for no rounds."""
        draws, endings = dict.fromkeys(self._match.game.seats, 0), []
        for event_id, (event, _, ending, _) in self.parsed_events.items():
            count = 0 if counts is None else int(counts[event_id])
            if isinstance(event, Rolled | Dealt):
                draws[event.seat] += count
            elif ending:
                endings.append((ending, count))
        cell: Cell = self._match.cell(endings, draws)
        return cell

    @abstractmethod
    def trace(self, encoded: EncodedRounds) -> U32 | None:
        """The id of each event, in order."""

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, Any, int] | None:
        """The first seat's payoffs: round i pays `amounts[numbers[i]] / scale` stakes.

        The amounts are whole, so that their sums are exact. A scan may have a faster way than this.
        """
        import numpy as np

        if (event_ids := self.trace(encoded)) is None:
            return None
        ending_ids = event_ids[self.ends[event_ids]]
        is_used = np.bincount(ending_ids) > 0
        endings = [self.parsed_events[each].ending for each in np.flatnonzero(is_used).tolist()]
        amounts = [ending.payoffs[0] for ending in endings if ending]
        scale = common_scale(*(amount.denominator for amount in amounts))
        numbers = (is_used.cumsum() - 1).astype(np.uint32)[ending_ids]
        return numbers, np.array([float(amount * scale) for amount in amounts]), scale
