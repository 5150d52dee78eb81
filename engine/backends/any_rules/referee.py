"""The referee of a `Rules` game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from copy import copy
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, repeat
from typing import Any

from twentyone.events import Ended, Moved
from twentyone.events.move_codebook import LONGEST_PAYOFFS, payoffs_text
from twentyone.events.vocabulary import Token

from ...errors import USER_FAULTS
from ...limits import MAX_ROUND
from ...rules import PAYOFF_KINDS, Moment, Over, Payoffs, RoundEnd, Rules, ToMove, seat_words
from ...text import plural
from ..graph import BaseReferee, checked_referee
from .declared_moves import DeclaredMoves, check_weights
from .members import has_gain

MOST_REMEMBERED = 200_000  # checked answers of one kind


class Branches:
    """What can come of one seat's move: the events whose weight is above 0, in declared order."""

    gains: Sequence[Payoffs] = ()
    """What each event earns the seats. Only the graph of a game with `gain` has these."""

    def __init__(self, numbers: list[int], weights: list[int], events: list[Moved]) -> None:
        self.numbers, self.weights, self.events = numbers, weights, events
        self.bounds = [*accumulate(weights)]

    @cached_property
    def places(self) -> dict[object, int]:
        return {event: place for place, event in enumerate(self.events)}


def _remember(known: dict[Any, Any], key: object, value: Any) -> Any:
    if len(known) > MOST_REMEMBERED:
        known.clear()
    return known.setdefault(key, value)


def checked_ending(given: Sequence[Any], players: int) -> RoundEnd:
    """The ending with these payoffs, if a log can hold them."""
    if len(given) != players:
        raise ValueError(f"it has {plural(players, 'seat')}, but {plural(len(given), 'payoff')}")
    if wrong := [each for each in given if not isinstance(each, int | Fraction)]:
        raise TypeError(f"a payoff must be an int or a Fraction, not {wrong[0]!r:.40}")
    payoffs = tuple(int(each) if each.denominator == 1 else each for each in given)
    if len(payoffs_text(payoffs)) > LONGEST_PAYOFFS or max(map(abs, payoffs)) > MAX_ROUND:
        raise ValueError(
            f"payoffs go up to 10^15, and take up to {LONGEST_PAYOFFS} characters together"
        )
    return RoundEnd(payoffs, ())


def _seat_names(game: Rules[Any], players: int) -> tuple[str, ...]:
    if (names := game.seat_names) is None:
        return tuple(map(seat_words, range(players)))
    is_listed = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    if not (is_listed and len(names) == len({*filter(None, names)}) == players):
        raise ValueError(
            f"seat_names must be {plural(players, 'different name')}, not {names!r:.80}"
        )
    return tuple(names)


