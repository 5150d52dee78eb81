"""The one place that calls a game's reducers, and holds them to their contract."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from twentyone.events import Busted, Dealt, Event, Held, Outcome, Rolled, Seat, Settled
from twentyone.events.codebook import Codebook

from .errors import GameError, TwentyOneError
from .games.game import BUST, AnyGame, Command, Deal, Hold, Result, Roll, Turn
from .games.sources import CardDeck, Die

MAX_TOTAL = 2**31 - 1


class Moment(NamedTuple):
    """An event, the state after it, and the total of its seat then (`None` for `Settled`)."""

    event: Event
    state: Any
    total: int | None


class Ending(NamedTuple):
    """All that statistics keep of a settled round."""

    outcome: Outcome
    player: Result
    dealer: Result


def _is_total(value: object) -> bool:
    return type(value) is int and abs(value) <= MAX_TOTAL


class Referee:
    """Plays single moves of one game. Whatever goes wrong in there becomes a `GameError`."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.source = game.source
        if not isinstance(self.source, Die | CardDeck):
            raise TypeError("its source must be a Die or a CardDeck")
        if tuple(game.seats) not in (tuple(Seat), (Seat.PLAYER,)):
            raise TypeError("its seats must be the player, or the player and the dealer")
        if not all(policy in game.thresholds for policy in game.default_policies.values()):
            raise ValueError("its default policies must be among its thresholds")
        self.initial: Hashable = game.initial()
        self.draws: dict[Seat, tuple[Rolled | Dealt, ...]] = {
            seat: self.source.events(seat) for seat in game.seats
        }
        self.codebook = Codebook(event for seat in game.seats for event in self.draws[seat])
        self.outcome_of: dict[Event, int] = {
            event: outcome for events in self.draws.values() for outcome, event in enumerate(events)
        }

    def fault(self, state: object, cause: object) -> GameError:
        """The error for something that the game did wrong in this state."""
        if isinstance(cause, Exception):
            cause = f"{type(cause).__name__}: {cause}"
        return GameError(f"{self.game.name} fails in the state {state!r}: {cause}")

    def turn(self, state: Hashable) -> Turn:
        """Who moves in a state that is not settled."""
        try:
            turn = self.game.turn(state)
        except Exception as error:
            raise self.fault(state, error) from error
        if not isinstance(turn, Turn) or turn.seat not in self.draws:
            raise self.fault(state, f"the round is not settled, but turn gave {turn!r}")
        if not (turn.can_draw or turn.can_hold):
            raise self.fault(state, "no move is legal")
        if turn.can_draw and turn.can_hold and turn.seat not in self.game.default_policies:
            raise self.fault(state, f"the {turn.seat} has a choice, but no default policy")
        return turn

    def total(self, state: Hashable, seat: Seat) -> int:
        """A seat's running total."""
        try:
            total = self.game.total(state, seat)
        except Exception as error:
            raise self.fault(state, error) from error
        if not _is_total(total):
            raise self.fault(state, f"a total must be a whole number, not {total!r}")
        return total

    def move(self, state: Hashable, seat: Seat, outcome: int | None) -> list[Moment]:
        """What follows when the seat draws that outcome, or holds if there is none."""
        first, command = self._command(seat, outcome)
        try:
            events = list(self.game.decide(state, command))
            states = list(accumulate(events, self.game.evolve, initial=state))[1:]
        except Exception as error:
            raise self.fault(state, f"on {command}, {type(error).__name__}: {error}") from error
        if not events or events[0] != first:
            raise self.fault(state, f"decide must answer {command} with {first} first")
        for place, event in enumerate(events[1:], 2):
            allowed = (Held, Busted, Settled) if place == len(events) else (Held, Busted)
            if not isinstance(event, allowed) or event not in self.codebook.packed:
                raise self.fault(state, f"{event!r} cannot come at place {place} of {events}")
        return [
            Moment(event, new, None if isinstance(event, Settled) else self.total(new, event.seat))
            for event, new in zip(events, states, strict=True)
        ]

    def _command(self, seat: Seat, outcome: int | None) -> tuple[Event, Command]:
        if outcome is None:
            return Held(seat), Hold(seat)
        event = self.draws[seat][outcome]
        return event, Roll(seat, event.faces) if isinstance(event, Rolled) else Deal(
            seat, event.card
        )

    def ending(self, moment: Moment) -> Ending | None:
        """How the round ended, if it did so in this moment."""
        if not isinstance(moment.event, Settled):
            return None
        state = moment.state
        try:
            results = [self.game.result(state, s) if s in self.draws else None for s in Seat]
        except Exception as error:
            raise self.fault(state, error) from error
        if not all(result is None or result == BUST or _is_total(result) for result in results):
            raise self.fault(state, f"a result must be a total, BUST or None, not {results!r}")
        return Ending(Outcome(moment.event.outcome), *results)


_cached_referee = lru_cache(maxsize=64)(Referee)


def referee_of(game: AnyGame) -> Referee:
    """The game's referee."""
    try:
        return _cached_referee(game)
    except TwentyOneError:
        raise
    except Exception as error:
        raise GameError(f"{game!r} is not a usable game: {error}") from error
