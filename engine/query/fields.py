"""A field is one fact about a round, folded from its events by our reducer or by a user's."""

import inspect
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from attrs import evolve, frozen

from twentyone.events import Dealt, Ended, Event, Moved, Outcome, Rolled, Settled
from twentyone.events.move_codebook import top_seat

from ..errors import USER_FAULTS, GameError, UsageError
from ..inputs import is_hashable
from ..limits import MAX_PLAYERS, MAX_TOTAL
from ..rules import BUST, PLAYER, SEAT_NAMES, BaseGame, Moment, RoundEnd, Scoring, as_number

Reducer = Callable[[Any, Event], Any]
HASHABLE = "Its values must be hashable: use numbers, text and tuples, but no list, set or dict"


@frozen(eq=False)
class Field:
    """Starts each round on `initial`, and ends it on the value that `step` has led to."""

    name: str
    initial: Hashable
    sees: Callable[[Event, int | None, RoundEnd | None], Hashable]
    """Picks what `step` needs from an event, its seat's total and any ending."""
    step: Callable[[Any, Any], Hashable]
    """The next value, given what `sees` made of an event."""
    kind: type = object
    """The type of its final values, other than `None`. `object` if they could be anything."""
    of_rounds: Callable[[Any], tuple[Any, list[Any]]] | None = None
    """If the field depends on earlier rounds, this gives an index for each, and the values."""
    read: Callable[[str], Hashable] | None = None
    """For a field of words: the value that some typed text stands for, or `None`."""
    takes: str = ""
    """The words that this field accepts, as an error message lists them."""

    def of(self, moments: Iterable[Moment], ending: RoundEnd | None) -> Hashable:
        """Its value for one round, in plain Python."""
        value = self.initial
        for event, _, total in moments:
            seen = self.sees(event, total, ending if isinstance(event, Settled | Ended) else None)
            value = self.step(value, seen)
        return value


def latest(value: Hashable, seen: Hashable) -> Hashable:
    return value if seen is None else seen


def _earliest(value: Hashable, seen: Hashable) -> Hashable:
    return seen if value is None else value


OUTCOME_WORDS = {outcome.value: outcome.value for outcome in Outcome} | {
    **dict.fromkeys(("wins", "won"), "win"),
    **dict.fromkeys(("ties", "push"), "tie"),
    **dict.fromkeys(("losses", "lose", "lost"), "loss"),
}


def outcome_field(scoring: Scoring) -> Field:
    def sees(_: Event, __: int | None, ending: RoundEnd | None) -> str | None:
        outcome = ending and scoring.outcome(ending.payoffs)
        return outcome.value if outcome else None

    return Field(
        "outcome", None, sees, latest, str, read=OUTCOME_WORDS.get, takes="win, tie or loss"
    )


def _seat_fields(number: int) -> list[Field]:
    seat = SEAT_NAMES[number]

    def is_draw(event: Event, *_: object) -> bool:
        return isinstance(event, Rolled | Dealt) and event.seat == seat

    def is_bust(_: Event, __: int | None, ending: RoundEnd | None) -> bool:
        return ending is not None and ending.results[number] == BUST

    def drawn_total(event: Event, total: int | None, _: RoundEnd | None) -> int | None:
        return total if is_draw(event) else None

    def new_total(event: Event, total: int | None, ending: RoundEnd | None) -> tuple[object, ...]:
        """The seat's total, if this sets it. A seat that busted keeps the total that it had."""
        if ending:
            return () if is_bust(event, total, ending) else (ending.results[number],)
        return (total,) if getattr(event, "seat", None) == seat else ()

    return [
        Field(f"{seat}_total", None, new_total, lambda old, new: new[0] if new else old, int),
        Field(f"{seat}_draws", 0, is_draw, lambda count, drew: count + drew, int),
        Field(f"{seat}_bust", False, is_bust, lambda _, bust: bust, bool),
        Field(f"{seat}_first", None, drawn_total, _earliest, int),
    ]


def _is_any_draw(event: Event, *_: object) -> bool:
    return isinstance(event, Rolled | Dealt) or (
        isinstance(event, Moved) and event.drawn is not None
    )


ALL_DRAWS = Field("draws", 0, _is_any_draw, lambda count, drew: count + drew, int)
"""All seats' draws together. It has no name among the fields, and serves `min_draws`."""


