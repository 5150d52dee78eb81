"""Finds out what a `Rules` game can pay, and so what its payoffs mean.

Each search has one fixed budget, so that no answer depends on the rounds of a run.
"""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import repeat
from operator import add
from typing import TYPE_CHECKING, Any

from ...arrays import I64
from ...errors import GameError, LimitError, UsageError
from ...numbering import Numbering
from ...play import Match
from ...rules import (
    OPTIMAL,
    Payoffs,
    RoundEnd,
    Scoring,
    ToMove,
    is_built_in,
    kind_of_payoffs,
    label,
)
from ..graph import explore
from .referee import RulesReferee
from .sample import sample_of
from .solver import QUICK_EDGES

if TYPE_CHECKING:
    from .rules_graph import RulesGraph


def _states_found(referee: RulesReferee) -> list[Hashable]:
    """The states that any moves lead to, as far as the budget goes."""
    found: list[Hashable] = []

    def watch(states: list[Hashable], edges: int) -> None:
        nonlocal found
        found = states
        if edges > QUICK_EDGES:
            raise LimitError

    with suppress(UsageError):  # a fault in a state that no round reaches must stop nothing
        explore(referee, watch)
    return found


@lru_cache(maxsize=64)
def scoring_of(referee: RulesReferee) -> Scoring:
    """The game's scoring, under any policies."""
    turns, seats = set[Any](), range(referee.moves.players)
    for state in (
        *sample_of(referee).states,
        *(() if is_built_in(referee.game) else _states_found(referee)),
    ):
        with suppress(GameError):
            turns.add(referee.turn(state))
    endings = {turn.payoffs for turn in turns if isinstance(turn, RoundEnd)}
    choosers = {turn.seat for turn in turns if isinstance(turn, ToMove) and len(turn.moves) > 1}
    prize = max([0, *map(sum, endings)]) or 1
    extremes = None
    if (
        referee.payoffs_are == "shares" and not referee.has_gain
    ):  # a game that says so vouches for its extremes
        extremes = frozenset(
            tuple(prize * (s == winner) for s in seats) for winner in (*seats, None)
        )
    kind = referee.payoffs_are or (
        "scores" if referee.has_gain else kind_of_payoffs(endings, prize)
    )
    idle = frozenset(seats) - choosers
    is_split = any(0 < amount < prize for payoffs in endings for amount in payoffs)
    return Scoring(referee.seat_names, kind, prize, extremes, idle_seats=idle, is_split=is_split)


def possible_payoffs(match: Match) -> frozenset[Payoffs] | None:
    """The payoffs of every ending under the match's policies, or `None` if its graph is large."""
    import numpy as np

    from .graphs import graph_for

    try:
        graph = graph_for(match, QUICK_EDGES, from_disk=False)
    except UsageError:
        return None
    if len(graph.arrays.targets) > QUICK_EDGES:  # a long run has left a larger graph at hand
        return None
    weights = np.ones(len(graph.arrays.choice_labels), np.int64)
    if OPTIMAL in map(label, match.policies):  # the graph then holds moves that are never made
        from .solutions import given_weights, playing_weights

        weights = (playing_weights if OPTIMAL in match.policies else given_weights)(match, graph)
    elif not graph.gains:
        return frozenset(ending.payoffs for ending in graph.endings)
    return _payoffs_reached(graph, weights)


def _payoffs_reached(graph: "RulesGraph", weights: I64) -> frozenset[Payoffs] | None:
    """Walks each node with each sum of gains that a round can have there, up to the budget."""
    nothing: Payoffs = (0,) * graph.referee.moves.players
    reached, found, edges = Numbering((0, nothing)), set(), 0

    @cache
    def edges_from(node: int) -> list[tuple[int, Payoffs]]:
        """Each edge's target and gain."""
        return [
            (target, gain)
            for choice in filter(weights.item, graph.choices_of(node))
            for (_, _, target), gain in zip(
                graph.edges_of(choice),
                graph.gains[graph.entries_of(choice)] or repeat(nothing),
                strict=False,
            )
        ]

    for node, gained in reached.in_order:
        if (ending := graph.arrays.node_endings.item(node)) >= 0:
            found.add(tuple(map(add, gained, graph.endings[ending].payoffs)))
        reached.add((target, tuple(map(add, gained, gain))) for target, gain in edges_from(node))
        if (edges := edges + len(edges_from(node))) > QUICK_EDGES:
            return None
    return frozenset(found)
