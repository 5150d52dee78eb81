"""A match's policies as weights on its graph, and what every node is worth under them.

Importing this loads numba.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from ...arrays import I32, I64
from ...errors import MisfitTableError, UnsupportedRulesError
from ...play import Match
from ...rules import HUMAN, OPTIMAL, Chart, Function, label, seat_words
from . import disk_cache
from .kernels.components import Components, components_of, find_ends
from .kernels.values import MOST_GAINS
from .node_values import (
    TIE,
    Values,
    after_choices,
    amounts_of,
    best_values,
    by_choice,
    endless_gain,
    label_means,
    policy_values,
    unsettled,
)
from .policies import ASKED_TWICE, function_weights
from .rules_graph import RulesGraph

ACCURACY = 5e-10  # of a value; the docs promise twice this
ROUNDING, LOOP_ROUNDING = 1e-14, 2e-12  # of a value, as a share of its size
FIRST_PLACE = ord("0")  # a log's table writes a move's place among the legal ones from here up


class Solution(NamedTuple):
    values: Any
    """By node and seat: the mean payoff."""
    sizes: Any
    """By seat: the mean of a round's payoff without its sign, which says what rounding to allow."""
    choice_values: Any
    """By choice: the mean payoff of the seat that makes it."""
    choice_sizes: Any
    """By choice: the mean of that payoff without its sign."""
    weights: I64
    """By choice. Where a seat plays best, its choice has 1 and the others have 0."""


def _open_seats(match: Match) -> list[int]:
    """The seats that play best, as far as the solver is concerned."""
    return [seat for seat, policy in enumerate(match.policies) if policy in (OPTIMAL, HUMAN)]


def _table_places(graph: RulesGraph, seat: int, table: Chart) -> tuple[I64, I64]:
    """The nodes at which the seat chooses, and the place of the table's choice at each."""
    nodes, places = (
        graph.choosing_nodes(seat),
        np.frombuffer(table.moves.encode("utf-32-le"), np.int32) - FIRST_PLACE,
    )
    sizes = np.diff(graph.arrays.first_choices)[nodes]
    if len(places) != len(nodes) or ((places < 0) | (places >= sizes)).any():
        raise MisfitTableError(
            f"the recorded best moves of {seat_words(seat)} do not fit its rules"
        )
    return nodes, places.astype(np.int64)


def given_weights(match: Match, graph: RulesGraph) -> I64:
    """The weights of recorded tables and of functions. Every other choice has 1."""
    arrays, states = graph.arrays, cache(graph.states)
    weights = np.ones(len(arrays.choice_labels), np.int64)
    for seat, policy in enumerate(match.policies):
        if isinstance(policy, Chart):
            nodes, places = _table_places(graph, seat, policy)
            is_chosen_here = np.isin(np.arange(len(arrays.seats)), nodes)
            weights[np.repeat(is_chosen_here, np.diff(arrays.first_choices))] = 0
            weights[arrays.first_choices[nodes] + places] = 1
        elif isinstance(policy, Function) and policy.call is not None:
            for asked, node in enumerate(graph.choosing_nodes(seat).tolist()):
                state, choices = states()[node], graph.choices_of(node)
                legal = match.stepper.legal_moves(state)
                given = function_weights(policy, state, legal, twice=asked < ASKED_TWICE)
                is_whole = len(given) == len(choices)
                weights[choices.start : choices.stop] = (
                    given if is_whole else [*filter(None, given)]
                )
    return weights


def _check_ends(graph: RulesGraph, parts: Components, weights: I64, spare: Any = None) -> Any:
    """Does what `find_ends` does, and refuses weights under which a round may still never end."""
    can_end = find_ends(graph.arrays, parts, weights, spare)
    if can_end[parts.nodes].all():
        return can_end
    reached = components_of(graph.arrays, weights).nodes
    if len(stuck := reached[~can_end[reached]]):
        raise graph.referee.fault(
            graph.state_of(int(stuck.min())),
            "from there the round never ends under these policies; give the seats others",
        )
    return can_end


def _have_one_aim(graph: RulesGraph, seats: list[int]) -> bool:
    """Whether one payoff says all: there is one seat, or one seat's gain is the other's loss."""
    sums = {sum(ending.payoffs[seat] for seat in seats) for ending in graph.endings}
    is_constant = len(sums) == 1 and not any(sum(g[seat] for seat in seats) for g in {*graph.gains})
    return len(seats) == 1 or (len(seats) == 2 and is_constant)


