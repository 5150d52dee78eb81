"""The plain path: one round, one step at a time, through the reducers.

It serves play, replay and the audit's explanations, and it is the reference for the kernels.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import frozen

from twentyone.events import Dealt, Event, Held, Outcome, Rolled, Seat, Settled

from ..basics.errors import TwentyOneError
from ..basics.limits import MAX_ROUND, whole
from ..games.game import AnyGame, Move
from ..games.policies import Dealer, Player, Policy
from ..games.referee import Moment
from ..runs.match import Match
from .draws import SeedDraws, choose_seed


@frozen(repr=False)
class Round:
    """A settled round: its number, and each event with the state and total that it led to."""

    number: int
    moments: tuple[Moment, ...]

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(moment.event for moment in self.moments)

    @property
    def outcome(self) -> Outcome:
        settled = self.moments[-1].event
        assert isinstance(settled, Settled)
        return settled.outcome

    def __repr__(self) -> str:
        return f"Round({self.number}: {describe(self.events)})"


class IllegalRoundError(TwentyOneError):
    """Recorded events that the rules, the policies or the deck rule out."""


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


def unfold(
    match: Match, draw: Callable[[Seat], int], ask: Callable[[Any], Move] | None = None
) -> Iterator[Moment]:
    """A round's moments, with outcomes from `draw` and a human's choices from `ask`."""
    referee = match.referee
    state = referee.initial
    while True:
        turn = referee.turn(state)
        holds = turn.can_hold
        if turn.can_draw and turn.can_hold:
            holds = (match.choice(state, turn.seat) or (ask and ask(state))) == Move.HOLD
        moments = referee.move(state, turn.seat, None if holds else draw(turn.seat))
        yield from moments
        if isinstance(moments[-1].event, Settled):
            return
        state = moments[-1].state


def round_from_seed(match: Match, seed: int, number: int) -> Round:
    """The round of that number, from the seed alone."""
    return Round(number, tuple(unfold(match, SeedDraws(match.referee.source, seed, number).draw)))


def play_round(
    game: AnyGame,
    number: int = 1,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seed: int | None = None,
) -> Round:
    """One round between computers, exactly as a simulation with this seed plays it."""
    number = whole("the round", number, 1, MAX_ROUND)
    return round_from_seed(Match.of(game, player, dealer), choose_seed(seed), number)


def round_from_events(match: Match, number: int, events: Sequence[Event]) -> Round:
    """The round that these recorded events make. It takes the draws as given: no seed is used."""
    referee = match.referee
    moments: list[Moment] = []
    drawn: Counter[int] = Counter()

    def recorded() -> Event | None:
        return events[len(moments)] if len(moments) < len(events) else None

    def illegal(expected: str) -> IllegalRoundError:
        found = describe(events[len(moments) :][:1])
        return IllegalRoundError(f"event {len(moments) + 1} is '{found}', but {expected}")

    def draw(seat: Seat) -> int:
        event = recorded()
        if not isinstance(event, Rolled | Dealt) or event.seat != seat:
            raise illegal(f"the rules and policies have the {seat} draw there")
        outcome = referee.draw_of[event]
        drawn[outcome] += 1
        if referee.source.depletes and drawn[outcome] > referee.source.weight:
            raise illegal("that card has already left the deck")
        return outcome

    def ask(_: object) -> Move:
        return Move.HOLD if isinstance(recorded(), Held) else Move.DRAW

    for moment in unfold(match, draw, ask):
        if moment.event != recorded():
            raise illegal(f"the rules and policies give '{describe([moment.event])}'")
        moments.append(moment)
    return Round(number, tuple(moments))
