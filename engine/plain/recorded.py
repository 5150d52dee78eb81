"""Plays a recorded round again, to check it or to show where it goes wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from twentyone.events import Dealt, Event, Held, Rolled, Seat

from ..basics.errors import TwentyOneError
from ..games.game import Move
from ..games.referee import Moment, Referee
from .draws import Draws
from .rounds import Chooser, Round, describe, unfold
from .step import first_step


class IllegalRoundError(TwentyOneError):
    """Recorded events that the rules, the policies or the deck rule out."""


def move_shown_by(event: Event | None) -> Move:
    """The move that a seat made, given the first event after its choice."""
    return Move.HOLD if isinstance(event, Held) else Move.DRAW


class RecordedRound:
    """Recorded events, read once from the start, as a source of draws and of a person's moves."""

    def __init__(self, referee: Referee, events: Sequence[Event], policies: Chooser) -> None:
        self._referee, self._events, self._policies = referee, events, policies
        self._place = 0
        self._drawn: Counter[int] = Counter()

    @property
    def _next(self) -> Event | None:
        return self._events[self._place] if self._place < len(self._events) else None

    def _illegal(self, expected: str) -> IllegalRoundError:
        found = describe(self._events[self._place :][:1])
        return IllegalRoundError(f"event {self._place + 1} is '{found}', but {expected}")

    def _choose(self, state: Any, seat: Seat) -> Move:
        return self._policies(state, seat) or move_shown_by(self._next)

    def draw(self, seat: Seat) -> int:
        event, source = self._next, self._referee.source
        if not isinstance(event, Rolled | Dealt) or event.seat != seat:
            raise self._illegal(f"the rules and policies have the {seat} draw there")
        draw = self._referee.draw_of[event]
        self._drawn[draw] += 1
        if source.depletes and self._drawn[draw] > source.weight:
            raise self._illegal("that card has already left the deck")
        return draw

    def played_with(self, draws: Draws) -> Iterator[Moment]:
        """What the rules and policies make of these draws and the person's recorded moves."""
        for step in unfold(self._referee, first_step(self._referee), draws, self._choose):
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
