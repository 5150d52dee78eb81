"""Plays a recorded round again, to check it or to show where it goes wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

from twentyone.events import Event

from ..basics import TwentyOneError
from ..rules import SEAT_NAMES, AnyMove, Moment
from .draws import CarryOver, Draws
from .rounds import Round, describe, unfold
from .step import Step, Stepper


class IllegalRoundError(TwentyOneError):
    """Recorded events that the rules, the policies or the deck rule out."""


class RecordedRound:
    """Recorded events, read once from the start, as a source of draws and of a person's moves."""

    def __init__(
        self,
        stepper: Stepper,
        events: Sequence[Event],
        carried: CarryOver = None,
        *,
        strict: bool = False,
    ) -> None:
        """A `strict` check also holds each seat to its table of best moves, or to its function."""
        self._strict = strict
        self._stepper, self._events, self._supply = stepper, events, stepper.supply(carried)
        self._place = 0

    @property
    def _next(self) -> Event | None:
        return self._events[self._place] if self._place < len(self._events) else None

    def _illegal(self, expected: str) -> IllegalRoundError:
        found = describe(self._events[self._place :][:1])
        return IllegalRoundError(f"event {self._place + 1} is '{found}', but {expected}")

    def draw(self, seat: int, source: Any = None) -> int:
        if (interlude := self._supply.interlude()) is not None:
            return interlude
        if (draw := self._stepper.draw_shown_by(self._next, seat, source)) is None:
            whose = f"the {SEAT_NAMES[seat]}" if self._stepper.draw_of else "another move or"
            raise self._illegal(f"the rules and policies have {whose} draw there")
        if not self._supply.take(draw):
            raise self._illegal("that card has already left the deck")
        return draw

    def played_with(self, draws: Draws) -> Iterator[Moment]:
        """What the rules and policies make of these draws, with any open move as recorded."""
        stepper = self._stepper

        def choose(step: Step, _: Draws) -> AnyMove:
            if draws is self:
                move = stepper.recorded_choice(step, self._supply)
            else:
                move = stepper.seeded_choice(step, draws)
            if move is not None:
                return move
            shown = stepper.move_shown_by(step.state, self._next)
            allowed = stepper.policy_moves(step) if self._strict else [shown]
            return shown if shown in allowed else allowed[0]

        for step in unfold(stepper, stepper.first_step(), draws, choose):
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
        return Round(number, tuple(moments), self._stepper.scoring)
