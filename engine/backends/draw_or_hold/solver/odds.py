"""The exact odds of one match: pushes all the probability from the start to the endings."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, partial

from ....limits import MAX_POSITIONS
from ....play import Match
from ....rules import DEALER, PLAYER
from ....stats import Odds, odds_from_weights
from ..policies import HOLD, Moves, SeatMoves
from ..state_graph import StateGraph
from .positions import NODE_MASK, START, Position, Positions, positions_of
from .seats import moves_of

Weights = Iterable[tuple[Position, int]]


def _push(
    positions: Positions, start: Position, player: Moves | None, dealer: Moves | None, limit: int
) -> Weights:
    """Where the whole weight of one position comes to rest: on endings, and on the positions of
    a seat that is given no policy.
    """
    nodes, moves = positions.graph.nodes, (player, dealer)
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


class Weigher:
    """Weighs the endings of one graph, under any policies."""

    def __init__(self, positions: Positions) -> None:
        self._positions = positions
        self._push = lru_cache(maxsize=2**14)(partial(_push, positions))

    def weigh(self, moves: SeatMoves, limit: int) -> tuple[dict[int, int], int]:
        """The weight of each ending by its number, and what the weights add up to.

        It is refused if it has to draw from more than `limit` positions.
        """
        player, dealer, scale = moves[PLAYER], moves[DEALER], self._positions.scale
        if not self._positions.turns_are_separate:
            return {~end: weight for end, weight in self._push(START, player, dealer, limit)}, scale
        # Each turn depends on one policy alone, so the cells of a table share them.
        weights: dict[int, int] = defaultdict(int)
        for handover, weight in self._push(START, player, None, limit):
            for end, onward in self._push(handover, None, dealer, limit):
                weights[~end] += weight * onward
        return weights, scale**2


@lru_cache(maxsize=4)
def weigher_of(graph: StateGraph) -> Weigher:
    return Weigher(positions_of(graph))


def exact_odds(match: Match, graph: StateGraph, limit: int = MAX_POSITIONS) -> Odds:
    """The exact chance of each outcome and total, in a match that no person plays in."""
    weights, _ = weigher_of(graph).weigh(moves_of(match), limit)
    endings = [((), graph.endings[number], weight) for number, weight in weights.items()]
    return odds_from_weights(match.matchup, endings, [], match.game.seats)
