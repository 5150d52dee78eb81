"""Reads a log's rounds in bulk: as counts, as columns, or as Python objects."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from twentyone.engine import Cell, Round
from twentyone.engine.arrays import I64, U32
from twentyone.engine.play import (
    EncodedRounds,
    Job,
    Kernels,
    LazyMoments,
    Match,
    Scan,
    kernels_for,
    plain_share,
)
from twentyone.engine.query import NO_QUESTION, Question
from twentyone.engine.rules import RoundEnd
from twentyone.engine.stats import Paired
from twentyone.engine.workers import ONE_THREAD, Progress, Workers
from twentyone.events import Event
from twentyone.events.codebook import ROUND_ENDS, skip_rounds

from ..errors import LogError
from ..format.header import ends_on_payoffs
from ..format.reader import Chunk
from .log_file import LogFile, Rounds

if TYPE_CHECKING:
    from twentyone.engine.tally import Column, Tallier

Value = TypeVar("Value")
ScanMethod = Callable[[EncodedRounds], Value | None]


class Scanner:
    """Reads the rounds that meet a question's conditions, through whichever kernels suit the log.

    Nothing is compiled or imported until it is needed, so a short read never waits for numba.
    """

    def __init__(
        self, log: LogFile, kernels: Kernels | None = None, question: Question = NO_QUESTION
    ) -> None:
        self.log, self._given_kernels, self._question = log, kernels, question
        self._events_by_id: Any = ()

    @cached_property
    def kernels(self) -> Kernels:
        log = self.log
        return self._given_kernels or kernels_for(log.match, len(log.estimated_numbers), Job.READ)

    @cached_property
    def scan(self) -> Scan:
        with self.log.checking_tables():
            return self.kernels.scan()

    @cached_property
    def _tallier(self) -> "Tallier":
        from twentyone.engine.tally import Tallier

        return Tallier(self.log.match, self._question, self.scan)

    # One chunk.

    def checked(self, chunk: Chunk, encoded: EncodedRounds, method: ScanMethod[Value]) -> Value:
        """The result of a scan's method. If it refuses the rounds, the reducers name the fault."""
        if (found := method(encoded)) is not None:
            return found
        if not self.kernels.is_compiled:
            deque(self.log.plain_rounds(chunk), 0)

        def is_refused(rounds: int) -> bool:
            content = encoded.content[: skip_rounds(encoded.content, rounds)]
            first_few = EncodedRounds(content, encoded.rounds[:rounds], encoded.carried)
            return self.scan.count(first_few) is None

        sound = bisect_left(range(1, len(encoded.rounds)), True, key=is_refused)
        for one in islice(self.log.one_by_one(encoded, sound), 1):
            self.log.checked_round(one)
        raise chunk.fault(f"the events do not make up the {len(chunk.wanted):,} rounds declared")

    def trace(self, chunk: Chunk) -> U32:
        """The id of each event in the chunk."""
        return self.checked(chunk, self.log.encoded(chunk), self.scan.trace)

    def _with_lazy_trace(self, chunk: Chunk) -> tuple[EncodedRounds, Callable[[], U32]]:
        """The chunk's rounds, and a function that traces them. Many questions need no trace."""
        encoded = self.log.encoded(chunk)
        return encoded, cache(lambda: self.checked(chunk, encoded, self.scan.trace))

    def columns(self, chunk: Chunk) -> tuple[I64, list["Column"]]:
        """The numbers of the rounds that meet the conditions, and their values of each `by`."""
        places, columns = self._tallier.select(*self._with_lazy_trace(chunk))
        return chunk.wanted.start + places, columns

    def event_ids(self, chunk: Chunk) -> tuple[I64, U32, I64]:
        """The rounds that meet the conditions: their numbers, event ids, and where each ends."""
        import numpy as np

        from twentyone.engine.tally import pick_rounds, round_ends

        def ends_in(ids: U32, count: int) -> I64:
            return round_ends(self.scan.ends.view(np.uint8), ids, count)

        (encoded, trace), rounds = self._with_lazy_trace(chunk), chunk.wanted
        if not self._question.where:
            places, ids = np.arange(len(rounds)), trace()
        elif not len(places := self._tallier.select(encoded, trace)[0]):
            ids = np.empty(0, np.uint32)
        elif not self.scan.automaton:
            ids = pick_rounds(trace(), ends_in(trace(), len(rounds)), places)
        else:  # An automaton reads each round on its own, so only the wanted ones are traced.
            data = np.frombuffer(encoded.content, np.uint8)
            is_end = (np.arange(256) < ROUND_ENDS).view(np.uint8)
            picked = pick_rounds(data, round_ends(is_end, data, len(rounds)), places)
            wanted = EncodedRounds(picked.astype(np.uint8).tobytes(), rounds[: len(places)])
            ids = self.checked(chunk, wanted, self.scan.trace)
        return rounds.start + places, ids, ends_in(ids, len(places))

    # Counts over many chunks.

    def map(
        self,
        job: Callable[[Chunk], Value],
        rounds: Rounds,
        workers: Workers,
        progress: Progress | None,
    ) -> Iterator[Value]:
        """The result of `job` for each chunk, in order."""

        def with_size(chunk: Chunk) -> tuple[Value, int]:
            return job(chunk), len(chunk.wanted)

        threads = workers if self.kernels.is_compiled else ONE_THREAD
        for value, done in self.log.map(with_size, rounds, threads):
            yield value
            if progress:
                progress(done)

    def count(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Any:
        """The scan's counts over these rounds, or `None` if there are no rounds."""
        method, total = self.scan.count, None

        def count(chunk: Chunk) -> Any:
            return self.checked(chunk, self.log.encoded(chunk), method)

        for counts in self.map(count, rounds, workers, progress):
            total = counts if total is None else total + counts
        return total

    def fold(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The cell of the rounds that meet the conditions, with any groups and bets."""
        if not self._question and ends_on_payoffs(self.log.header):
            counts = self.log.count_payoffs(rounds, workers, progress)
            return self.log.match.cell(((RoundEnd(each, ()), n) for each, n in counts.items()), {})
        if not self._question:
            return self.scan.cell(self.count(rounds, workers, progress))

        def count(chunk: Chunk) -> tuple[Any, int]:
            return self._tallier.count(*self._with_lazy_trace(chunk)), len(chunk.wanted)

        return self._tallier.cell(self.map(count, rounds, workers, None), progress)

    def rejudge(
        self, lineup: list[list[Match]], rounds: Rounds, workers: Workers, progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        """The cells of these matches, played on the log's draws with its player's moves."""
        scan, comparison = self.scan, self.kernels.comparison(lineup, recorded=True)
        assert comparison

        def walk(chunk: Chunk) -> object:
            return comparison.rejudge(scan, self.trace(chunk), len(chunk.wanted))

        return comparison.results(workers.map(walk, self.log.chunks(rounds)), progress)

    # Python objects. The reducers check the first few hundred rounds, since they finish before
    # numba would have loaded. After that a kernel checks each chunk, and Python looks events up.

    def _parts(self, rounds: Rounds) -> Iterator[tuple[Chunk, bool]]:
        """Each chunk, or part of one, and whether the reducers are to check it."""
        done = 0
        for chunk in self.log.chunks(rounds):
            left = plain_share(done)
            for part, is_plain in ((chunk.wanted[:left], True), (chunk.wanted[left:], False)):
                if part:
                    yield chunk._replace(wanted=part), is_plain
            done += len(chunk.wanted)
        self.log.require_complete()

    def _events_of(self, event_ids: U32) -> list[Event]:
        """The events that have these ids. Equal events are one shared object."""
        import numpy as np

        if len(self._events_by_id) < self.scan.id_count:
            parsed = self.scan.parsed_events
            self._events_by_id = np.empty(self.scan.id_count, np.object_)
            self._events_by_id[list(parsed)] = [each.event for each in parsed.values()]
        return self._events_by_id.take(event_ids).tolist()  # type: ignore[no-any-return]

    def _plain_rounds(self, chunk: Chunk) -> Iterator[Round]:
        fields, rounds = self._question.fields, self.log.plain_rounds(chunk)
        by_round = {f: f.of_rounds(self.log.encoded(chunk)) for f in fields if f.of_rounds}
        for place, each in enumerate(rounds):
            ending = self.log.match.stepper.ending(each.moments[-1]) if fields else None
            values = {field: field.of(each.moments, ending) for field in fields}
            values |= {f: listed[numbers[place]] for f, (numbers, listed) in by_round.items()}
            if self._question.key_of(values) is not None:
                yield each

    def rounds(self, rounds: Rounds) -> Iterator[Round]:
        """Each round that meets the conditions. An unfinished log then raises `LogError`."""
        stepper = self.log.match.stepper
        for chunk, is_plain in self._parts(rounds):
            try:
                traced = None if is_plain else self.event_ids(chunk)
            except LogError:  # The reducers give the rounds before the fault, and then name it.
                traced = None
            if traced is None:
                yield from self._plain_rounds(chunk)
                continue
            numbers, event_ids, ends = traced
            events, start = tuple(self._events_of(event_ids)), 0
            for number, end in zip(numbers.tolist(), ends.tolist(), strict=True):
                yield Round(number, LazyMoments(stepper, events[start:end]), stepper.scoring)
                start = end

    def events(self, rounds: Rounds) -> Iterator[tuple[Sequence[Event], int]]:
        """Every event, in runs of whole rounds. Each run comes with its number of rounds."""
        for chunk, is_plain in self._parts(rounds):
            if is_plain:
                yield from ((each.events, 1) for each in self.log.plain_rounds(chunk))
            else:
                yield self._events_of(self.trace(chunk)), len(chunk.wanted)
