"""A whole round, and the loop of steps that plays one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from twentyone.events import Dealt, Event, Held, Outcome, Rolled, Seat, Settled

from ..basics.on_demand import OnDemand
from ..games.game import Move
from ..games.referee import Moment, Referee
from .draws import Draws
from .step import Need, Step, first_step, next_step

Chooser = Callable[[Any, Seat], Move | None]
"""A seat's move in a state that leaves it a choice, or `None` if a person has to make it."""


@frozen(repr=False, slots=False, getstate_setstate=True)
class Round(OnDemand):
    """A settled round: its number, and each event with the state and total that it led to."""

    number: int
    moments: tuple[Moment, ...]

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(moment.event for moment in self.moments)

    @property
    def outcome(self) -> Outcome:
        settled = self.events[-1]
        assert isinstance(settled, Settled)
        return settled.outcome

    def __repr__(self) -> str:
        return f"Round({self.number}: {describe(self.events)})"


def round_of_events(number: int, events: tuple[Event, ...], replay: Callable[[], Any]) -> Round:
    """A round whose events are known to be legal. `replay` gives its moments, on first use."""
    made = object.__new__(Round)
    vars(made).update(number=number, events=events, _later={"moments": replay})
    return made


def describe(events: Sequence[Event]) -> str:
    """The events in one line of words."""

    def words(event: Event) -> str:
        match event:
            case Rolled(seat, faces):
                return f"{seat} rolls {'+'.join(map(str, faces))}"
            case Dealt(seat, card):
                return f"{seat} is dealt {card}"
            case Settled(outcome):
                return outcome.value
        return f"{event.seat} {'holds' if isinstance(event, Held) else 'busts'}"

    return ", ".join(map(words, events)) or "nothing"


def unfold(referee: Referee, step: Step, draws: Draws, choose: Chooser) -> Iterator[Step]:
    """This step and those after it, until the round ends or `choose` has no move to give."""
    while True:
        yield step
        if step.need == Need.NOTHING:
            return
        given = draws.draw(step.seat) if step.need == Need.DRAW else choose(step.state, step.seat)
        if given is None:
            return
        step = next_step(referee, step, given)


def whole_round(referee: Referee, number: int, draws: Draws, choose: Chooser) -> Round:
    """The round that these draws and moves make."""
    steps = unfold(referee, first_step(referee), draws, choose)
    return Round(number, tuple(moment for step in steps for moment in step.moments))
