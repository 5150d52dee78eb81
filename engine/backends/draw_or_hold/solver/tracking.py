"""A graph whose nodes also remember a question's fields, so that the solver can answer it."""

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from twentyone.events import Event

from ....errors import LimitError
from ....numbering import Numbering
from ....query import GroupKey, Question
from ....rules import RoundEnd
from ..policies import HOLD, SeatMoves
from ..state_graph import Node, StateGraph, Transition

Values = tuple[Hashable, ...]


class Tracked(NamedTuple):
    """A graph with only the moves that the policies make. Its endings tell the groups apart."""

    graph: StateGraph
    moves: SeatMoves
    keys: list[GroupKey | None]
    """For each ending, its group, or `None` if it does not meet the conditions."""


def track(graph: StateGraph, moves: SeatMoves, question: Question, most_edges: int) -> Tracked:
    """One node for each pair of an old node and values of the fields that can come together."""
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
