"""A whole round, and the loop of steps that plays a new one or checks a recorded one."""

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

from ..errors import TwentyOneError
from ..rules import (
    PLAYER,
    SEAT_NAMES,
    AnyMove,
    Moment,
    Scoring,
    as_number,
    seat_words,
    token_words,
    worth_of,
)
from .draws import CarryOver, Draws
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
    _scoring: Scoring = field(eq=False, default=Scoring(SEAT_NAMES))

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
        """How the round ended for the first seat. A lone seat playing for a score has `None`."""
        last = self.events[-1]
        assert isinstance(last, Settled | Ended)
        return last.outcome if isinstance(last, Settled) else self._scoring.outcome(last.payoffs)

    @property
    def result(self) -> float:
        """What the round gained the player, in stakes."""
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
    """The round that the policies play with these draws. No seat may be a person's."""
    steps = unfold(stepper, stepper.first_step(), draws)
    return Round(
        number, tuple(moment for step in steps for moment in step.moments), stepper.scoring
    )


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
        """The moments that the policies play with these draws. Open moves are as recorded."""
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
