"""Finds the payoffs that a match can give, which its intervals have to allow for."""

from typing import Any

from ...basics import Numbering, UsageError
from ...matches import Match
from ...rules import OPTIMAL, label
from .graphs import graph_for
from .solver import QUICK_EDGES


def possible_payoffs(match: Match) -> frozenset[tuple[Any, ...]] | None:
    """The payoffs of every ending under the match's policies, or `None` if its graph is large."""
    try:
        graph = graph_for(match, QUICK_EDGES, from_disk=False)
    except UsageError:
        return None
    if len(graph.arrays.targets) > QUICK_EDGES:  # a long run has left a larger graph at hand
        return None
    if OPTIMAL not in map(label, match.policies):
        return frozenset(ending.payoffs for ending in graph.endings)
    # Beside an optimal seat, the graph also holds the moves that are never made.
    from .solutions import given_weights, playing_weights

    weights = (playing_weights if OPTIMAL in match.policies else given_weights)(match, graph)
    reached = Numbering(0)
    for node in reached.in_order:
        for choice in filter(weights.item, graph.choices_of(node)):
            reached.add(target for _, _, target in graph.edges_of(choice))
    endings = {*graph.arrays.node_endings[reached.in_order].tolist()} - {-1}
    return frozenset(graph.endings[ending].payoffs for ending in endings)