class RulesReferee(BaseReferee):
    """Games give the same few answers again and again, so each is checked once and remembered."""

    game: Rules[Any]

    def __init__(self, game: Rules[Any]) -> None:
        self.game, self.moves, self.initial = game, DeclaredMoves(game), game.initial()
        if self.initial is None:
            raise TypeError("initial returns no state")
        self.thresholds, self.default_policy = [*game.thresholds], game.default_policy
        dict(game.round_fields)  # if it fails, it does so here
        if game.swept:
            raise TypeError("only a Game can have a swept setting")
        self.seat_names, self.payoffs_are = _seat_names(game, self.moves.players), game.payoffs_are
        if self.payoffs_are not in (None, *PAYOFF_KINDS):
            raise ValueError(
                f"payoffs_are is shares, stakes or scores, not {self.payoffs_are!r:.60}"
            )
        self.has_gain = has_gain(type(game))
        self._has_chance = type(game).chance is not Rules.chance
        self._turns: dict[object, ToMove] = {}
        self._endings: dict[object, RoundEnd] = {}
        self._branches: dict[object, Branches] = {}
        self._labels: dict[object, Branches] = {}

    def turn(self, state: Hashable) -> ToMove | RoundEnd:
        try:
            turn = self.game.turn(state)
            if isinstance(turn, ToMove):
                key = turn[0], tuple(turn[1])
                return self._turns.get(key) or self._checked_turn(turn, key)
            if isinstance(turn, Over):
                if not isinstance(turn.payoffs, list | tuple):
                    raise TypeError("Over takes a list or a tuple, with a payoff for each seat")
                return self._ending(tuple(turn.payoffs))
        except USER_FAULTS as error:
            raise self.fault(state, error) from error
        raise self.fault(state, f"turn must give ToMove or Over, not {turn!r:.80}")

    def _checked_turn(self, turn: ToMove, key: tuple[Any, tuple[Any, ...]]) -> ToMove:
        seat, moves = key
        if seat is not None and not (isinstance(seat, int) and 0 <= seat < self.moves.players):
            raise ValueError(
                f"there is no seat {seat!r}: they count from 0 to {self.moves.players - 1}"
            )
        if isinstance(turn.moves, str | Set):
            raise TypeError(f"the legal moves must be a list or a tuple, not {turn.moves!r:.80}")
        if unknown := [move for move in moves if move not in self.moves.sources]:
            raise ValueError(f"the legal move {unknown[0]!r:.60} is not among its moves")
        if not moves or len({*moves}) < len(moves):
            raise ValueError("no move is legal" if not moves else "a legal move is listed twice")
        if seat is None and moves[1:]:
            raise ValueError(f"the table has one legal move at a time, not {len(moves)}")
        checked: ToMove = _remember(self._turns, key, ToMove(seat and int(seat), moves))
        return checked

    def _ending(self, given: tuple[Any, ...]) -> RoundEnd:
        key = given, tuple(map(type, given))
        return self._endings.get(key) or _remember(
            self._endings, key, checked_ending(given, self.moves.players)
        )

    def branches(self, state: Hashable, seat: int | None, move: Token) -> Branches:
        try:
            weights = None
            if self._has_chance and self.moves.sources[move] is not None:
                weights = self.game.chance(state, move)
                if not isinstance(weights, Mapping | None):
                    raise TypeError("chance must give a mapping of outcomes to weights, or None")
            key = seat, move, None if weights is None else tuple(weights.items())
            return self._branches.get(key) or self._checked_branches(*key)
        except USER_FAULTS as error:
            raise self.fault(
                state, f"in the chances of {move!r}, {type(error).__name__}: {error}"
            ) from error

    def _checked_branches(self, seat: int | None, move: Token, given: Any) -> Branches:
        weights, first = (
            self.moves.weights[move] if given is None else dict(given),
            self.moves.numbers[move],
        )
        if unknown := [outcome for outcome in weights if outcome not in first]:
            raise ValueError(f"the outcome {unknown[0]!r:.60} is not declared in its moves")
        check_weights(weights.values())
        place = self.moves.players if seat is None else seat
        found = sorted((first[outcome] + place, int(n)) for outcome, n in weights.items() if n)
        if not found:
            raise ValueError("no outcome has a weight above 0")
        numbers, kept = map(list, zip(*found, strict=True))
        branches = Branches(numbers, kept, [self.moves.events[number] for number in numbers])
        remembered: Branches = _remember(self._branches, (seat, move, given), branches)
        return remembered

    def source_of(self, state: Hashable, seat: int | None, move: Token) -> Branches | None:
        return None if self.moves.sources[move] is None else self.branches(state, seat, move)

    def after(self, state: Hashable, event: Moved) -> Hashable:
        try:
            after: Hashable = self.game.evolve(state, event)
        except USER_FAULTS as error:
            raise self.fault(state, f"on {event}, {type(error).__name__}: {error}") from error
        if after is None:
            raise self.fault(state, f"on {event}, evolve returns no state")
        return after

    def play(
        self, state: Hashable, seat: int | None, move: Token, source: Branches | None, draw: int
    ) -> tuple[list[Moment], Hashable]:
        event = (source or self.branches(state, seat, move)).events[draw]
        after = self.after(state, event)
        return [Moment(event, after, None)], after

    def follow(
        self, state: Hashable, seat: int | None, move: Token
    ) -> tuple[Branches, list[Hashable]]:
        branches = self.branches(state, seat, move)
        try:  # this is the explorer's inner loop, so it saves a call for each outcome
            afters = [*map(self.game.evolve, repeat(state), branches.events)]
        except USER_FAULTS:
            afters = [None]
        if None in afters:
            afters = [self.after(state, event) for event in branches.events]  # names the fault
        return self._with_gains(state, branches) if self.has_gain else branches, afters

    def _with_gains(self, state: Hashable, branches: Branches) -> Branches:
        gains = tuple(self.gain(state, event) for event in branches.events)
        if not (label := self._labels.get((branches, gains))):
            label = _remember(self._labels, (branches, gains), copy(branches))
            label.gains = gains
        return label

    def gain(self, state: Hashable, event: Moved) -> Payoffs:
        """What the event earns each seat, in a game that has `gain`."""
        try:
            given = self.game.gain(state, event)  # type: ignore[attr-defined]
            if not isinstance(given, list | tuple | None):
                raise TypeError(
                    f"it must give a list with an amount for each seat, not {given!r:.40}"
                )
            return (0,) * self.moves.players if given is None else self._ending((*given,)).payoffs
        except USER_FAULTS as error:
            cause = f"in the gain of {event}, {type(error).__name__}: {error}"
            raise self.fault(state, cause) from error

    def gains_along(self, state: Hashable, moments: Iterable[Moment]) -> list[Payoffs]:
        """The gain of each move among these moments, which follow that state."""
        gains = []
        for event, after, _ in moments if self.has_gain else ():
            gains += [self.gain(state, event)] if isinstance(event, Moved) else []
            state = after
        return gains

    def closing(self, state: Hashable, ending: RoundEnd) -> list[Moment]:
        return [Moment(Ended(ending.payoffs), state, None)]


def rules_referee_of(game: Any) -> RulesReferee:
    referee: RulesReferee = checked_referee(RulesReferee, game)
    return referee
