"""Finds out what a `Rules` game can pay, and so what its payoffs mean.

Each search has one fixed budget, so that no answer depends on the rounds of a run.
"""

from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ...errors import GameError, LimitError, UsageError
from ...numbering import Numbering
from ...play import Match
from ...rules import OPTIMAL, RoundEnd, Scoring, ToMove, is_built_in, kind_of_payoffs, label
from ..graph import explore
from .referee import RulesReferee
from .sample import sample_of
from .solver import QUICK_EDGES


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
    if referee.payoffs_are == "shares":  # a game that says so vouches for its extremes
        extremes = frozenset(
            tuple(prize * (s == winner) for s in seats) for winner in (*seats, None)
        )
    kind = referee.payoffs_are or kind_of_payoffs(endings, prize)
    idle = frozenset(seats) - choosers
    is_split = any(0 < amount < prize for payoffs in endings for amount in payoffs)
    return Scoring(referee.seat_names, kind, prize, extremes, idle_seats=idle, is_split=is_split)


def possible_payoffs(match: Match) -> frozenset[tuple[Any, ...]] | None:
    """The payoffs of every ending under the match's policies, or `None` if its graph is large."""
    from .graphs import graph_for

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
