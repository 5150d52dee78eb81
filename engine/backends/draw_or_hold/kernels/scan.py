"""The `Scan` of a `Game`: an automaton over its bytes. Importing this loads numba."""

import numpy as np

from twentyone.events import Outcome

from ....arrays import I64, U32
from ....play import Automaton, EncodedRounds, Match, Scan
from ....rules import worth_of
from ....tally import last_bytes
from ..policies import SeatMoves
from ..state_graph import StateGraph
from .parser import build_parser
from .read import count_events, list_events, may_read, rounds_in


class GameScan(Scan):
    def __init__(self, graph: StateGraph, moves: SeatMoves, match: Match) -> None:
        self._parser, parsed_events = build_parser(graph, moves)
        super().__init__(match, parsed_events)
        width, rows, event_ids = self._parser[:3]
        self.automaton = Automaton(
            rows.reshape(-1, width) // width, event_ids.reshape(-1, width), self._may_read
        )

    def _may_read(self, encoded: EncodedRounds) -> bool:
        return may_read(self._parser, np.frombuffer(encoded.content, np.uint8), len(encoded.rounds))

    def count(self, encoded: EncodedRounds) -> I64 | None:
        counts = count_events(self._parser, encoded.content)
        return None if counts is None or counts[self.ends].sum() != len(encoded.rounds) else counts

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        if rounds_in(np.frombuffer(encoded.content, np.uint8)) != len(encoded.rounds):
            return None
        return list_events(self._parser, encoded.content)

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, I64, int] | None:
        if self.count(encoded) is None:
            return None
        codes = last_bytes(np.frombuffer(encoded.content, np.uint8), len(encoded.rounds))
        return codes, np.array([worth_of(outcome) for outcome in Outcome]), 1
