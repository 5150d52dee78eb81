"""The exact odds of a match, found by pushing all the probability from the start to the endings.

For a question with groups or conditions, the graph is first extended to track their fields.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from twentyone.events import Event

from ....errors import LimitError
from ....limits import MAX_POSITIONS
from ....numbering import Numbering
from ....play import Match
from ....query import GroupKey, Question
from ....rules import DEALER, PLAYER, RoundEnd
from ....stats import Odds, odds_from_weights
from ..policies import HOLD, Moves, SeatMoves
from ..state_graph import Node, StateGraph, Transition
from .best_play import moves_of
from .positions import NODE_MASK, START, Position, Positions, positions_of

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
    """Finds the chance of each ending of one graph, as a whole weight, under any policies."""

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


Values = tuple[Hashable, ...]


class Tracked(NamedTuple):
    """A graph with only the moves that the policies make. Its endings tell the groups apart."""

    graph: StateGraph
    moves: SeatMoves
    keys: list[GroupKey | None]
    """For each ending, its group, or `None` if it does not meet the conditions."""


def track(graph: StateGraph, moves: SeatMoves, question: Question, most_edges: int) -> Tracked:
    """A graph with a node for each original node and each set of field values that reaches it."""
    fields = question.fields
    steps = [cache(field.step) for field in fields]
    numbers = Numbering[tuple[int, Values]]((0, tuple(field.initial for field in fields)))
    endings = Numbering[tuple[GroupKey | None, RoundEnd]]()

    def seen_along(first: Event, edge: Transition) -> list[Values]:
        events = [(first, edge.total), *edge.rest]
        return [
            tuple(
                field.sees(event, total, graph.endings[~edge.target] if total is None else None)
                for field in fields
            )
            for event, total in events
        ]

    @cache
    def ways_on(number: int) -> list[tuple[list[Values], int]]:
        node = graph.nodes[number]
        if node.hold and moves[node.seat][number] == HOLD:
            return [(seen_along(graph.referee.holds[node.seat], node.hold), node.hold.target)]
        draws = zip(graph.referee.draws[node.seat], node.draws, strict=True)
        return [(seen_along(event, edge), edge.target) for event, edge in draws]

    def follow(values: Values, seen: list[Values], target: int) -> Transition:
        for each in seen:
            values = tuple([s(v, e) for s, v, e in zip(steps, values, each, strict=True)])
        if target < 0:
            end = question.key_of(dict(zip(fields, values, strict=True))), graph.endings[~target]
            return Transition(None, (), ~endings[end])
        return Transition(None, (), numbers[target, values])

    nodes, letters, edge_count = [], bytearray(), 0
    for number, values in numbers.in_order:
        node, edges = graph.nodes[number], tuple(follow(values, *way) for way in ways_on(number))
        letters.append(move := moves[node.seat][number])
        nodes.append(
            Node(node.seat, node.total, *((edges[0], ()) if move == HOLD else (None, edges)))
        )
        if (edge_count := edge_count + len(edges)) > most_edges:
            raise LimitError(
                f"{', '.join(field.name for field in fields)} can combine in too many ways for an"
                " exact answer; use fewer fields, or simulate"
            )
    heights = tuple(graph.heights[number] for number, _ in numbers)
    ends = tuple(ending for _, ending in endings)
    tracked = StateGraph(
        graph.referee, tuple(numbers), tuple(nodes), ends, heights, graph.most_draws
    )
    return Tracked(tracked, (bytes(letters),) * 2, [key for key, _ in endings])
