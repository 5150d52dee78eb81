"""A log's rounds and events as Python objects.

The reducers check the first few hundred rounds, since they finish before numba would have loaded.
After that a kernel checks each chunk, and Python only looks events up.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from twentyone.engine import Round
from twentyone.engine.play import LazyMoments, plain_share
from twentyone.engine.query import Question
from twentyone.events import Event

from ..errors import LogError
from ..format.reader import Chunk
from .log_file import LogFile, Rounds

if TYPE_CHECKING:
    from .asking import Asker


class RoundReader:
    """Reads the rounds that meet a question's conditions.

    On an unfinished log, a `LogError` follows the last intact round.
    """

    def __init__(self, log: LogFile, question: Question) -> None:
        self._log, self._question = log, question

    @cached_property
    def _asker(self) -> "Asker":
        from .asking import Asker

        return Asker(self._log, self._question)

    def _parts(self, rounds: Rounds) -> Iterator[tuple[Chunk, bool]]:
        """Each chunk, or part of one, and whether it is for the reducers to check."""
        done = 0
        for chunk in self._log.chunks(rounds):
            left = plain_share(done)
            for part, is_plain in ((chunk.wanted[:left], True), (chunk.wanted[left:], False)):
                if part:
                    yield chunk._replace(wanted=part), is_plain
            done += len(chunk.wanted)
        self._log.require_complete()

    def _plainly(self, chunk: Chunk) -> Iterator[Round]:
        fields, rounds = self._question.fields, self._log.plain_rounds(chunk)
        by_round = {f: f.of_rounds(self._log.encoded(chunk)) for f in fields if f.of_rounds}
        for place, each in enumerate(rounds):
            ending = self._log.match.stepper.ending(each.moments[-1]) if fields else None
            values = {field: field.of(each.moments, ending) for field in fields}
            values |= {f: listed[numbers[place]] for f, (numbers, listed) in by_round.items()}
            if self._question.key_of(values) is not None:
                yield each

    def rounds(self, rounds: Rounds) -> Iterator[Round]:
        stepper = self._log.match.stepper
        for chunk, is_plain in self._parts(rounds):
            try:
                found = None if is_plain else self._asker.rounds(chunk)
            except LogError:  # the reducers give the rounds before the fault, and then name it
                found = None
            if found is None:
                yield from self._plainly(chunk)
            for number, events in found or ():
                yield Round(number, LazyMoments(stepper, events), stepper.scoring)

    def events(self, rounds: Rounds) -> Iterator[tuple[Sequence[Event], int]]:
        """Every event, in runs of whole rounds, each with its number of rounds."""
        for chunk, is_plain in self._parts(rounds):
            if is_plain:
                yield from ((each.events, 1) for each in self._log.plain_rounds(chunk))
            else:
                yield self._asker.events(chunk), len(chunk.wanted)
