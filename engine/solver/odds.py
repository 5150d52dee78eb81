"""The exact odds of one match: pushes all the probability from the start to the endings."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from twentyone.events import Seat

from ..compiler.graph import StateGraph
from ..compiler.moves import HOLD, Moves, SeatMoves
from ..games.referee import Ending
from .positions import NODE_MASK, START, Position, Positions, positions_of

Weights = Iterable[tuple[Position, int]]


@lru_cache(maxsize=2**14)
def _push(
    positions: Positions, start: Position, player: Moves | None, dealer: Moves | None, limit: int
) -> Weights:
    """Where the whole weight of one position comes to rest: on endings, and on the positions of
    a seat that is given no policy.
    """
    nodes, moves = positions.graph.nodes, {Seat.PLAYER: player, Seat.DEALER: dealer}
    # Every move lowers the height, so a position has all its weight when its layer comes up.
    layers: list[dict[Position, int]] = [
        defaultdict(int) for _ in range(positions.height(start) + 1)
    ]
    layers[-1][start] = positions.scale
    drawing = 0
    for layer in layers[:0:-1]:
        for position, weight in layer.items():
            number = position & NODE_MASK
            if (policy := moves[nodes[number].seat]) is None:
                layers[0][position] += weight
            elif policy[number] == HOLD:
                target = positions.after(position, None)
                layers[positions.height(target)][target] += weight
            elif (drawing := drawing + 1) > limit:
                raise positions.too_many(limit)
            else:
                total, branches = positions.draws(position)
                unit = weight // total
                for target, ways, height in branches:
                    layers[height][target] += unit * ways
    return tuple(layers[0].items())


def weigh_endings(
    graph: StateGraph, moves: SeatMoves, limit: int
) -> tuple[list[tuple[Ending, int]], int]:
    """The weight of each ending between two computer seats, and what the weights add up to.

    It is refused if it has to draw from more than `limit` positions.
    """
    positions, player, dealer = positions_of(graph), moves[Seat.PLAYER], moves[Seat.DEALER]
    if not positions.turns_are_separate:
        weights, scale = dict(_push(positions, START, player, dealer, limit)), positions.scale
    else:  # each turn depends on one policy alone, so the cells of a table share them
        weights, scale = defaultdict(int), positions.scale**2
        for handover, weight in _push(positions, START, player, None, limit):
            for ending, onward in _push(positions, handover, None, dealer, limit):
                weights[ending] += weight * onward
    return [(graph.endings[~ending], weight) for ending, weight in weights.items()], scale
