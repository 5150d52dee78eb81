"""Puts a question to a log's chunks. Importing this loads numba."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from twentyone.engine import Cell
from twentyone.engine.arrays import I64, U32
from twentyone.engine.play import EncodedRounds
from twentyone.engine.query import Question
from twentyone.engine.tally import Column, Counts, Tallier, pick_rounds, round_ends
from twentyone.engine.workers import Progress, Workers
from twentyone.events import Event
from twentyone.events.codebook import ROUND_ENDS

from ..format.reader import Chunk
from .log_file import LogFile, Rounds
from .scanning import Scanner

IS_END = (np.arange(256) < ROUND_ENDS).view(np.uint8)


class Asker(Scanner):
    """Puts one question to a log's chunks."""

    def __init__(self, log: LogFile, question: Question) -> None:
        super().__init__(log)
        self._tallier = Tallier(log.match, question, self.scan)
        self._has_conditions = bool(question.where)
        self._objects = np.empty(0, np.object_)

    def _untraced(self, chunk: Chunk) -> tuple[EncodedRounds, Callable[[], U32]]:
        encoded = self.log.encoded(chunk)
        return encoded, cache(lambda: self.checked(chunk, encoded, self.scan.trace))

    def columns(self, chunk: Chunk) -> tuple[I64, list[Column]]:
        """The numbers of the rounds that meet the conditions, and their values of each `by`."""
        places, columns = self._tallier.select(*self._untraced(chunk))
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
        (encoded, trace), rounds = self._untraced(chunk), chunk.wanted
        if not self._has_conditions:
            return np.arange(rounds.start, rounds.stop), trace()
        if not len(places := self._tallier.select(encoded, trace)[0]):
            return places, np.empty(0, np.uint32)
        if not self.scan.automaton:
            return rounds.start + places, pick_rounds(
                trace(), self._offsets(trace(), len(rounds)), places
            )
        # An automaton reads each round on its own, so only those that are wanted are traced.
        data = np.frombuffer(encoded.content, np.uint8)
        picked = pick_rounds(data, round_ends(IS_END, data, len(rounds)), places).astype(np.uint8)
        wanted = EncodedRounds(picked.tobytes(), rounds[: len(places)])
        return rounds.start + places, self.checked(chunk, wanted, self.scan.trace)

    def with_rounds(self, numbers: I64, event_ids: U32, size: int) -> Iterator[tuple[I64, U32]]:
        """The events of these rounds in runs of `size`, after the number of each one's round."""
        stops = self._offsets(event_ids, len(numbers))
        for start in range(0, len(event_ids), size):
            counts = np.diff(stops.clip(start, start + size), prepend=start)
            yield np.repeat(numbers, counts), event_ids[start : start + size]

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
            return self._tallier.count(*self._untraced(chunk)), len(chunk.wanted)

        return self._tallier.cell(self.map(count, rounds, workers), progress)