def _checked_step(name: str, reducer: Reducer, value: Hashable, event: Event) -> Hashable:
    try:
        after, again = reducer(value, event), reducer(value, event)
    except USER_FAULTS as error:
        cause = f"{type(error).__name__}: {error}"
        raise GameError(
            f"the reducer {name} fails on {value!r:.80} and {event!r}: {cause}"
        ) from error
    if not is_hashable(after):
        raise GameError(
            f"the reducer {name} returns {after!r:.80} on {value!r:.80} and {event!r}. {HASHABLE}"
        )
    if after != again and after == after:  # NaN is unequal even to itself
        raise GameError(
            f"the reducer {name} returns both {after!r:.80} and {again!r:.80} on {value!r:.80} and"
            f" {event!r}. It must depend on those alone, and not on chance or on earlier calls"
        )
    return after  # type: ignore[no-any-return]


def reducer_field(reducer: Reducer, initial: Hashable, name: str | None = None) -> Field:
    """The field that `reducer(value, event)` folds."""
    if not callable(reducer):
        raise UsageError(f"a reducer is a function of a value and an event, not {reducer!r:.60}")
    name = name or getattr(reducer, "__name__", "")
    name = name if name.isidentifier() else "value"
    if not is_hashable(initial):
        raise GameError(f"the reducer {name} starts from {initial!r:.80}. {HASHABLE}")
    return Field(name, initial, lambda event, *_: event, partial(_checked_step, name, reducer))


def field_from_default(reducer: Reducer, name: str | None = None) -> Field:
    """The field of a reducer whose first parameter has the initial value as its default."""
    try:
        first = next(iter(inspect.signature(reducer).parameters.values()))
    except (StopIteration, TypeError, ValueError):
        first = None
    if first is None or first.default is first.empty:
        name = name or getattr(reducer, "__name__", "the_reducer")
        raise UsageError(
            f"{name} needs a value to start each round from; give its first parameter a default,"
            f" as in def {name}(count=0, event=None)"
        )
    return reducer_field(reducer, first.default, name)


def _winner(_: Event, __: int | None, ending: RoundEnd | None) -> int | None:
    seat = ending and top_seat(ending.payoffs)
    return None if seat is None else seat + 1


def _payoff_field(name: str, seat: int) -> Field:
    return Field(name, None, lambda _, __, end: end and as_number(end.payoffs[seat]), latest, float)


PAYOFF = _payoff_field("payoff", PLAYER)
PAYOFFS = [_payoff_field(f"payoff_{seat + 1}", seat) for seat in range(MAX_PLAYERS)]
WINNER = Field("winner", None, _winner, latest, int)
MOVES = Field(
    "moves", 0, lambda event, *_: isinstance(event, Moved), lambda n, moved: n + moved, int
)


def total_fields(seat_count: int) -> list[Field]:
    """The fields of a game whose seats draw to a total, in the order of an export's columns."""
    seats = [_seat_fields(seat) for seat in range(seat_count)]
    return [*(each for seat in seats for each in seat[:-1]), *(seat[-1] for seat in seats)]


def _whole_number_field(name: str, reducer: Reducer) -> Field:
    """A game's own field. It holds whole numbers, so that it can be a column of an export."""
    field = field_from_default(reducer, name)

    def step(value: Hashable, event: Event) -> Hashable:
        after = field.step(value, event)
        is_whole = after is None or (type(after) is int and abs(after) <= MAX_TOTAL)
        if isinstance(event, Settled | Ended) and not is_whole:
            wrong = f"{after!r:.60}"
            raise GameError(f"the field {name} must end a round on a whole number, not {wrong}")
        return after

    return evolve(field, step=step, kind=int)


def fields_of(game: BaseGame, scoring: Scoring, standard: Iterable[Field]) -> dict[str, Field]:
    """The outcome, these standard fields and the game's own, by name."""
    own = [_whole_number_field(name, reducer) for name, reducer in game.round_fields.items()]
    return {each.name: each for each in (outcome_field(scoring), *standard, *own)}


def paired(first: Field, second: Field) -> Field:
    """One field whose value is the pair of these two's values."""
    return Field(
        f"{first.name} with {second.name}",
        (first.initial, second.initial),
        lambda *moment: (first.sees(*moment), second.sees(*moment)),
        lambda pair, seen: (first.step(pair[0], seen[0]), second.step(pair[1], seen[1])),
    )
