"""Value iteration: each seat's mean payoff from every node, in floats."""

from typing import Any, NamedTuple

import numpy as np

from ....basics import I32, I64
from ....native import inlined_part, kernel, kernel_part, signed
from ..game_graph import GraphArrays
from .components import Components

SETTLED = 1e-14  # a loop is solved once no value moves by more than this share of the payoffs
LEVEL = 1e-12  # moves whose values are this close are equally good
MOST_SWEEPS, MOST_VISITS = 2_000_000, 2_000_000_000  # of one loop


class Problem(NamedTuple):
    graph: GraphArrays
    chances: Any
    """By a label's entry."""
    weights: I64
    """By choice."""
    chooses: Any
    """By node: whether its seat takes the best choice there, whatever the weights."""
    payoffs: Any
    """By ending and seat."""
    scale: float
    """The size of the largest payoff."""


@inlined_part
def _choice_value(problem: Problem, values: Any, choice: int, seat: int) -> float:
    graph, value = problem.graph, 0.0
    first = graph.first_edges[choice]
    entry = graph.first_entries[graph.choice_labels[choice]]
    for place in range(graph.first_edges[choice + 1] - first):
        value += problem.chances[entry + place] * values[graph.targets[first + place], seat]
    return value


@inlined_part
def _best_choice(problem: Problem, values: Any, node: int, level: float) -> int:
    """The first choice that no later one beats by more than `level`."""
    graph, best, highest = problem.graph, 0, -np.inf
    for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
        value = _choice_value(problem, values, choice, graph.seats[node])
        if value > highest + level:
            best, highest = choice, value
    return best


@inlined_part
def _mean_value(problem: Problem, values: Any, choices: range, seat: int) -> float:
    weighted, total = 0.0, 0
    for choice in choices:
        if problem.weights[choice]:
            weighted += problem.weights[choice] * _choice_value(problem, values, choice, seat)
            total += problem.weights[choice]
    return weighted / total


@kernel_part
def _sweep(problem: Problem, members: I32, values: Any, watched: Any, level: float) -> float:
    """Works out each node from those that it leads to. Returns the most that a value moved."""
    graph, moved = problem.graph, 0.0
    for node in members:
        first, stop = signed(graph.first_choices[node]), signed(graph.first_choices[node + 1])
        if problem.chooses[node]:
            first = _best_choice(problem, values, node, level)
            stop = first + 1
        for seat in range(values.shape[1]):
            if graph.node_endings[node] >= 0:
                value = problem.payoffs[graph.node_endings[node], seat]
            else:
                value = _mean_value(problem, values, range(first, stop), seat)
            if watched[seat]:
                moved = max(moved, abs(value - values[node, seat]))
            values[node, seat] = value
    return moved


@kernel
def iterate(problem: Problem, parts: Components, values: Any, watched: Any) -> bool:
    """Improves `values` until those of the `watched` seats settle. False if a loop is too slow."""
    for group in range(len(parts.loops)):
        members = parts.nodes[parts.starts[group] : parts.starts[group + 1]]
        if not parts.loops[group]:
            _sweep(problem, members, values, watched, LEVEL * problem.scale)
            continue
        for _ in range(min(MOST_SWEEPS, MOST_VISITS // len(members))):
            if _sweep(problem, members, values, watched, 0.0) <= SETTLED * problem.scale:
                break
        else:
            return False
    return True


@kernel
def choice_values(problem: Problem, values: Any) -> Any:
    """What each choice is worth to the seat that makes it."""
    graph, worth = problem.graph, np.zeros(len(problem.weights))
    for node in np.flatnonzero(graph.seats >= 0):
        for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
            worth[choice] = _choice_value(problem, values, choice, graph.seats[node])
    return worth


@kernel
def best_choices(problem: Problem, worth: Any) -> tuple[I64, Any]:
    """Weights under which a node that chooses makes its first best choice, and all the best."""
    graph, weights = problem.graph, problem.weights.copy()
    is_best = np.zeros(len(weights), np.bool_)
    for node in np.flatnonzero(problem.chooses):
        first, stop = graph.first_choices[node], graph.first_choices[node + 1]
        highest, is_taken = worth[first:stop].max(), False
        for choice in range(first, stop):
            is_best[choice] = worth[choice] >= highest - LEVEL * problem.scale
            weights[choice] = is_best[choice] and not is_taken
            is_taken |= is_best[choice]
    return weights, is_best
