"""Reads a log's chunks through the kernels. Importing this loads numba."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from twentyone.engine import Cell, Paired
from twentyone.engine.basics import I64, U32
from twentyone.engine.matches import EncodedRounds, Match
from twentyone.engine.native import Column, Counts, Tallier, pick_rounds, round_ends
from twentyone.engine.questions import Question
from twentyone.engine.workers import Progress, Workers
from twentyone.events import Event
from twentyone.events.codebook import skip_rounds

from ..format.reader import Chunk
from .log_file import LogFile, Rounds

Value = TypeVar("Value")


class Scanner:
    """The match's `Scan`, on chunks. The reducers name the fault in any that a kernel refuses."""

    def __init__(self, log: LogFile) -> None:
        self.log, self.kernels = log, log.match.kernels.for_job(len(log.about_its_numbers))
        with log.blaming_its_tables():
            self.scan = self.kernels.scan()

    def _is_refused(self, encoded: EncodedRounds, rounds: int) -> bool:
        content = encoded.content[: skip_rounds(encoded.content, rounds)]
        first_few = EncodedRounds(content, encoded.rounds[:rounds], encoded.carried)
        return self.scan.count(first_few) is None

    def read(
        self, chunk: Chunk, kernel: Callable[[EncodedRounds], Value | None]
    ) -> tuple[EncodedRounds, Value]:
        """The chunk's rounds, and what one of the scan's methods makes of them."""
        if (found := kernel(encoded := self.log.encoded(chunk))) is not None:
            return encoded, found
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


class Asker(Scanner):
    """Puts one question to a log's chunks."""

    def __init__(self, log: LogFile, question: Question) -> None:
        super().__init__(log)
        self._tallier = Tallier(log.match, question, self.scan)
        self._has_conditions = bool(question.where)
        self._objects = np.empty(0, np.object_)

    def columns(self, chunk: Chunk) -> tuple[I64, list[Column]]:
        """The numbers of the rounds that meet the conditions, and their values of each `by`."""
        places, columns = self._tallier.select(*self.read(chunk, self.scan.trace))
        return chunk.wanted.start + places, columns

    def _events_of(self, event_ids: U32) -> list[Event]:
        """Equal events are one shared object."""
        if len(self._objects) < self.scan.id_count:
            parsed = self.scan.parsed_events
            self._objects = np.empty(self.scan.id_count, np.object_)
            self._objects[list(parsed)] = [each.event for each in parsed.values()]
        return self._objects.take(event_ids).tolist()  # type: ignore[no-any-return]

    def events(self, chunk: Chunk) -> list[Event]:
        return self._events_of(self.trace(chunk))

    def _offsets(self, event_ids: U32, rounds: int) -> I64:
        return round_ends(self.scan.ends.view(np.uint8), event_ids, rounds)

    def event_ids(self, chunk: Chunk) -> tuple[I64, U32]:
        """The numbers of the rounds that meet the conditions, and the ids of their events."""
        (encoded, event_ids), rounds = self.read(chunk, self.scan.trace), chunk.wanted
        if not self._has_conditions:
            return np.arange(rounds.start, rounds.stop), event_ids
        if not len(places := self._tallier.select(encoded, event_ids)[0]):
            return places, event_ids[:0]
        offsets = self._offsets(event_ids, len(rounds))
        return rounds.start + places, pick_rounds(event_ids, offsets, places)

    def round_of_each(self, numbers: I64, event_ids: U32) -> I64:
        """For each event of the rounds with these numbers, the number of its round."""
        return np.repeat(numbers, np.diff(self._offsets(event_ids, len(numbers)), prepend=0))

    def rounds(self, chunk: Chunk) -> Iterator[tuple[int, tuple[Event, ...]]]:
        """The number and events of each round that meets the conditions."""
        numbers, event_ids = self.event_ids(chunk)
        events = tuple(self._events_of(event_ids))
        stops = self._offsets(event_ids, len(numbers)).tolist()
        spans = map(slice, [0, *stops], stops)
        return zip(numbers.tolist(), map(events.__getitem__, spans), strict=True)

    def answer(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The counts of the rounds that meet the conditions, with their groups."""

        def count(chunk: Chunk) -> tuple[Counts, int]:
            return self._tallier.count(*self.read(chunk, self.scan.trace)), len(chunk.wanted)

        return self._tallier.cell(self.map(count, rounds, workers), progress)
