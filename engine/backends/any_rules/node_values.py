"""The mean payoff from every node of a graph, under a fixed policy or under best play.

Importing this loads numba.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import I64
from ...errors import LimitError
from .kernels.components import Components, find_ends
from .kernels.values import HIGH, LOW, SIZE, Problem, choice_means, iterate
from .rules_graph import GraphArrays, RulesGraph

TIE = 1e-12  # moves are equally good if their values differ by this share of their size


class Values(NamedTuple):
    """Both arrays are by node and column. A node that cannot be reached has NaN."""

    means: Any
    sizes: Any
    """The mean of the payoff without its sign. Rounding grows with it, so tolerances do too."""


def unsettled(graph: RulesGraph) -> LimitError:
    return LimitError(
        f"the values of {graph.referee.game.name} do not settle, since its loops are left too"
        " seldom; simulate it"
    )


def _chances(arrays: GraphArrays) -> Any:
    """The chance of each entry of a label."""
    earlier = np.append(0, arrays.entry_bounds)[:-1]
    earlier[arrays.first_entries[:-1]] = 0
    totals = arrays.entry_bounds[arrays.first_entries[1:] - 1]
    return (arrays.entry_bounds - earlier) / np.repeat(totals, np.diff(arrays.first_entries))


def by_choice(graph: RulesGraph, by_node: Any) -> Any:
    """Each choice gets the entry of its node."""
    return np.repeat(by_node, np.diff(graph.arrays.first_choices), axis=0)


def after_choices(graph: RulesGraph, by_node: Any) -> Any:
    """The mean of a figure after each choice. Of several columns, that of its seat is taken."""
    columns = by_choice(graph, graph.arrays.seats.clip(0, by_node.shape[1] - 1))
    return choice_means(graph.arrays, _chances(graph.arrays), by_node, columns)


def best_values(
    graph: RulesGraph, parts: Components, weights: I64, paid: Values, endless: Any, aims: Any
) -> tuple[Values, I64]:
    """The values if nodes choose by their `aims`, as a `Problem` has them, and the weights then.

    `paid` is by ending. A node from which no round can end is worth what `endless` gives it.
    """
    arrays, columns = graph.arrays, paid.means.shape[1]
    is_end = arrays.node_endings >= 0
    bounds = np.empty((len(is_end), columns, 3))
    bounds[..., LOW], bounds[..., SIZE] = endless, abs(endless)
    bounds[is_end, :, LOW] = paid.means[arrays.node_endings[is_end]]
    bounds[is_end, :, SIZE] = paid.sizes[arrays.node_endings[is_end]]
    bounds[..., HIGH] = bounds[..., LOW]
    is_known = is_end | ~find_ends(arrays, parts, weights)
    # Where one seat's tie decides what another is paid, the tie has to be broken on the way.
    tie = TIE if columns > 1 else 0.0
    problem = Problem(arrays, _chances(arrays), weights.copy(), aims, tie, bounds, is_known)
    group = sweeps = done = 0
    while group < len(parts.loops):
        group, sweeps, done, is_slow = iterate(problem, parts, group, sweeps, done)
        if is_slow:
            from .slow_loops import SlowLoop

            try:
                SlowLoop(problem, parts.nodes[slice(*parts.starts[group : group + 2])]).solve()
            except FloatingPointError as error:
                raise unsettled(graph) from error
            group, sweeps = group + 1, 0
    values = Values(*np.full((2, len(is_end), columns), np.nan))
    values.means[parts.nodes] = bounds[parts.nodes, :, LOW]
    values.sizes[parts.nodes] = bounds[parts.nodes, :, SIZE]
    return values, problem.weights


def policy_values(
    graph: RulesGraph, parts: Components, weights: I64, payoffs: Any, endless: Any = 0.0
) -> Values:
    """The values of a fixed policy, for payoffs that are given by ending and column.

    It values the nodes of `parts`, which must include all that these weights lead to.
    """
    no_aims = np.zeros(len(graph.arrays.seats), np.int8)
    return best_values(graph, parts, weights, Values(payoffs, abs(payoffs)), endless, no_aims)[0]
