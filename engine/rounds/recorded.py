"""Plays a recorded round again, to check it or to show where it goes wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

from twentyone.events import Dealt, Event, Rolled

from ..basics import TwentyOneError
from ..rules import SEAT_NAMES, AnyMove, Moment
from .draws import CarryOver, Draws
from .rounds import Round, describe, unfold
from .step import Stepper


class IllegalRoundError(TwentyOneError):
    """Recorded events that the rules, the policies or the deck rule out."""


class RecordedRound:
    """Recorded events, read once from the start, as a source of draws and of a person's moves."""

    def __init__(
        self, stepper: Stepper, events: Sequence[Event], carried: CarryOver = None
    ) -> None:
        self._stepper, self._events, self._supply = stepper, events, stepper.supply(carried)
        self._place = 0

    @property
    def _next(self) -> Event | None:
        return self._events[self._place] if self._place < len(self._events) else None

    def _illegal(self, expected: str) -> IllegalRoundError:
        found = describe(self._events[self._place :][:1])
        return IllegalRoundError(f"event {self._place + 1} is '{found}', but {expected}")

    def _choose(self, state: Any, seat: int) -> AnyMove:
        return self._stepper.choice(state, seat) or self._stepper.move_shown_by(state, self._next)

    def draw(self, seat: int) -> int:
        if (interlude := self._supply.interlude()) is not None:
            return interlude
        if not isinstance(event := self._next, Rolled | Dealt) or event.seat != SEAT_NAMES[seat]:
            raise self._illegal(f"the rules and policies have the {SEAT_NAMES[seat]} draw there")
        if not self._supply.take(draw := self._stepper.draw_of[event]):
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
