"""Plays a `Rules` game at random, to learn where its rounds go and what its thresholds do."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from itertools import islice
from random import Random
from typing import Any

from ...errors import USER_FAULTS
from ...rules import RoundEnd, Rules, ToMove
from .referee import RulesReferee, rules_referee_of

SAMPLED_STEPS = 1500
FAVOURITES = 12  # of a game's moves, so many are each tried as one that is made whenever it can be
MovesIn = Callable[[Hashable, ToMove], Iterable[Any]]


def _states(referee: RulesReferee, moves_in: MovesIn) -> Iterator[tuple[Hashable, Any]]:
    """Each state with its turn or its ending, round after round, and always the same ones.

    Each move is picked evenly from those that `moves_in` gives.
    """
    chance, state = Random(0), referee.initial
    while isinstance(turn := referee.turn(state), ToMove):
        yield state, turn
        branches = referee.branches(state, turn.seat, chance.choice([*moves_in(state, turn)]))
        [event] = chance.choices(branches.events, cum_weights=branches.bounds)
        if isinstance(ending := referee.turn(state := referee.after(state, event)), RoundEnd):
            yield state, ending
            state = referee.initial


def walk_at_random(referee: RulesReferee, moves_in: MovesIn) -> Iterator[tuple[Hashable, ToMove]]:
    """The states of random play in which somebody moves."""
    return (each for each in _states(referee, moves_in) if isinstance(each[1], ToMove))


def varied_states(referee: RulesReferee) -> list[Hashable]:
    """The states of random play, and of stubborn play, which goes where that seldom does."""

    def stubborn(move: Any) -> MovesIn:
        return lambda _, turn: [move] if move in turn.moves else turn.moves

    states = [referee.initial]
    for move in (None, *islice(referee.moves.sources, FAVOURITES)):
        steps = SAMPLED_STEPS * (FAVOURITES if move is None else 1)
        states += (state for state, _ in islice(_states(referee, stubborn(move)), steps))
    return states


def plays_differently(game: Rules[Any], seat: int, best: int, tried: Set[int], side: int) -> bool:
    """Whether a threshold on that side of `best` makes legal moves that no tried one makes."""

    def moves_in(state: Hashable, turn: ToMove) -> Any:
        is_ours = turn.seat == seat and len(turn.moves) > 1
        return [game.threshold(state, best)] if is_ours else turn.moves

    def moves_of(total: int) -> list[Any] | None:
        try:
            moves = [game.threshold(state, total) for state, _ in choices]
        except USER_FAULTS:  # the game has no such threshold
            return None
        is_legal = all(move in turn.moves for move, (_, turn) in zip(moves, choices, strict=True))
        return moves if is_legal else None

    try:
        walk = islice(walk_at_random(rules_referee_of(game), moves_in), SAMPLED_STEPS)
        choices = [
            *{(state, turn) for state, turn in walk if turn.seat == seat and len(turn.moves) > 1}
        ]
    except USER_FAULTS:  # random opponents may go where the table's never did
        return True
    known = [None, *map(moves_of, tried)]
    return any(moves_of(best + side * 2**power) not in known for power in range(12))
