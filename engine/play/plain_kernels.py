"""Does the kernels' work through the reducers, for a match that has no kernels."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from twentyone.events import Event
from twentyone.events.codebook import UnknownCodeError, split_rounds

from ..arrays import U32
from ..numbering import Numbering
from ..rules import ParsedEvent, RoundEnd
from ..workers import ONE_THREAD, Workers
from .codec import EncodedRounds
from .kernels import EachRound, Job, Kernels, Simulator
from .match import Match
from .rounds import IllegalRoundError, RecordedRound
from .scan import Scan
from .seeded import needs_kernels, rounds_from_seed


class PlainScan(Scan):
    is_growing = True

    def __init__(self, match: Match) -> None:
        self._ids = Numbering[ParsedEvent]()
        self._parsed: dict[int, ParsedEvent] = {}
        super().__init__(match, self._parsed)

    def _event_ids(self, encoded: EncodedRounds) -> list[int] | None:
        stepper, codec, carried = self._match.stepper, self._match.codec, encoded.carried
        rounds, ids = [*split_rounds(encoded.content)], []
        if len(rounds) != len(encoded.rounds) or sum(map(len, rounds)) != len(encoded.content):
            return None
        for number, data in zip(encoded.rounds, rounds, strict=True):
            try:
                played = RecordedRound(stepper, codec.decode(data), carried).checked(number)
            except (IllegalRoundError, UnknownCodeError):
                return None
            *moments, last = played.moments
            ids += [self._ids[ParsedEvent(event, total, None)] for event, _, total in moments]
            ids.append(self._ids[ParsedEvent(last.event, None, stepper.ending(last))])
            carried = codec.carried_after_round(played, carried)
        self._parsed.update(enumerate(self._ids.in_order[len(self._parsed) :], len(self._parsed)))
        return ids

    def count(self, encoded: EncodedRounds) -> Counter[int] | None:
        return None if (ids := self._event_ids(encoded)) is None else Counter(ids)

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        import numpy as np

        if (ids := self._event_ids(encoded)) is None:
            return None
        if len(self._ids) > self.id_count or not self.ends.any():
            self._index_events(self._parsed)
        return np.array(ids, np.uint32)


PlayRounds = Callable[[Match, int, range], Iterable[tuple[Sequence[Event], RoundEnd]]]
"""Gives the events and the ending of each of these rounds from a seed."""


def _step_by_step(
    match: Match, seed: int, rounds: range
) -> Iterator[tuple[Sequence[Event], RoundEnd]]:
    for played in rounds_from_seed(match, seed, rounds):
        yield played.events, match.stepper.ending(played.moments[-1])


def _write(
    play: PlayRounds, match: Match, seed: int, rounds: range
) -> tuple[Counter[RoundEnd], bytearray]:
    endings, content = Counter[RoundEnd](), bytearray()
    for events, ending in play(match, seed, rounds):
        endings[ending] += 1
        content += match.codec.codebook.encode(events)
    return endings, content


def _count(play: PlayRounds, match: Match, seed: int, rounds: range) -> Counter[RoundEnd]:
    return Counter(ending for _, ending in play(match, seed, rounds))


def each_round(endings: Iterable[RoundEnd]) -> EachRound:
    import numpy as np

    numbers = Numbering[RoundEnd]()
    return EachRound(np.fromiter(map(numbers.__getitem__, endings), np.intp), numbers.in_order)


def _each_round(play: PlayRounds, match: Match, seed: int, rounds: range) -> EachRound:
    return each_round(ending for _, ending in play(match, seed, rounds))


class PlainKernels(Kernels):
    is_compiled = False
    play_rounds: ClassVar[PlayRounds] = _step_by_step

    def __init__(self, match: Match, reason: str = "") -> None:
        """Any `reason` says why the match has no kernels, and is given as a warning."""
        self._match = match
        if reason:
            message = f"{match.game.name} runs through its reducers, which is slow, since {reason}"
            warnings.warn(message, stacklevel=2)

    def sharing(self, workers: Workers) -> Workers:
        return workers.for_python()

    def simulator(self, *, writes: bool = True) -> Simulator:
        given = type(self).play_rounds, self._match
        count, write = partial(_count, *given), partial(_write, *given)
        return Simulator(count, write, Counter.items, partial(_each_round, *given))

    def scan(self) -> Scan:
        return PlainScan(self._match)


class ForSmallJob(PlainKernels):
    """A job that is not worth compiling is not worth starting processes either."""

    def sharing(self, workers: Workers) -> Workers:
        return workers if workers.is_remote else ONE_THREAD


def kernels_for(match: Match, rounds: int, job: Job) -> Kernels:
    """Whichever kernels get this job done soonest."""
    if needs_kernels(match, rounds, job):
        return match.kernels.for_job(rounds)
    return ForSmallJob(match)
