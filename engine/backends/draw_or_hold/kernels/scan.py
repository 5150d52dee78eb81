"""The `Scan` of a `Game`: an automaton over its bytes. Importing this loads numba."""

import numpy as np

from twentyone.events import Outcome

from ....arrays import I64, U8, U32
from ....play import ILLEGAL, PARTIAL, Automaton, EncodedRounds, Match, Scan
from ....rules import worth_of
from ....tally import last_bytes
from ..policies import SeatMoves
from ..state_graph import StateGraph
from .parser import build_parser
from .read import fits, fold_bytes, overdraws, rounds_in, trace_bytes


class GameScan(Scan):
    def __init__(self, graph: StateGraph, moves: SeatMoves, match: Match) -> None:
        self._parser, parsed_events = build_parser(graph, moves)
        super().__init__(match, parsed_events)
        width, rows, event_ids = self._parser[:3]
        self.automaton = Automaton(
            rows.reshape(-1, width) // width, event_ids.reshape(-1, width), self._may_read
        )

    def _overdraws(self, data: U8) -> bool:
        return bool(self._parser.copies) and overdraws(self._parser, data)

    def _may_read(self, encoded: EncodedRounds) -> bool:
        """Whether the bytes are whole rounds, which are legal if the automaton accepts them."""
        data = np.frombuffer(encoded.content, np.uint8)
        is_whole = rounds_in(data) == len(encoded.rounds) and fits(self._parser, data)
        return is_whole and not self._overdraws(data)

    def count(self, encoded: EncodedRounds) -> I64 | None:
        data = np.frombuffer(encoded.content, np.uint8)
        fold_bytes(self._parser, data, counts := np.zeros(self._parser.id_count, np.int64))
        if counts[ILLEGAL] or self._overdraws(data):
            return None
        return counts if counts[self.ends].sum() == len(encoded.rounds) else None

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        data = np.frombuffer(encoded.content, np.uint8)
        if rounds_in(data) != len(encoded.rounds):
            return None
        lowest = trace_bytes(self._parser, data, event_ids := np.empty(len(data), np.uint32))
        if lowest == ILLEGAL or self._overdraws(data):
            return None
        return event_ids[event_ids != PARTIAL] if lowest == PARTIAL else event_ids

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, I64, int] | None:
        if self.count(encoded) is None:
            return None
        codes = last_bytes(np.frombuffer(encoded.content, np.uint8), len(encoded.rounds))
        return codes, np.array([worth_of(outcome) for outcome in Outcome]), 1