def _check_gains_end(
    graph: RulesGraph, parts: Components, weights: I64, payoffs: Any, seats: list[int]
) -> None:
    """Refuses a gain for these seats by a move that only repeats itself, or in a loop without exit.

    `SlowLoop` finds every other way to gain without end.
    """
    arrays, nodes = graph.arrays, by_choice(graph, np.arange(len(graph.arrays.seats)))
    gains = label_means(graph, payoffs[len(graph.endings) :])[arrays.choice_labels]
    sources = np.repeat(nodes, np.diff(arrays.first_edges))
    repeats = np.logical_and.reduceat(arrays.targets == sources, arrays.first_edges[:-1])
    is_looping = np.isin(nodes, parts.nodes[np.repeat(parts.loops, np.diff(parts.starts))])
    is_trapped = ~find_ends(arrays, parts, weights)[nodes]
    for seat in seats:
        is_free = is_trapped | (repeats & (arrays.seats[nodes] == seat))
        for node in nodes[is_looping & is_free & (weights > 0) & (gains[:, seat] > 0)][:1]:
            raise endless_gain(graph, int(node))


def _endless_values(graph: RulesGraph, parts: Components, payoffs: Any, seats: list[int]) -> Any:
    """By node: a round that never ends pays like the worst ending for whoever chooses in it.

    Gains can make any round that ends worse than that, so then it pays far less.
    """
    chooses = np.isin(parts.nodes, graph.choosing_nodes(seats[0]))
    by_group = np.where(np.logical_or.reduceat(chooses, parts.starts[:-1]), seats[0], seats[-1])
    losers = np.zeros(len(graph.arrays.seats), np.int64)
    losers[parts.nodes] = np.repeat(by_group, np.diff(parts.starts))
    endings, gains = np.split(payoffs, [len(graph.endings)])
    penalty = MOST_GAINS * (abs(payoffs).max() or 1) if len(gains) else 0
    penalties = penalty * (1 - 2 * np.eye(payoffs.shape[1]))
    return (endings[endings.argmin(axis=0)] + penalties)[losers]


def _tied_choices(graph: RulesGraph, values: Values, payoffs: Any) -> Any:
    """By choice: whether no other choice at its node is clearly better for the seat.

    A log's table also has nodes that another seat's function never leads to. Their moves are part
    of its digest, and come from counting such nodes as worth 0.
    """
    counts = np.diff(graph.arrays.first_choices)
    known = Values(*(np.where(np.isnan(each), 0, each) for each in values))
    worth, widths = after_choices(graph, known, payoffs)
    widths *= TIE / 2
    floors = np.maximum.reduceat(worth - widths, graph.arrays.first_choices[:-1][counts > 0])
    return worth + widths >= np.repeat(floors, counts[counts > 0])


def _first_that_ends(graph: RulesGraph, parts: Components, weights: I64, is_best: Any) -> I64:
    """The weights, with each node that has best choices on the first that lets the round end."""
    best, nodes = np.flatnonzero(is_best), by_choice(graph, np.arange(len(graph.arrays.seats)))
    weights = np.where(np.isin(nodes, nodes[best]), 0, weights)
    weights[best[np.diff(nodes[best], prepend=-1) > 0]] = 1
    find_ends(graph.arrays, parts, weights, is_best)
    return weights


def _highest_values(
    graph: RulesGraph, parts: Components, weights: I64, payoffs: Any, endless: Any, seats: list[int]
) -> tuple[Values, I64]:
    """The most that each of these seats can get from each node, and weights that get it."""
    movers = graph.arrays.seats
    aims = (np.isin(movers, seats) & (np.diff(graph.arrays.first_choices) > 1)).astype(np.int8)
    if _have_one_aim(graph, seats):
        aims[movers != seats[0]] *= -1
        paid = Values(payoffs[:, seats[:1]], abs(payoffs[:, seats]).max(axis=1, keepdims=True))
        first, weights = best_values(graph, parts, weights, paid, endless[:, seats[:1]], aims)
        is_first = np.arange(payoffs.shape[1]) == seats[0]
        means = np.where(is_first, first.means, payoffs[0, seats].sum() - first.means)
        return Values(means, first.sizes), weights
    if parts.loops.any():
        raise UnsupportedRulesError(
            f"{graph.referee.game.name} has loops, so best play is known only for one seat, or for"
            " two whose payoffs have a constant sum. A person counts as such a seat. Give the other"
            " seats a threshold, random or a function"
        )
    return best_values(graph, parts, weights, Values(payoffs, abs(payoffs)), endless, aims)


