"""The `Scan` of blackjack. Importing this loads numba."""

from functools import lru_cache
from itertools import product

import numpy as np

from twentyone.events import Paid, Seat, Settled
from twentyone.events.codebook import ROUND_ENDS
from twentyone.events.money import TENTHS

from ....arrays import I64, U32
from ....play import EncodedRounds, Match, Scan
from ....rules import ParsedEvent, outcome_of
from ....stats import Cell
from ..codes import CODE_COUNT
from ..shoe import played_before
from .check import count_recorded
from .compiling import compiled
from .read import cards_by_seat, round_results, trace


class ShoeScan(Scan):
    """Its counts are those of each ending, and then of each seat's cards."""

    def __init__(self, match: Match) -> None:
        self._arrays, self._counter, self._endings = compiled(match)
        self._totals = int(self._arrays.hands.total.max()) + 1
        events = [*match.codec.codebook.events.items()]
        tenths = [event.tenths if isinstance(event, Paid) else 0 for _, event in events]
        self._tenths = np.array(tenths, np.int32)
        parsed = {
            code * self._totals + total: ParsedEvent(
                event, total if getattr(event, "seat", None) else None, None
            )
            for (code, event), total in product(events[ROUND_ENDS:], range(self._totals))
        }
        for event_id, ending in enumerate(self._endings, CODE_COUNT * self._totals):
            parsed[event_id] = ParsedEvent(Settled(outcome_of(ending.payoffs[0])), None, ending)
        super().__init__(match, parsed)

    def _count_endings(self, encoded: EncodedRounds) -> I64 | None:
        played = played_before(encoded)
        earlier = count_recorded(self._arrays, self._counter, played)
        both = count_recorded(self._arrays, self._counter, played + encoded.content)
        if earlier is None or both is None or both.sum() - earlier.sum() != len(encoded.rounds):
            return None
        return both - earlier

    def count(self, encoded: EncodedRounds) -> I64 | None:
        if (counts := self._count_endings(encoded)) is None:
            return None
        return np.append(counts, cards_by_seat(np.frombuffer(encoded.content, np.uint8)))

    def cell(self, counts: I64 | None) -> Cell:
        *by_ending, player, dealer = [0, 0] if counts is None else counts.tolist()
        endings = zip(self._endings, by_ending, strict=False)
        draws = {Seat.PLAYER: player, Seat.DEALER: dealer}
        cell: Cell = self._match.cell(endings, draws)
        return cell

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        if self._count_endings(encoded) is None:
            return None
        data = np.frombuffer(encoded.content, np.uint8)
        return trace(self._arrays.hands, self._arrays.log, self._tenths, self._totals, data)

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, I64, int] | None:
        if self._count_endings(encoded) is None:
            return None
        zero, data = self._arrays.log.zero, np.frombuffer(encoded.content, np.uint8)
        results = round_results(self._tenths, zero, data, len(encoded.rounds))
        return results, np.arange(-zero, zero + 1), TENTHS


scan_of = lru_cache(maxsize=4)(ShoeScan)
