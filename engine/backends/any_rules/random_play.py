"""Plays a `Rules` game at random, to learn where its rounds go and what its thresholds do."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from itertools import islice
from random import Random
from typing import Any

from ...errors import USER_FAULTS
from ...rules import RoundEnd, Rules, ToMove
from .referee import RulesReferee, rules_referee_of


def walk_at_random(
    referee: RulesReferee, moves_in: Callable[[Hashable, ToMove], Iterable[Any]]
) -> Iterator[tuple[Hashable, ToMove]]:
    """Each state in which somebody moves, round after round, and always the same ones.

    Each move is picked evenly from those that `moves_in` gives.
    """
    chance, state = Random(0), referee.initial
    while isinstance(turn := referee.turn(state), ToMove):
        yield state, turn
        branches = referee.branches(state, turn.seat, chance.choice([*moves_in(state, turn)]))
        [event] = chance.choices(branches.events, cum_weights=branches.bounds)
        if isinstance(referee.turn(state := referee.after(state, event)), RoundEnd):
            state = referee.initial


SAMPLED_STEPS = 1500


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
