"""A whole round, and the loop of steps that plays one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from twentyone.events import (
    Busted,
    Dealt,
    Doubled,
    Event,
    Held,
    Insured,
    Outcome,
    Paid,
    Rolled,
    Settled,
    Shuffled,
    Split,
    Surrendered,
)
from twentyone.events.money import in_stakes

from ..basics import OnDemand
from ..rules import AnyMove, Moment, worth_of
from .draws import Draws
from .step import Need, Step, Stepper

VERBS = {
    Held: "holds",
    Busted: "busts",
    Doubled: "doubles",
    Split: "splits",
    Surrendered: "surrenders",
    Insured: "takes insurance",
}
Chooser = Callable[[Any, int], AnyMove | None]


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

    @property
    def result(self) -> float:
        """What it gained the player, in stakes."""
        paid = [event.tenths for event in self.events if isinstance(event, Paid)]
        return in_stakes(sum(paid)) if paid else worth_of(self.outcome)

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
            case Shuffled():
                return "the shoe is shuffled"
            case Paid(_, insurance):
                return f"the {'insurance' if insurance else 'hand'} pays {event.amount:+}"
        return f"{event.seat} {VERBS[type(event)]}"

    return ", ".join(map(words, events)) or "nothing"


def unfold(
    stepper: Stepper, step: Step, draws: Draws, choose: Chooser | None = None
) -> Iterator[Step]:
    """This step and those after it, until the round ends or a choice is left to a person."""
    choose = choose or stepper.choice
    while True:
        yield step
        if step.need == Need.NOTHING:
            return
        given = draws.draw(step.seat) if step.need == Need.DRAW else choose(step.state, step.seat)
        if given is None:
            return
        step = stepper.next_step(step, given)


def whole_round(stepper: Stepper, number: int, draws: Draws) -> Round:
    """The round that computers make of these draws."""
    steps = unfold(stepper, stepper.first_step(), draws)
    return Round(number, tuple(moment for step in steps for moment in step.moments))
