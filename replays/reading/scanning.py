"""Reads a log's chunks through the fold kernels. Importing this loads numba."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from twentyone.engine import Cell
from twentyone.engine.compiler.arrays import I64, U32
from twentyone.engine.compiler.parser import build_parser
from twentyone.engine.games.worth import worth_of
from twentyone.engine.kernels.fold import count_events, list_events, rounds_in
from twentyone.engine.kernels.tally import last_bytes, pick_rounds, round_ends
from twentyone.engine.questions.question import Question
from twentyone.engine.runs.tallying import Column, Counts, Tallier
from twentyone.engine.runs.workers import Progress, Workers
from twentyone.events import Dealt, Event, Outcome, Rolled, Seat
from twentyone.events.codebook import split_rounds

from ..format.reader import BATCH, Chunk
from .log_file import LogFile, Rounds


class Scanner:
    """Turns chunks into event ids, each of which stands for an event and the total after it."""

    def __init__(self, log: LogFile) -> None:
        self.log = log
        self._parser, self.parsed_events = build_parser(log.match.graph, log.match.moves)
        self.id_count = self._parser.id_count
        self.ends = np.zeros(self.id_count, np.bool_)
        self.ends[
            [event_id for event_id, parsed in self.parsed_events.items() if parsed.ending]
        ] = True

    def _explain(self, chunk: Chunk, content: bytes) -> NoReturn:
        """Lets the reducers name the fault in a chunk that the kernel refused."""
        for number, data in zip(chunk.wanted, split_rounds(content), strict=False):
            if count_events(self._parser, data) is None:
                self.log.round_from_bytes(number, data)
        raise chunk.fault(f"the events do not make up the {len(chunk.wanted):,} rounds declared")

    def _count(self, chunk: Chunk, content: bytes) -> I64:
        counts = count_events(self._parser, content)
        if counts is None or counts[self.ends].sum() != len(chunk.wanted):
            self._explain(chunk, content)
        return counts

    def count(self, chunk: Chunk) -> I64:
        """How often each event id comes up."""
        return self._count(chunk, chunk.read())

    def results(self, chunk: Chunk) -> tuple[U32, I64]:
        """Each round's number in a list, and that list of what a round gains."""
        self._count(chunk, content := chunk.read())
        codes = last_bytes(np.frombuffer(content, np.uint8), len(chunk.wanted))
        return codes, np.array([*map(worth_of, Outcome)], np.int64)

    def trace(self, chunk: Chunk) -> U32:
        """Each event's id."""
        event_ids = list_events(self._parser, content := chunk.read())
        if event_ids is None or rounds_in(np.frombuffer(content, np.uint8)) != len(chunk.wanted):
            self._explain(chunk, content)
        return event_ids

    def fold(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The log's counts, draws included."""
        total = np.zeros(self.id_count, np.int64)
        for counts in workers.map(self.count, self.log.chunks(rounds), BATCH):
            total += counts
            if progress:
                progress(int(counts[self.ends].sum()))
        match = self.log.match
        counted = [
            (parsed, int(total[event_id])) for event_id, parsed in self.parsed_events.items()
        ]
        draws: Counter[Seat] = Counter()
        for parsed, count in counted:
            if isinstance(parsed.event, Rolled | Dealt):
                draws[parsed.event.seat] += count
        endings = [(parsed.ending, count) for parsed, count in counted if parsed.ending]
        by_seat = {seat: draws[seat] for seat in match.game.seats}
        return Cell.count(match.matchup, endings, match.game.seats, by_seat)


class Asker(Scanner):
    """Puts one question to a log's chunks."""

    def __init__(self, log: LogFile, question: Question) -> None:
        super().__init__(log)
        self._tallier = Tallier(log.match, question, self.parsed_events)
        self._has_conditions = bool(question.where)

    def columns(self, chunk: Chunk) -> tuple[I64, list[Column]]:
        """The numbers of the rounds that meet the conditions, and their values of each `by`."""
        places, columns = self._tallier.select(self.trace(chunk), chunk.wanted)
        return chunk.wanted.start + places, columns

    @cached_property
    def _event_objects(self) -> NDArray[np.object_]:
        objects = np.empty(self.id_count, np.object_)
        objects[list(self.parsed_events)] = [each.event for each in self.parsed_events.values()]
        return objects

    def events(self, chunk: Chunk) -> list[Event]:
        """Every event of the chunk. Equal events are one shared object."""
        return self._event_objects.take(self.trace(chunk)).tolist()  # type: ignore[no-any-return]

    def event_ids(self, chunk: Chunk) -> tuple[I64, U32]:
        """The numbers of the rounds that meet the conditions, and the ids of their events."""
        event_ids, rounds = self.trace(chunk), chunk.wanted
        if not self._has_conditions:
            return np.arange(rounds.start, rounds.stop), event_ids
        if not len(places := self._tallier.select(event_ids, rounds)[0]):
            return places, event_ids[:0]
        offsets = round_ends(self.ends.view(np.uint8), event_ids, len(rounds))
        return rounds.start + places, pick_rounds(event_ids, offsets, places)

    def round_of_each(self, numbers: I64, event_ids: U32) -> I64:
        """For each event of the rounds with these numbers, the number of its round."""
        return np.repeat(numbers, np.diff(np.flatnonzero(self.ends.take(event_ids)), prepend=-1))

    def rounds(self, chunk: Chunk) -> Iterator[tuple[int, tuple[Event, ...]]]:
        """The number and events of each round that meets the conditions."""
        numbers, event_ids = self.event_ids(chunk)
        events = tuple(self._event_objects.take(event_ids).tolist())
        stops = (np.flatnonzero(self.ends.take(event_ids)) + 1).tolist()
        spans = map(slice, [0, *stops], stops)
        return zip(numbers.tolist(), map(events.__getitem__, spans), strict=True)

    def answer(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The counts of the rounds that meet the conditions, with their groups."""

        def count(chunk: Chunk) -> tuple[Counts, int]:
            return self._tallier.count(self.trace(chunk), chunk.wanted), len(chunk.wanted)

        return self._tallier.cell(workers.map(count, self.log.chunks(rounds), BATCH), progress)
