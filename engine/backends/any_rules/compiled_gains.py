"""The `Kernels` of a game with `gain`. Importing this loads numba.

Its graph does not tell a round's payoffs. So the kernels add up each round's gains as whole numbers
and leave a mark where its ending belongs, and the few different endings are then made in Python.
"""

from collections import Counter
from fractions import Fraction
from math import lcm
from threading import Lock

import numpy as np

from twentyone.events import Ended
from twentyone.events.move_codebook import packed_ending

from ...arrays import I64, U8, U32
from ...limits import MAX_MOVES
from ...numbering import Numbering
from ...play import EachRound, EncodedRounds, Kernels, Match, PlainKernels, Scan, Simulator
from ...rules import ParsedEvent, RoundEnd
from ...tally import Combinations, combinations_in
from .compiled import SeededRounds, parsed_moves
from .gains import ending_with
from .kernels.codes import Codes, codes_of, codes_with, padded
from .kernels.endings import MARK, with_endings, without_endings
from .kernels.play import event_ids_in, read_rounds
from .rules_graph import RulesGraph
from .solutions import playing_weights

MOST_REMEMBERED = 100_000  # endings


class Totals:
    """A graph's gains in a unit that makes them whole, and the endings that their sums lead to."""

    def __init__(self, graph: RulesGraph) -> None:
        """Raises `OverflowError` if the sum of a round might not fit 64 bits."""
        self._name, self._overs = graph.referee.game.name, graph.endings
        self._scale = lcm(*(amount.denominator for gain in {*graph.gains} for amount in gain))
        whole = {gain: [int(amount * self._scale) for amount in gain] for gain in {*graph.gains}}
        if max(abs(amount) for row in whole.values() for amount in row) * MAX_MOVES >= 2**62:
            raise OverflowError
        self.gains = np.array([whole[gain] for gain in graph.gains], np.int64).T.copy()
        self.marks = codes_with(codes_of(graph).words, [MARK] * len(graph.endings))
        self._known: dict[tuple[int, ...], RoundEnd] = {}

    def _ending(self, result: tuple[int, ...]) -> RoundEnd:
        if not (ending := self._known.get(result)):
            gain = tuple(Fraction(amount, self._scale) for amount in result[1:])
            ending = ending_with(self._name, self._overs[result[0]].payoffs, [gain])
            if len(self._known) < MOST_REMEMBERED:
                self._known[result] = ending
        return ending

    def endings(self, results: I64) -> tuple[list[RoundEnd], Combinations]:
        """The endings of the different columns of an `Output`'s results, and where those occur."""
        kinds = combinations_in([*results])
        return [*map(self._ending, zip(*kinds.found.tolist(), strict=True))], kinds

    def codes(self, endings: list[RoundEnd]) -> Codes:
        return codes_with(self.marks.words, [packed_ending(Ended(e.payoffs)) for e in endings])


def _add(counts: Counter[RoundEnd], endings: list[RoundEnd], kinds: Combinations) -> None:
    for ending, count in zip(endings, kinds.counts.tolist(), strict=True):
        counts[ending] += count


class SummedRounds:
    """Plays rounds from a seed. Like `SeededRounds`, it holds none of the game's code."""

    def __init__(self, graph: RulesGraph, weights: I64, totals: Totals) -> None:
        self._player, self._totals = (
            SeededRounds(graph, weights, totals.marks, totals.gains),
            totals,
        )

    def count(self, seed: int, rounds: range) -> Counter[RoundEnd]:
        counts = Counter[RoundEnd]()
        if rounds:
            _add(counts, *self._totals.endings(self._player.played(seed, rounds).results))
        return counts

    def write(self, seed: int, rounds: range) -> tuple[Counter[RoundEnd], U8]:
        counts, out = Counter[RoundEnd](), self._player.written(seed, rounds)
        if not rounds:
            return counts, out.room
        endings, kinds = self._totals.endings(out.results)
        _add(counts, endings, kinds)
        return counts, with_endings(self._totals.codes(endings), out.room, kinds.places())

    def each_round(self, seed: int, rounds: range) -> EachRound:
        endings, kinds = self._totals.endings(self._player.played(seed, rounds).results)
        return EachRound(kinds.places(), endings)


class GainScan(Scan):
    """It holds the moves to the graph, and each round's payoffs to the sum of its gains."""

    is_growing = True

    def __init__(self, match: Match, graph: RulesGraph, totals: Totals) -> None:
        self._graph, self._totals, self._lock = graph, totals, Lock()
        self._numbers, self._first_id = Numbering[RoundEnd](), len(totals.marks.words)
        super().__init__(match, parsed_moves(graph, totals.marks))

    def _ids(self, endings: list[RoundEnd]) -> U32:
        """The id of each ending. Other threads may be reading, so new ones go in a new table."""
        with self._lock:
            known = len(self._numbers)
            ids = [self._first_id + self._numbers[ending] for ending in endings]
            if new := [*enumerate(self._numbers.in_order[known:], self._first_id + known)]:
                more = {n: ParsedEvent(Ended(ending.payoffs), None, ending) for n, ending in new}
                self._index_events({**self.parsed_events, **more})
        return np.array(ids, np.uint32)

    def _read(self, encoded: EncodedRounds) -> tuple[U8, U32] | None:
        """The rounds with marks for their endings, and the id of each round's ending."""
        totals, size = self._totals, len(encoded.rounds)
        content = np.frombuffer(encoded.content, np.uint8)
        marked, overs = without_endings(content), np.empty(size, np.int32)
        results = np.zeros((1 + len(totals.gains), size), np.int64)
        arguments = totals.marks, padded(marked.tobytes()), len(marked), overs, totals.gains
        if not (size and read_rounds(self._graph.arrays, *arguments, results[1:])):
            return None
        results[0] = overs
        endings, kinds = totals.endings(results)
        places = kinds.places()
        is_right = np.array_equal(with_endings(totals.codes(endings), marked, places), content)
        return (marked, self._ids(endings)[places]) if is_right else None

    def count(self, encoded: EncodedRounds) -> Counter[int] | None:
        if not (found := self._read(encoded)):
            return None
        return Counter(dict(enumerate(np.bincount(found[1]).tolist())))

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        if not (found := self._read(encoded)):
            return None
        marked, ending_ids = found
        firsts = np.zeros(len(ending_ids), np.int32)
        ids = event_ids_in(self._totals.marks, padded(marked.tobytes()), len(marked), firsts)
        ids[ids == self._first_id] = ending_ids
        return ids


class GainKernels(Kernels):
    def __init__(self, match: Match, graph: RulesGraph) -> None:
        self._match, self._graph, self._totals = match, graph, Totals(graph)
        self.size = len(graph.arrays.targets)

    def simulator(self, *, writes: bool = True) -> Simulator:
        player = SummedRounds(self._graph, playing_weights(self._match, self._graph), self._totals)
        return Simulator(player.count, player.write, Counter.items, player.each_round)

    def scan(self) -> Scan:
        return GainScan(self._match, self._graph, self._totals)


def gain_kernels(match: Match, graph: RulesGraph) -> Kernels:
    try:
        return GainKernels(match, graph)
    except OverflowError:
        return PlainKernels(match, "its gains are too large, or too finely divided, for 64 bits")
