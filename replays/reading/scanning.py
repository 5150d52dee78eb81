"""Reads a log's chunks through whichever kernels suit its size."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from twentyone.engine import Cell
from twentyone.engine.arrays import U32
from twentyone.engine.play import EncodedRounds, Job, Kernels, Match, kernels_for
from twentyone.engine.stats import Paired
from twentyone.engine.workers import Progress, Workers
from twentyone.events.codebook import skip_rounds

from ..format.reader import Chunk
from .log_file import LogFile, Rounds

Value = TypeVar("Value")


class Scanner:
    """The match's `Scan`, on chunks. The reducers name the fault in any that a kernel refuses."""

    def __init__(self, log: LogFile, kernels: Kernels | None = None) -> None:
        self.log = log
        self.kernels = kernels or kernels_for(log.match, len(log.estimated_numbers), Job.READ)
        with log.checking_tables():
            self.scan = self.kernels.scan()

    def _is_refused(self, encoded: EncodedRounds, rounds: int) -> bool:
        content = encoded.content[: skip_rounds(encoded.content, rounds)]
        first_few = EncodedRounds(content, encoded.rounds[:rounds], encoded.carried)
        return self.scan.count(first_few) is None

    def read(
        self, chunk: Chunk, kernel: Callable[[EncodedRounds], Value | None]
    ) -> tuple[EncodedRounds, Value]:
        """The chunk's rounds, and what one of the scan's methods makes of them."""
        return (encoded := self.log.encoded(chunk)), self.checked(chunk, encoded, kernel)

    def checked(
        self, chunk: Chunk, encoded: EncodedRounds, kernel: Callable[[EncodedRounds], Value | None]
    ) -> Value:
        if (found := kernel(encoded)) is not None:
            return found
        if not self.kernels.is_compiled:
            deque(self.log.plain_rounds(chunk), 0)
        lengths = range(1, len(encoded.rounds))
        sound = bisect_left(lengths, True, key=lambda rounds: self._is_refused(encoded, rounds))
        for one in islice(self.log.one_by_one(encoded, sound), 1):
            self.log.checked_round(one)
        raise chunk.fault(f"the events do not make up the {len(chunk.wanted):,} rounds declared")

    def trace(self, chunk: Chunk) -> U32:
        """Each event's id."""
        return self.read(chunk, self.scan.trace)[1]

    def map(
        self, job: Callable[[Chunk], Value], rounds: Rounds, workers: Workers
    ) -> Iterator[Value]:
        return self.log.map(job, rounds, self.kernels.sharing(workers))

    def count(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Any:
        """The scan's counts over these rounds, if there are any."""

        def count(chunk: Chunk) -> tuple[Any, int]:
            return self.read(chunk, self.scan.count)[1], len(chunk.wanted)

        total = None
        for counts, done in self.map(count, rounds, workers):
            total = counts if total is None else total + counts
            if progress:
                progress(done)
        return total

    def fold(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The log's cell, draws included."""
        return self.scan.cell(self.count(rounds, workers, progress))

    def rejudge(
        self, lineup: list[list[Match]], rounds: Rounds, workers: Workers, progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        """The cells of these matches, played on the log's draws with its player's moves."""
        comparison = self.kernels.comparison(lineup, recorded=True)
        assert comparison

        def walk(chunk: Chunk) -> object:
            return comparison.rejudge(self.scan, self.trace(chunk), len(chunk.wanted))

        return comparison.results(workers.map(walk, self.log.chunks(rounds)), progress)
