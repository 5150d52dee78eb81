"""The mean payoff from every node of a graph, under a fixed policy or under best play.

Importing this loads numba.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import I64
from ...errors import GameError, LimitError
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


def endless_gain(graph: RulesGraph, node: int) -> GameError:
    return graph.referee.fault(
        graph.state_of(node),
        "from there optimal could gain without end, in a loop that it need never leave; end that"
        " loop, or give the seat a threshold, random or a function",
    )


def amounts_of(graph: RulesGraph) -> Any:
    """A column for each seat. The rows are the payoffs by ending, and then any gains by entry."""
    rows = [*(ending.payoffs for ending in graph.endings), *graph.gains]
    return np.array(rows, float).reshape(-1, graph.referee.moves.players)


def _chances(arrays: GraphArrays) -> Any:
    """The chance of each entry of a label."""
    earlier = np.append(0, arrays.entry_bounds)[:-1]
    earlier[arrays.first_entries[:-1]] = 0
    totals = arrays.entry_bounds[arrays.first_entries[1:] - 1]
    return (arrays.entry_bounds - earlier) / np.repeat(totals, np.diff(arrays.first_entries))


def by_choice(graph: RulesGraph, by_node: Any) -> Any:
    """Each choice gets the entry of its node."""
    return np.repeat(by_node, np.diff(graph.arrays.first_choices), axis=0)


def label_means(graph: RulesGraph, by_entry: Any) -> Any:
    """For each label, the mean of each column over its entries. Without entries there are none."""
    if not len(by_entry):
        return by_entry
    weighted = _chances(graph.arrays)[:, None] * by_entry
    return np.add.reduceat(weighted, graph.arrays.first_entries[:-1])


def after_choices(graph: RulesGraph, values: Values, amounts: Any) -> Values:
    """What each choice is worth to the seat that makes it, with its own gain."""
    arrays, gains = graph.arrays, amounts[len(graph.endings) :]
    columns, found = by_choice(graph, arrays.seats.clip(0, amounts.shape[1] - 1)), []
    for by_node, by_entry in zip(values, (gains, abs(gains)), strict=True):
        own_columns = columns.clip(0, by_node.shape[1] - 1)
        found.append(choice_means(arrays, _chances(arrays), by_node, own_columns))
        if len(gains):
            found[-1] += label_means(graph, by_entry)[arrays.choice_labels, columns]
    return Values(*found)


def best_values(
    graph: RulesGraph, parts: Components, weights: I64, paid: Values, endless: Any, aims: Any
) -> tuple[Values, I64]:
    """The values if nodes choose by their `aims`, as a `Problem` has them, and the weights then.

    `paid` has the rows of `amounts_of`. A node from which no round can end is worth what `endless`
    gives it.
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
    earned = np.stack([label_means(graph, each[len(graph.endings) :]) for each in paid], axis=-1)
    problem = Problem(arrays, _chances(arrays), weights.copy(), aims, tie, bounds, is_known, earned)
    group = sweeps = done = 0
    while group < len(parts.loops):
        group, sweeps, done, is_slow = iterate(problem, parts, group, sweeps, done)
        if is_slow:
            from .slow_loops import EndlessGainError, SlowLoop

            try:
                SlowLoop(problem, parts.nodes[slice(*parts.starts[group : group + 2])]).solve()
            except FloatingPointError as error:
                raise unsettled(graph) from error
            except EndlessGainError as error:
                raise endless_gain(graph, *error.args) from error
            group, sweeps = group + 1, 0
    values = Values(*np.full((2, len(is_end), columns), np.nan))
    values.means[parts.nodes] = bounds[parts.nodes, :, LOW]
    values.sizes[parts.nodes] = bounds[parts.nodes, :, SIZE]
    return values, problem.weights


def policy_values(
    graph: RulesGraph, parts: Components, weights: I64, payoffs: Any, endless: Any = 0.0
) -> Values:
    """The values of a fixed policy, for payoffs that have the rows of `amounts_of`.

    It values the nodes of `parts`, which must include all that these weights lead to.
    """
    no_aims = np.zeros(len(graph.arrays.seats), np.int8)
    return best_values(graph, parts, weights, Values(payoffs, abs(payoffs)), endless, no_aims)[0]
