"""The moves that a `Rules` game declares, checked, and the numbers of their events."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from twentyone.events import Card, Moved
from twentyone.events.vocabulary import Token

from ...errors import LimitError
from ...limits import MAX_MOVE_OUTCOMES, MAX_PLAYERS, MAX_WEIGHT, whole
from ...rules import Die, Pool, Rules, slots_of


def _is_token(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_token, value))
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise ValueError(f"{value!r:.60} has half of a surrogate pair, so it is no valid text")
    return isinstance(value, str) or (type(value) is int and abs(value) < 2**63)


def check_weights(weights: Iterable[object]) -> None:
    listed: list[Any] = [*weights]
    if wrong := [each for each in listed if not isinstance(each, int) or each < 0]:
        raise ValueError(f"a weight must be a whole number of 0 or more, not {wrong[0]!r:.40}")
    if sum(listed) > MAX_WEIGHT:
        raise ValueError(f"weights may add up to 2^32, and these add up to {sum(listed):,}")


def _outcomes_of(move: Token, source: object) -> dict[Any, int]:
    """What the move can draw, with the declared weights. Nothing drawn is the outcome `None`."""
    if source is None:
        return {None: 1}
    if isinstance(source, Die):
        return {source.outcomes[place]: n for place, n in sorted(Counter(slots_of(source)).items())}
    if isinstance(source, Pool):
        return source.weights
    if not isinstance(source, Mapping) or not source:
        raise TypeError(
            f"the move {move!r} draws from {source!r:.60}, but it takes a Die, a Pool, a mapping of"
            " outcomes to weights, or None"
        )
    if wrong := [each for each in source if not (isinstance(each, Card) or _is_token(each))]:
        raise TypeError(
            f"the outcome {wrong[0]!r:.60} is no Card, string, whole number or tuple of those two"
        )
    check_weights(source.values())
    return dict(source)


class DeclaredMoves:
    """An event's number goes by its move, then by its outcome, then by its seat, the table last."""

    def __init__(self, game: Rules[Any]) -> None:
        self.players = whole("its number of players", game.players, 1, MAX_PLAYERS)
        if not isinstance(moves := game.moves, Mapping) or not moves:
            raise TypeError("its moves must be a mapping of each move to what it draws from")
        if wrong := [move for move in moves if not _is_token(move)]:
            raise TypeError(
                f"the move {wrong[0]!r:.60} is no string, whole number or tuple of those"
            )
        self.sources: dict[Token, Any] = dict(moves)
        self.weights: dict[Token, dict[Any, int]] = {}
        self.numbers: dict[Token, dict[Any, int]] = {}
        """By move and outcome, the number of the first seat's event."""
        pairs = 0
        for move, source in moves.items():
            self.weights[move] = outcomes = _outcomes_of(move, source)
            self.numbers[move] = {o: n * (self.players + 1) for n, o in enumerate(outcomes, pairs)}
            if (pairs := pairs + len(outcomes)) > MAX_MOVE_OUTCOMES:
                raise LimitError(
                    f"{game.name} has more than the limit of {MAX_MOVE_OUTCOMES:,} pairs of a move"
                    " and an outcome; use a Pool for dice whose order does not matter"
                )
        self.events = [
            Moved(seat, move, drawn)
            for move, outcomes in self.weights.items()
            for drawn in outcomes
            for seat in (*range(self.players), None)
        ]

    def as_table(self) -> list[Any]:
        """Each move with its outcomes, as a log holds them."""
        return [
            [move, [str(each) if isinstance(each, Card) else each for each in outcomes]]
            for move, outcomes in self.weights.items()
        ]
