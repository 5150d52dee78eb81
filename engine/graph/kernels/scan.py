"""The `Scan` of a `Game`: an automaton over its bytes. Importing this loads numba."""

from collections import Counter

import numpy as np

from twentyone.events import Dealt, Outcome, Rolled, Seat
from twentyone.events.money import TENTHS

from ...basics import I64, U32
from ...matches import Match, Piece, Scan
from ...native import last_bytes
from ...rules import worth_of
from ...statistics import Cell
from ..explore import StateGraph
from ..policies import SeatMoves
from .parser import build_parser
from .read import count_events, list_events, rounds_in


class GraphScan(Scan):
    def __init__(self, graph: StateGraph, moves: SeatMoves, match: Match) -> None:
        self._parser, parsed_events = build_parser(graph, moves)
        self._match = match
        super().__init__(parsed_events)

    def count(self, piece: Piece) -> I64 | None:
        counts = count_events(self._parser, piece.content)
        return None if counts is None or counts[self.ends].sum() != len(piece.rounds) else counts

    def cell(self, counts: I64 | None) -> Cell:
        draws: Counter[Seat] = Counter()
        endings = []
        for event_id, (event, _, ending, _) in self.parsed_events.items():
            count = 0 if counts is None else int(counts[event_id])
            if isinstance(event, Rolled | Dealt):
                draws[event.seat] += count
            elif ending:
                endings.append((ending, count))
        return self._match.cell(endings, {seat: draws[seat] for seat in self._match.game.seats})

    def trace(self, piece: Piece) -> U32 | None:
        if rounds_in(np.frombuffer(piece.content, np.uint8)) != len(piece.rounds):
            return None
        return list_events(self._parser, piece.content)

    def results(self, piece: Piece) -> tuple[U32, I64] | None:
        if self.count(piece) is None:
            return None
        codes = last_bytes(np.frombuffer(piece.content, np.uint8), len(piece.rounds))
        return codes, np.array([TENTHS * worth_of(outcome) for outcome in Outcome], np.int64)
