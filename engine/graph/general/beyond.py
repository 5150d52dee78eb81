"""Whether a better stopping rule may lie beyond the ends of the list that was tried."""

from collections.abc import Hashable, Set
from itertools import islice
from typing import Any

from ...basics import USER_FAULTS
from ...rules import Rules, ToMove, general_referee_of, walk_at_random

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
        walk = islice(walk_at_random(general_referee_of(game), moves_in), SAMPLED_STEPS)
        choices = [
            *{(state, turn) for state, turn in walk if turn.seat == seat and len(turn.moves) > 1}
        ]
    except USER_FAULTS:  # random opponents may go where the table's never did
        return True
    known = [None, *map(moves_of, tried)]
    return any(moves_of(best + side * 2**power) not in known for power in range(12))
