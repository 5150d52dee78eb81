"""Value iteration from below and from above, which proves how close it has come."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint32, uint64

from ....arrays import I32, I64
from ....jit import inlined_part, kernel, kernel_part
from ..rules_graph import GraphArrays
from .components import EDGES_A_CALL, Components

LOW, HIGH, SIZE = range(3)
SETTLED = 1e-14  # a loop is solved once its bounds are this close, as a share of the value's size
ROUNDING = 2e-17  # each sweep may keep the bounds this much further apart
FEWEST_SWEEPS, MOST_SWEEPS, MOST_VISITS = 200, 5000, 20_000_000  # before a loop counts as slow
MOST_GAINS = 2.0**32  # that a round is taken to collect in one loop, on average


class Problem(NamedTuple):
    graph: GraphArrays
    chances: Any
    """The chance of each entry of a label."""
    weights: I64
    """The weight of each choice. A node that has an aim gets those of its best choices."""
    aims: Any
    """By node: 1 to maximise, -1 to minimise, or 0 to follow the weights. A node aims at its seat's
    column if there are several columns, and then the graph must have no loop."""
    tie: float
    """A later choice must be better than an earlier one by this share of their size."""
    bounds: Any
    """By node and column: a low and a high bound on the mean payoff, and the mean of its size."""
    is_known: Any
    """By node: whether its bounds are final, and so equal."""
    earned: Any
    """By label and column: the mean gain of a choice, and the mean of its size. It may be empty."""


@inlined_part
def _sums(problem: Problem, node: int, choice: int, column: int) -> tuple[float, ...]:
    """The chance that a choice leaves its node, and the bounds that it leads to, weighted so.

    An edge back to the node only repeats the choice, so leaving it out solves that loop at once.
    """
    graph, bounds, own = problem.graph, problem.bounds, uint32(column)
    # Unsigned indices spare numba its test for negative ones, which is much of this loop's time.
    first, stop = uint64(graph.first_edges[uint32(choice)]), graph.first_edges[uint32(choice + 1)]
    label = uint32(graph.choice_labels[uint32(choice)])
    entry = uint64(graph.first_entries[label])
    leaving = low = high = size = 0.0
    if len(problem.earned):
        low = high = problem.earned[label, own, 0]
        size = problem.earned[label, own, 1]
    for place in range(uint64(stop) - first):
        target, chance = uint32(graph.targets[first + place]), problem.chances[entry + place]
        if target != uint32(node):
            leaving += chance
            low += chance * bounds[target, own, LOW]
            high += chance * bounds[target, own, HIGH]
            size += chance * bounds[target, own, SIZE]
    return leaving, low, high, size


@inlined_part
def _choose(problem: Problem, node: int) -> None:
    """Gives a node the best bounds of its choices, and all the weight to the safest of them."""
    graph, aim, bounds = problem.graph, problem.aims[node], problem.bounds
    column = graph.seats[node] if bounds.shape[1] > 1 else 0
    best, best_floor, best_ceiling, best_size = 0, -np.inf, -np.inf, 0.0
    for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
        leaving, low, high, size = _sums(problem, node, choice, column)
        problem.weights[choice] = 0
        if leaving:
            floor, ceiling = (low, high) if aim > 0 else (-high, -low)
            floor, ceiling, size = floor / leaving, ceiling / leaving, size / leaving
            best_ceiling = max(best_ceiling, ceiling)
            if floor > best_floor + problem.tie * max(size, best_size):
                best, best_floor, best_size = choice, floor, size
    problem.weights[best] = 1
    low, high = (best_floor, best_ceiling) if aim > 0 else (-best_ceiling, -best_floor)
    bounds[node, column, LOW], bounds[node, column, HIGH] = low, high
    bounds[node, column, SIZE] = best_size


@inlined_part
def _average(problem: Problem, node: int, column: int) -> None:
    """Gives a node the mean bounds of its choices, by their weights."""
    graph, bounds = problem.graph, problem.bounds
    total = lows = highs = sizes = 0.0
    for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
        weight = problem.weights[choice]
        if weight:
            leaving, low, high, size = _sums(problem, node, choice, column)
            total, sizes = total + weight * leaving, sizes + weight * size
            lows, highs = lows + weight * low, highs + weight * high
    bounds[node, column, LOW], bounds[node, column, HIGH] = lows / total, highs / total
    bounds[node, column, SIZE] = sizes / total


@kernel_part
def _start_loop(problem: Problem, members: I32, column: int) -> None:
    """Starts the bounds of a loop at the lowest and the highest value that it can be left for.

    Gains widen them, by more than the sweeps of a loop that is not slow could add up.
    """
    graph, bounds = problem.graph, problem.bounds
    low, high, size, reach = np.inf, -np.inf, np.inf, 0.0
    for node in members:
        for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
            if len(problem.earned) and problem.weights[choice]:
                gain = problem.earned[graph.choice_labels[choice], column, 1]
                reach = max(reach, gain * MOST_GAINS)
            for edge in range(graph.first_edges[choice], graph.first_edges[choice + 1]):
                target = graph.targets[edge]
                if problem.weights[choice] and problem.is_known[target]:
                    value = bounds[target, column, LOW]
                    low, high = min(low, value), max(high, value)
                    size = min(size, bounds[target, column, SIZE])
    for node in members:
        if not problem.is_known[node]:
            bounds[node, column, LOW], bounds[node, column, HIGH] = low - reach, high + reach
            bounds[node, column, SIZE] = size


@kernel_part
def _close_if_settled(problem: Problem, members: I32, tolerance: float) -> bool:
    """Whether all bounds have met. If so, each node is now known to be worth their middle."""
    bounds = problem.bounds
    for node in members:
        for column in range(bounds.shape[1]):
            gap = bounds[node, column, HIGH] - bounds[node, column, LOW]
            if gap > tolerance * bounds[node, column, SIZE]:
                return False
    for node in members:
        problem.is_known[node] = True
        for column in range(bounds.shape[1]):
            middle = (bounds[node, column, LOW] + bounds[node, column, HIGH]) / 2
            bounds[node, column, LOW] = bounds[node, column, HIGH] = middle
    return True


@kernel
def iterate(
    problem: Problem, parts: Components, group: int, sweeps: int, done: int
) -> tuple[int, int, int, bool]:
    """Works on from a group that has had so many sweeps, and so many nodes of its next sweep.

    It soon returns to let signals in. It gives the same three numbers to go on from, and whether
    it has given up on that group, whose bounds meet too slowly or not at all.
    """
    graph, columns, work = problem.graph, problem.bounds.shape[1], 0
    while group < len(parts.loops):
        members = parts.nodes[parts.starts[group] : parts.starts[group + 1]]
        if len(members) > 1 and sweeps == 0 and done == 0:
            for column in range(columns):
                _start_loop(problem, members, column)
        for place in range(done, len(members)):
            if work > EDGES_A_CALL and place > done:
                return group, sweeps, place, False
            node: Any = uint32(members[place])
            first, stop = graph.first_choices[node], graph.first_choices[node + 1]
            work += columns * (graph.first_edges[stop] - graph.first_edges[first])
            if problem.is_known[node]:
                continue
            if problem.aims[node]:
                _choose(problem, node)
            if columns > 1 or not problem.aims[node]:
                for column in range(columns):
                    _average(problem, node, column)
        sweeps, done = sweeps + 1, 0
        if _close_if_settled(problem, members, SETTLED + sweeps * ROUNDING):
            group, sweeps = group + 1, 0
        elif sweeps > min(max(MOST_VISITS // len(members), FEWEST_SWEEPS), MOST_SWEEPS):
            return group, sweeps, 0, True
        if work > EDGES_A_CALL:
            break
    return group, sweeps, 0, False


@kernel
def choice_means(graph: GraphArrays, chances: Any, by_node: Any, columns: Any) -> Any:
    """For each choice, the mean of `by_node` over the nodes that it leads to, in its own column."""
    means = np.zeros(len(columns))
    for choice in range(len(columns)):
        first, entry = graph.first_edges[choice], graph.first_entries[graph.choice_labels[choice]]
        for place in range(graph.first_edges[choice + 1] - first):
            target = graph.targets[first + place]
            means[choice] += chances[entry + place] * by_node[target, columns[choice]]
    return means
