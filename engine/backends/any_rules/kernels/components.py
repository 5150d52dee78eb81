"""The loops of a graph, and whether a round can always get out of them.

`weights` has a whole weight for each choice. A choice of weight 0 is never made.

scipy finds the same components, but not the order within one. That order decides which of several
tied moves leaves a loop, and so it is part of every digest of an `optimal` seat.
"""

from typing import Any, NamedTuple

import numpy as np

from ....arrays import I32, I64
from ....jit import kernel
from ..rules_graph import GraphArrays

UNSEEN = -1
EDGES_A_CALL = 10_000_000  # after about so many, a kernel returns to Python to let signals in


class Components(NamedTuple):
    """The nodes that can be reached, in groups within which each leads to every other."""

    nodes: I32
    """A group comes after all those that it leads to. Within one, a node comes after most of those
    that it leads to, so that values travel round a loop in one sweep."""
    starts: I32
    """Where each group starts in `nodes`, and last where they end."""
    loops: Any
    """By group: whether a round can come back to a node of it."""


@kernel
def _tarjan(graph: GraphArrays, weights: I64) -> tuple[I32, I32, Any]:
    """Tarjan's algorithm, with `path` in place of recursion."""
    size = len(graph.seats)
    found_at, lowest = np.full(size, UNSEEN, np.int32), np.empty(size, np.int32)
    is_waiting, comes_back = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    path, waiting, nodes = (
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
    )
    starts, loops = np.zeros(size + 1, np.int32), np.zeros(size, np.bool_)
    choice_at = graph.first_choices[:-1].copy()
    edge_at = graph.first_edges[choice_at]
    path[0] = depth = found = waits = done = groups = 0
    while depth >= 0:
        node = path[depth]
        if found_at[node] == UNSEEN:
            found_at[node] = lowest[node] = found
            is_waiting[node], found = True, found + 1
        choice = choice_at[node]
        if choice == graph.first_choices[node + 1]:
            waiting[waits], waits, depth = node, waits + 1, depth - 1
            if lowest[node] < found_at[node]:
                lowest[path[depth]] = min(lowest[path[depth]], lowest[node])
                continue
            last = waits
            while waits and found_at[waiting[waits - 1]] >= found_at[node]:
                waits -= 1
            for place in range(waits, last):
                member = waiting[place]
                nodes[done], is_waiting[member] = member, False
                loops[groups] |= comes_back[member]
                done += 1
            groups += 1
            starts[groups] = done
        elif weights[choice] == 0 or edge_at[node] == graph.first_edges[choice + 1]:
            choice_at[node], edge_at[node] = choice + 1, graph.first_edges[choice + 1]
        else:
            target = graph.targets[edge_at[node]]
            edge_at[node] += 1
            if found_at[target] == UNSEEN:
                depth += 1
                path[depth] = target
            elif is_waiting[target]:
                lowest[node], comes_back[node] = min(lowest[node], found_at[target]), True
    return nodes[:done], starts[: groups + 1], loops[:groups]


def components_of(graph: GraphArrays, weights: I64) -> Components:
    return Components(*_tarjan(graph, weights))


@kernel
def _spread_ends(
    graph: GraphArrays,
    parts: Components,
    weights: I64,
    spare: Any,
    can_end: Any,
    at: tuple[int, bool],
) -> tuple[int, bool]:
    """Does some of the work of `find_ends`. `at` is a group, and whether a switch is due in it."""
    (group, may_switch), work = at, 0
    while group < len(parts.loops) and work < EDGES_A_CALL:
        found = stuck = 0
        for node in parts.nodes[parts.starts[group] : parts.starts[group + 1]]:
            work += 1
            if can_end[node]:
                continue
            first, stop = graph.first_choices[node], graph.first_choices[node + 1]
            work += graph.first_edges[stop] - graph.first_edges[first]
            for choice in range(first, stop):
                if not can_end[node] and (weights[choice] or (may_switch and spare[choice])):
                    for edge in range(graph.first_edges[choice], graph.first_edges[choice + 1]):
                        can_end[node] |= can_end[graph.targets[edge]]
                    if can_end[node] and not weights[choice]:
                        weights[first:stop], may_switch = 0, False
                        weights[choice] = 1
            found, stuck = found + can_end[node], stuck + (not can_end[node])
        if not stuck or (may_switch and not found):
            group, may_switch = group + 1, False
        else:
            may_switch = not found
    return group, may_switch


def find_ends(graph: GraphArrays, parts: Components, weights: I64, spare: Any = None) -> Any:
    """For each node, whether the round can end from there.

    Where it cannot, the first choice that is `spare` and lets it end takes the place of the one
    in `weights`.
    """
    spare = np.zeros(len(weights), np.bool_) if spare is None else spare
    can_end, at = graph.node_endings >= 0, (0, False)
    while at[0] < len(parts.loops):
        at = _spread_ends(graph, parts, weights, spare, can_end, at)
    return can_end
