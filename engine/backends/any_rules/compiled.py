"""The `Kernels` of a `Rules` game whose graph has been explored. Importing this loads numba."""

from functools import partial

import numpy as np

from twentyone.events import Ended

from ...arrays import I32, I64, U8, U32
from ...play import EncodedRounds, Kernels, LongRoundError, Match, Scan, Simulator, listed_endings
from ...rules import Chart, ParsedEvent
from ..graph import TOO_LONG
from .kernels.codes import LONGEST_ROUND, codes_of, padded
from .kernels.draw_table import draw_table
from .kernels.lanes import GOOD, MAY_BE_TOO_LONG, ROUNDS_AT_ONCE, Output, gathered, play_lanes
from .kernels.play import event_ids_in, play_rounds, read_rounds
from .kernels.read_lanes import read_lanes
from .rules_graph import RulesGraph
from .solutions import given_weights, playing_weights

FIRST_ROOM = 32  # bytes for each round. It is doubled until they fit


class SeededRounds:
    """Plays rounds from a seed. It holds only arrays, so a cluster can run it."""

    def __init__(self, graph: RulesGraph, weights: I64) -> None:
        self._graph, self._weights, self._codes = graph.arrays, weights, codes_of(graph)
        self._table, self._name = draw_table(graph, weights, self._codes), graph.referee.game.name
        self._room = FIRST_ROOM

    def _no_counts(self) -> I64:
        return np.zeros(len(self._codes.first_bytes) - 1, np.int64)

    def _by_event(self, seed: int, rounds: range, size: int) -> tuple[I64, U8]:
        counts, parts, first = self._no_counts(), list[U8](), rounds.start
        while not parts or first < rounds.stop:
            out = np.empty(size // 8, np.uint64).view(np.uint8)
            tables = self._graph, self._weights, self._codes
            first, end, node = play_rounds(
                *tables, np.uint64(seed), (first, rounds.stop), counts, out
            )
            if node >= 0:
                error = LongRoundError(f"{self._name} fails in round {first:,}: {TOO_LONG}")
                error.seed, error.number = seed, first
                raise error
            parts.append(out[:end])
        return counts, np.concatenate(parts) if parts[1:] else parts[0]

    def _by_lanes(self, seed: int, rounds: range, size: int) -> tuple[int, Output]:
        assert self._table
        spans = np.empty((len(rounds) if size else 0, 2), np.int64)
        out = Output(self._no_counts(), np.empty(size // 8, np.uint64).view(np.uint8), spans)
        numbers = rounds.start, rounds.stop
        return play_lanes(self._table, self._codes, np.uint64(seed), *numbers, out), out

    def count(self, seed: int, rounds: range) -> I64:
        if self._table:
            status, out = self._by_lanes(seed, rounds, 0)
            if status == GOOD:
                return out.counts
        return self._by_event(seed, rounds, 0)[0]

    def write(self, seed: int, rounds: range) -> tuple[I64, U8]:
        while self._table:
            each, lane_rounds = self._room, len(rounds) // ROUNDS_AT_ONCE + 16
            # An odd count of cache lines keeps the lanes' parts out of each other's way.
            part = (lane_rounds * each + 1024) // 128 * 128 + 64
            status, out = self._by_lanes(seed, rounds, ROUNDS_AT_ONCE * part)
            if status == GOOD:
                return out.counts, gathered(out.spans, out.room)
            if status == MAY_BE_TOO_LONG:
                break
            self._room = 2 * each
        return self._by_event(seed, rounds, 8 * LONGEST_ROUND)


class RulesScan(Scan):
    """It holds rounds to the graph, and so to the rules and to any thresholds."""

    def __init__(self, match: Match, graph: RulesGraph) -> None:
        self._graph, self._codes, events = graph, codes_of(graph), graph.referee.moves.events
        is_fixed = all(isinstance(policy, int | Chart) for policy in match.policies)
        self._table = (
            draw_table(graph, given_weights(match, graph), self._codes) if is_fixed else None
        )
        parsed = {
            n: ParsedEvent(events[n], None, None)
            for n in np.flatnonzero(self._codes.words).tolist()
        }
        for number, ending in enumerate(graph.endings, len(events)):
            parsed[number] = ParsedEvent(Ended(ending.payoffs), None, ending)
        super().__init__(match, parsed)

    def _endings(self, data: U8, encoded: EncodedRounds) -> I32 | None:
        """The table only speeds this up. Rounds that it lacks may still be legal."""
        found = np.empty(len(encoded.rounds), np.int32)
        arguments = self._codes, data, len(encoded.content), found
        if self._table and read_lanes(self._table, *arguments):
            return found
        return found if read_rounds(self._graph.arrays, *arguments) else None

    def count(self, encoded: EncodedRounds) -> I64 | None:
        endings = self._endings(padded(encoded.content), encoded)
        if endings is None:
            return None
        return np.bincount(endings + len(self._codes.words), minlength=self.id_count)

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        endings = self._endings(data := padded(encoded.content), encoded)
        if endings is None:
            return None
        return event_ids_in(self._codes, data, len(encoded.content), endings)


class RulesKernels(Kernels):
    def __init__(self, match: Match, graph: RulesGraph) -> None:
        self._match, self._graph = match, graph

    def simulator(self, *, writes: bool = True) -> Simulator:
        player = SeededRounds(self._graph, playing_weights(self._match, self._graph))
        return Simulator(player.count, player.write, partial(listed_endings, self._graph.endings))

    def scan(self) -> Scan:
        return RulesScan(self._match, self._graph)
