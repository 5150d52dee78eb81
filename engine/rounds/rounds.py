"""A whole round, and the loop of steps that plays one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from attrs import field, frozen

from twentyone.events import (
    Busted,
    Dealt,
    Doubled,
    Ended,
    Event,
    Held,
    Insured,
    Moved,
    Outcome,
    Paid,
    Rolled,
    Settled,
    Shuffled,
    Split,
    Surrendered,
)
from twentyone.events.money import in_stakes
from twentyone.events.move_codebook import payoffs_text

from ..rules import PLAYER, AnyMove, Moment, Scoring, as_number, seat_words, token_words, worth_of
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
Chooser = Callable[[Step, Draws], AnyMove | None]


class LazyMoments:
    """The moments of events that a kernel has checked. The reducers run only if they are read."""

    _moments: tuple[Moment, ...] = ()

    def __init__(self, stepper: Stepper, events: tuple[Event, ...]) -> None:
        self._stepper, self.events = stepper, events

    def __iter__(self) -> Iterator[Moment]:
        self._moments = self._moments or self._stepper.moments_of(self.events)
        return iter(self._moments)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the moments themselves, since a stepper cannot be pickled."""
        return tuple, (tuple(self),)


@frozen(repr=False)
class Round:
    """A settled round: its number, and each event with the state and total that it led to."""

    __match_args__ = ("number", "moments")
    number: int
    _moments: Iterable[Moment] = field(eq=tuple)
    _scoring: Scoring = field(eq=False)

    @property
    def moments(self) -> tuple[Moment, ...]:
        return tuple(self._moments)

    @property
    def events(self) -> tuple[Event, ...]:
        if isinstance(self._moments, LazyMoments):
            return self._moments.events
        return tuple(moment.event for moment in self._moments)

    @property
    def outcome(self) -> Outcome | None:
        """How it ended for the first seat. A lone seat that plays for a score has no outcome."""
        last = self.events[-1]
        assert isinstance(last, Settled | Ended)
        return last.outcome if isinstance(last, Settled) else self._scoring.outcome(last.payoffs)

    @property
    def result(self) -> float:
        """What it gained the player, in stakes."""
        if isinstance(last := self.events[-1], Ended):
            return as_number(last.payoffs[PLAYER])
        paid = [event.tenths for event in self.events if isinstance(event, Paid)]
        return in_stakes(sum(paid)) if paid else worth_of(self.outcome or Outcome.TIE)

    def __repr__(self) -> str:
        return f"Round({self.number}: {describe(self.events)})"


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
            case Moved(seat, move, drawn):
                came_up = "" if drawn is None else f" ({token_words(drawn)})"
                return f"{seat_words(seat)}: {token_words(move)}{came_up}"
            case Ended(payoffs):
                return f"the payoffs are {payoffs_text(payoffs)}"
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
    choose = choose or stepper.seeded_choice
    while True:
        yield step
        if step.need is Need.NOTHING:
            return
        given = (
            draws.draw(step.seat, step.source) if step.need is Need.DRAW else choose(step, draws)
        )
        if given is None:
            return
        step = stepper.next_step(step, given)


def whole_round(stepper: Stepper, number: int, draws: Draws) -> Round:
    """The round that computers make of these draws."""
    steps = unfold(stepper, stepper.first_step(), draws)
    return Round(
        number, tuple(moment for step in steps for moment in step.moments), stepper.scoring
    )
