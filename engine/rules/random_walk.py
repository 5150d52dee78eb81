"""Plays a `Rules` game at random, to learn roughly where its rounds go."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from random import Random
from typing import Any

from .general_referee import GeneralReferee
from .moments import RoundEnd
from .moves import ToMove


def walk_at_random(
    referee: GeneralReferee, moves_in: Callable[[Hashable, ToMove], Iterable[Any]]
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