def _best_play(
    graph: RulesGraph, parts: Components, weights: I64, payoffs: Any, seats: list[int]
) -> tuple[Values, I64]:
    """Every seat's values and the weights, when these seats make their best choices.

    Tied moves keep their order, unless what they lose adds up, as it can in a loop. Then only the
    very best are made. Either way the policy is valued afresh, and must get what was promised.
    """
    if graph.gains:
        _check_gains_end(graph, parts, weights, payoffs, seats)
    movers, endless = graph.arrays.seats, _endless_values(graph, parts, payoffs, seats)
    best, strict = _highest_values(graph, parts, weights, payoffs, endless, seats)
    chooses = np.isin(movers, seats) & (np.diff(graph.arrays.first_choices) > 1)
    is_open = by_choice(graph, chooses)
    is_tied = is_open & _tied_choices(graph, best, payoffs)
    rounding = LOOP_ROUNDING if parts.loops.any() else ROUNDING
    for is_best, share in ((is_tied, rounding), (is_open & (strict > 0), ACCURACY)):
        weights = _first_that_ends(graph, parts, weights, is_best)
        nodes = np.flatnonzero(chooses & _check_ends(graph, parts, weights, is_tied))
        values, own = policy_values(graph, parts, weights, payoffs, endless), (nodes, movers[nodes])
        allowed = _allowed_error(np.maximum(values.sizes, best.sizes)[own], share)
        if (abs(values.means[own] - best.means[own]) <= allowed).all():
            return values, weights
    raise unsettled(graph)


def _allowed_error(sizes: Any, rounding: float) -> Any:
    """It is `ACCURACY`, but less for small payoffs, and more where floats lack the digits."""
    return np.clip(ACCURACY, rounding * sizes, ACCURACY * sizes)


def _solved(match: Match, graph: RulesGraph) -> Solution:
    weights, seats = given_weights(match, graph), _open_seats(match)
    parts = components_of(graph.arrays, weights)
    payoffs = amounts_of(graph)
    if seats and graph.endings:
        values, weights = _best_play(graph, parts, weights, payoffs, seats)
    else:
        _check_ends(graph, parts, weights)
        values = policy_values(graph, parts, weights, payoffs)
    choice_values, choice_sizes = after_choices(graph, values, payoffs)
    return Solution(
        values.means,
        values.sizes[0].copy(),
        choice_values,
        choice_sizes.astype(np.float32),
        weights,
    )


@lru_cache(maxsize=3)
def _solution(match: Match, graph: RulesGraph) -> Solution:
    is_saved = (
        graph.key and _open_seats(match) and all(isinstance(p, int | str) for p in match.policies)
    )
    key = f"{graph.key} solved for {match.policies}" if is_saved else None
    if saved := disk_cache.load(key):
        return Solution(**saved)
    disk_cache.save(key, (solution := _solved(match, graph))._asdict())
    return solution


def solution_of(match: Match, graph: RulesGraph) -> Solution:
    """The values and weights of a match, in which a person is taken to play best."""
    policies = tuple(OPTIMAL if policy == HUMAN else policy for policy in match.policies)
    return _solution(evolve(match, policies=policies, name=None), graph)


def table_loss(match: Match, graph: RulesGraph, seat: int, table: Chart) -> float:
    """What an optimal seat loses by a table, if the other optimal seats make the most of that."""
    best, (nodes, places) = solution_of(match, graph), _table_places(graph, seat, table)
    if best.weights[graph.arrays.first_choices[nodes] + places].all():
        return 0.0
    played = solution_of(match.with_policy(seat, table), graph)
    loss, size = (
        best.values[0, seat] - played.values[0, seat],
        max(best.sizes[seat], played.sizes[seat]),
    )
    return float(loss) if loss > 2 * _allowed_error(size, LOOP_ROUNDING) else 0.0


def playing_weights(match: Match, graph: RulesGraph) -> I64:
    """The weights by which computers play. Those that may never end a round are refused."""
    if OPTIMAL in match.policies:
        return solution_of(match, graph).weights
    weights = given_weights(match, graph)
    if (parts := components_of(graph.arrays, weights)).loops.any():
        _check_ends(graph, parts, weights)
    return weights


def best_places(match: Match, graph: RulesGraph) -> I32:
    """For each node where an optimal seat chooses, the place of its move among the legal ones."""
    is_solved = OPTIMAL in match.policies
    tables_only = tuple(policy if isinstance(policy, Chart) else None for policy in match.policies)
    weights = (
        solution_of(match, graph).weights
        if is_solved
        else given_weights(evolve(match, policies=tables_only), graph)
    )
    made, firsts = np.flatnonzero(weights), graph.arrays.first_choices[:-1]
    places: I32 = np.append(made, 0)[np.searchsorted(made, firsts)] - firsts
    return places


def best_move_tables(match: Match, graph: RulesGraph) -> list[str]:
    """For each optimal seat, a character for its move at each node where it chooses."""
    places = (best_places(match, graph) + FIRST_PLACE).astype("<u4")
    seats = [seat for seat, policy in enumerate(match.policies) if label(policy) == OPTIMAL]
    return [places[graph.choosing_nodes(seat)].tobytes().decode("utf-32-le") for seat in seats]
