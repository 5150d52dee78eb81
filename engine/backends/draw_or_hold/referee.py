"""The referee of a `Game`, which lets it enter the engine as a game with two moves."""

from collections.abc import Hashable, Iterable
from typing import Any

from twentyone.events import Busted, Dealt, Event, Held, Outcome, Rolled, Settled
from twentyone.events.codebook import Codebook

from ...errors import USER_FAULTS
from ...limits import MAX_TOTAL
from ...rules import (
    BUST,
    SEAT_NAMES,
    AnyGame,
    CardDeck,
    Command,
    Deal,
    Die,
    Hold,
    Moment,
    Move,
    Roll,
    RoundEnd,
    Source,
    ToMove,
    Turn,
    worth_of,
)
from ..graph import BaseReferee, checked_referee


def _whole(total: object) -> int:
    if type(total) is not int or abs(total) > MAX_TOTAL:
        raise TypeError(f"a total must be a whole number, not {total!r}")
    return total


def legal_moves(can_hold: object, can_draw: object) -> tuple[Move, ...]:
    """The moves of a seat that has at least one, in the order in which they are explored."""
    if can_hold and can_draw:
        return Move.HOLD, Move.DRAW
    return (Move.HOLD,) if can_hold else (Move.DRAW,)


def _command(event: Rolled | Dealt | Held) -> Command:
    """The command that this event records."""
    match event:
        case Rolled(seat, faces):
            return Roll(seat, faces)
        case Dealt(seat, card):
            return Deal(seat, card)
    return Hold(event.seat)


class Referee(BaseReferee):
    """Calls a `Game`'s reducers. After a move that settles the round, the state is a `RoundEnd`."""

    game: AnyGame

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.source = game.source
        if not isinstance(self.source, Die | CardDeck):
            raise TypeError("its source must be a Die or a CardDeck")
        if tuple(game.seats) not in (SEAT_NAMES, SEAT_NAMES[:1]):
            raise TypeError("its seats must be the player, or the player and the dealer")
        if not game.thresholds or not all(
            policy in game.thresholds for policy in game.default_policies.values()
        ):
            raise ValueError("it must have thresholds, and its default policies must be among them")
        if game.swept and not hasattr(game, game.swept):
            raise ValueError(f"its swept setting {game.swept!r} is not one of its fields")
        self.initial: Hashable = game.initial()
        self.draws: list[tuple[Rolled | Dealt, ...]] = [
            self.source.events(seat) for seat in game.seats
        ]
        """By seat, the event of each outcome."""
        self.holds = [Held(seat) for seat in game.seats]
        self.codebook = Codebook(event for events in self.draws for event in events)
        self._commands = [
            [(event, _command(event)) for event in (*draws, hold)]
            for draws, hold in zip(self.draws, self.holds, strict=True)
        ]
        self.draw_of: dict[Event, int] = {
            event: draw for events in self.draws for draw, event in enumerate(events)
        }

    def turn(self, state: Hashable) -> ToMove | RoundEnd:
        if type(state) is RoundEnd:
            return state
        try:
            turn = self.game.turn(state)
        except USER_FAULTS as error:
            raise self.fault(state, error) from error
        if not isinstance(turn, Turn) or turn.seat not in self.game.seats:
            raise self.fault(state, f"the round is not settled, but turn gave {turn!r}")
        if not (turn.can_draw or turn.can_hold):
            raise self.fault(state, "no move is legal")
        if turn.can_draw and turn.can_hold and turn.seat not in self.game.default_policies:
            raise self.fault(state, f"the {turn.seat} has a choice, but no default policy")
        return ToMove(SEAT_NAMES.index(turn.seat), legal_moves(turn.can_hold, turn.can_draw))

    def total(self, state: Hashable, seat: int) -> int:
        """A seat's running total."""
        try:
            return _whole(self.game.total(state, SEAT_NAMES[seat]))
        except USER_FAULTS as error:
            raise self.fault(state, error) from error

    def _moments(self, state: Hashable, seat: int, draw: int | None) -> list[Moment]:
        """What follows when the seat makes that draw, or holds if there is none."""
        game, (first, command) = self.game, self._commands[seat][-1 if draw is None else draw]
        moments, after = [], state
        try:
            events = list(game.decide(state, command))
            for event in events:
                after = game.evolve(after, event)
                whose = getattr(event, "seat", None)
                total = whose and _whole(game.total(after, whose))
                moments.append(Moment(event, after, total))
        except USER_FAULTS as error:
            raise self.fault(state, f"on {command}, {type(error).__name__}: {error}") from error
        if not (events and events[0] == first):
            raise self.fault(state, f"decide must answer {command} with {first} first")
        for place in range(1, len(events)):
            allowed = (Held, Busted, Settled) if place + 1 == len(events) else (Held, Busted)
            if type(events[place]) not in allowed or events[place] not in self.codebook.packed:
                raise self.fault(state, f"{events[place]!r} cannot come where it does in {events}")
        return moments

    def source_of(self, state: Hashable, seat: int, move: Move) -> Source | None:
        return self.source if move == Move.DRAW else None

    def play(
        self, state: Hashable, seat: int, move: Move, source: Any, draw: int
    ) -> tuple[list[Moment], Hashable]:
        moments = self._moments(state, seat, draw if move == Move.DRAW else None)
        last, after, _ = moments[-1]
        return moments, self.ending(last.outcome, after) if type(last) is Settled else after

    def follow(
        self, state: Hashable, seat: int, move: Move, draws: Iterable[int] | None = None
    ) -> tuple[Hashable, list[Hashable]]:
        """The move's label, with each outcome's total and later events, and the next states."""
        outcomes, afters = [], []
        for draw in (draws or range(len(self.draws[seat]))) if move == Move.DRAW else [0]:
            (first, *rest), after = self.play(state, seat, move, None, draw)
            outcomes.append((first.total, tuple([(event, total) for event, _, total in rest])))
            afters.append(after)
        return (move, tuple(outcomes)), afters

    def ending(self, outcome: Outcome, state: Hashable) -> RoundEnd:
        """The payoffs and results of a settled state."""
        try:
            results = [self.game.result(state, seat) for seat in self.game.seats]
            checked = tuple([r if r is None or r == BUST else _whole(r) for r in results])
            gain = worth_of(outcome)
            return RoundEnd((gain, -gain)[: len(results)], checked)
        except USER_FAULTS as error:
            raise self.fault(state, error) from error


def referee_of(game: Any) -> Referee:
    referee: Referee = checked_referee(Referee, game)
    return referee
