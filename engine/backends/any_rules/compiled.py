"""The `Kernels` of a `Rules` game whose graph has been explored. Importing this loads numba."""

from functools import partial

import numpy as np

from twentyone.events import Ended

from ...arrays import I32, I64, U8, U32
from ...play import (
    EachRound,
    EncodedRounds,
    Kernels,
    LongRoundError,
    Match,
    Scan,
    Simulator,
    listed_endings,
)
from ...rules import Chart, ParsedEvent
from ..graph import TOO_LONG
from .kernels.codes import LONGEST_ROUND, Codes, codes_of, padded
from .kernels.draw_table import draw_table
from .kernels.lanes import GOOD, MAY_BE_TOO_LONG, ROUNDS_AT_ONCE, Output, gathered, play_lanes
from .kernels.play import event_ids_in, play_rounds, read_rounds
from .kernels.read_lanes import read_lanes
from .rules_graph import RulesGraph
from .solutions import given_weights, playing_weights

NO_GAINS = np.zeros((0, 0), np.int64)
FIRST_ROOM = 32  # bytes for each round. It is doubled until they fit


class SeededRounds:
    """Plays rounds from a seed. It holds only arrays, so a cluster can run it."""

    def __init__(self, graph: RulesGraph, weights: I64, codes: Codes, gains: I64) -> None:
        """`gains` are whole numbers, by seat and entry."""
        self._graph, self._weights, self._codes, self._gains = graph.arrays, weights, codes, gains
        self._table, self._name = draw_table(graph, weights, codes, gains), graph.referee.game.name
        self._room, self._endings = FIRST_ROOM, graph.endings

    def _output(self, rounds: range, size: int, has_results: bool) -> Output:
        rows = 1 + len(self._gains) if has_results or len(self._gains) else 0
        return Output(
            counts=np.zeros(len(self._endings), np.int64),
            results=np.zeros((rows, len(rounds)), np.int64),
            room=np.empty(size // 8, np.uint64).view(np.uint8),
            spans=np.empty((len(rounds) if size else 0, 2), np.int64),
        )

    def _by_event(self, seed: int, rounds: range, out: Output) -> Output:
        parts, first = list[U8](), rounds.start
        tables = self._graph, self._weights, self._codes
        while not parts or first < rounds.stop:
            first, end, node = play_rounds(
                *tables, np.uint64(seed), (first, rounds.stop), self._gains, out[:3]
            )
            if node >= 0:
                error = LongRoundError(f"{self._name} fails in round {first:,}: {TOO_LONG}")
                error.seed, error.number = seed, first
                raise error
            parts.append(out.room[:end].copy())
        return out._replace(room=np.concatenate(parts) if parts[1:] else parts[0])

    def _by_lanes(self, seed: int, rounds: range, out: Output) -> int:
        assert self._table
        return play_lanes(self._table, self._codes, np.uint64(seed), rounds.start, rounds.stop, out)

    def played(self, seed: int, rounds: range, *, has_results: bool = False) -> Output:
        out = self._output(rounds, 0, has_results)
        if self._table and self._by_lanes(seed, rounds, out) == GOOD:
            return out
        return self._by_event(seed, rounds, self._output(rounds, 0, has_results))

    def written(self, seed: int, rounds: range) -> Output:
        """The output, whose room holds just the rounds' bytes."""
        while self._table:
            each, lane_rounds = self._room, len(rounds) // ROUNDS_AT_ONCE + 16
            # An odd count of cache lines keeps the lanes' parts out of each other's way.
            part = (lane_rounds * each + 1024) // 128 * 128 + 64
            out = self._output(rounds, ROUNDS_AT_ONCE * part, False)
            if (status := self._by_lanes(seed, rounds, out)) == GOOD:
                return out._replace(room=gathered(out.spans, out.room))
            if status == MAY_BE_TOO_LONG:
                break
            self._room = 2 * each
        return self._by_event(seed, rounds, self._output(rounds, 8 * LONGEST_ROUND, False))

    def count(self, seed: int, rounds: range) -> I64:
        return self.played(seed, rounds).counts

    def write(self, seed: int, rounds: range) -> tuple[I64, U8]:
        out = self.written(seed, rounds)
        return out.counts, out.room

    def each_round(self, seed: int, rounds: range) -> EachRound:
        return EachRound(self.played(seed, rounds, has_results=True).results[0], self._endings)


def parsed_moves(graph: RulesGraph, codes: Codes) -> dict[int, ParsedEvent]:
    events = graph.referee.moves.events
    return {n: ParsedEvent(events[n], None, None) for n in np.flatnonzero(codes.words).tolist()}


class RulesScan(Scan):
    """It holds rounds to the graph, and so to the rules and to any thresholds."""

    def __init__(self, match: Match, graph: RulesGraph) -> None:
        self._graph, self._codes, events = graph, codes_of(graph), graph.referee.moves.events
        is_fixed = all(isinstance(policy, int | Chart) for policy in match.policies)
        self._table = (
            draw_table(graph, given_weights(match, graph), self._codes, NO_GAINS)
            if is_fixed
            else None
        )
        parsed = parsed_moves(graph, self._codes)
        for number, ending in enumerate(graph.endings, len(events)):
            parsed[number] = ParsedEvent(Ended(ending.payoffs), None, ending)
        super().__init__(match, parsed)

    def _endings(self, data: U8, encoded: EncodedRounds) -> I32 | None:
        """The table only speeds this up. Rounds that it lacks may still be legal."""
        found = np.empty(len(encoded.rounds), np.int32)
        arguments = self._codes, data, len(encoded.content), found
        if self._table and read_lanes(self._table, *arguments):
            return found
        return found if read_rounds(self._graph.arrays, *arguments, NO_GAINS, NO_GAINS) else None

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
        self._match, self._graph, self.size = match, graph, len(graph.arrays.targets)

    def simulator(self, *, writes: bool = True) -> Simulator:
        graph, weights = self._graph, playing_weights(self._match, self._graph)
        player = SeededRounds(graph, weights, codes_of(graph), NO_GAINS)
        endings = partial(listed_endings, graph.endings)
        return Simulator(player.count, player.write, endings, player.each_round)

    def scan(self) -> Scan:
        return RulesScan(self._match, self._graph)
