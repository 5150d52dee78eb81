"""Plays a recorded round again, to check it or to show where it goes wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from twentyone.events import Dealt, Event, Rolled, Seat

from ..basics import TwentyOneError
from ..rules import AnyMove, Moment, Source
from .draws import Draws
from .rounds import Round, describe, unfold
from .step import Stepper


class IllegalRoundError(TwentyOneError):
    """Recorded events that the rules, the policies or the deck rule out."""


class Supply:
    """What is left to draw in one round, of a source that starts each round afresh."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._drawn: Counter[int] = Counter()

    def interlude(self) -> int | None:
        """What has to happen in place of the next draw, such as a shuffle."""
        return None

    def take(self, draw: int) -> bool:
        """Whether that outcome is still there."""
        self._drawn[draw] += 1
        return not self._source.depletes or self._drawn[draw] <= self._source.weight


class RecordedRound:
    """Recorded events, read once from the start, as a source of draws and of a person's moves."""

    def __init__(
        self,
        stepper: Stepper,
        events: Sequence[Event],
        draw_of: Mapping[Event, int],
        supply: Supply,
    ) -> None:
        self._stepper, self._events, self._draw_of, self._supply = stepper, events, draw_of, supply
        self._place = 0

    @property
    def _next(self) -> Event | None:
        return self._events[self._place] if self._place < len(self._events) else None

    def _illegal(self, expected: str) -> IllegalRoundError:
        found = describe(self._events[self._place :][:1])
        return IllegalRoundError(f"event {self._place + 1} is '{found}', but {expected}")

    def _choose(self, state: Any, seat: Seat) -> AnyMove:
        return self._stepper.choice(state, seat) or self._stepper.move_shown_by(state, self._next)

    def draw(self, seat: Seat) -> int:
        if (interlude := self._supply.interlude()) is not None:
            return interlude
        if not isinstance(event := self._next, Rolled | Dealt) or event.seat != seat:
            raise self._illegal(f"the rules and policies have the {seat} draw there")
        if not self._supply.take(draw := self._draw_of[event]):
            raise self._illegal("that card has already left the deck")
        return draw

    def played_with(self, draws: Draws) -> Iterator[Moment]:
        """What the rules and policies make of these draws and the person's recorded moves."""
        for step in unfold(self._stepper, self._stepper.first_step(), draws, self._choose):
            for moment in step.moments:
                yield moment
                self._place += 1

    def checked(self, number: int) -> Round:
        """The round, if its events are legal. It takes the draws as given: no seed is used."""
        moments = []
        for moment in self.played_with(self):
            if moment.event != self._next:
                raise self._illegal(f"the rules and policies give '{describe([moment.event])}'")
            moments.append(moment)
        return Round(number, tuple(moments))
