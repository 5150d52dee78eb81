"""A match's policies as weights on its graph, and what every node is worth under them.

Importing this loads numba.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from ...basics import I32, I64, LimitError, MisfitTableError, UnsupportedRulesError
from ...matches import Match
from ...rules import HUMAN, OPTIMAL, Chart, Function, label, seat_words
from . import disk_cache
from .game_graph import GameGraph
from .kernels.components import Components, components_of, find_ends
from .kernels.values import Problem, best_choices, choice_values, iterate
from .seats import ASKED_TWICE, function_weights

MOST_ERROR = 1e-9  # of a value, as a share of the largest payoff
FIRST_PLACE = ord("0")  # a log's table of best moves has the character of this plus each place


class Solution(NamedTuple):
    values: Any
    """By node and seat: the mean payoff."""
    choice_values: Any
    """By choice: the mean payoff of the seat that makes it."""
    weights: I64
    """By choice. Where a seat plays best, its choice has 1 and the others have 0."""


def _open_seats(match: Match) -> list[int]:
    """The seats that play best, as far as the solver is concerned."""
    return [seat for seat, policy in enumerate(match.policies) if policy in (OPTIMAL, HUMAN)]


def _table_places(graph: GameGraph, seat: int, table: Chart) -> tuple[I64, I64]:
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


def given_weights(match: Match, graph: GameGraph) -> I64:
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


def _check_ends(graph: GameGraph, parts: Components, weights: I64, spare: Any) -> None:
    """Refuses weights under which a round may never end, after trying the `spare` choices."""
    if not parts.loops.any():
        return
    can_end = find_ends(graph.arrays, parts, weights, spare)
    if can_end[parts.nodes].all():
        return
    reached = components_of(graph.arrays, weights).nodes
    if len(stuck := reached[~can_end[reached]]):
        raise graph.referee.fault(
            graph.state_of(int(stuck.min())),
            "from there the round never ends under these policies; give the seats others",
        )


def _check_open_seats(graph: GameGraph, seats: list[int]) -> None:
    """With a loop, best play is well defined only if one seat's gain is the other's loss."""
    sums = {sum(ending.payoffs[seat] for seat in seats) for ending in graph.endings}
    if len(seats) > 2 or (len(seats) == 2 and len(sums) > 1):
        raise UnsupportedRulesError(
            f"{graph.referee.game.name} has loops, so best play is known only for one seat, or for"
            " two whose payoffs have a constant sum. A person counts as such a seat. Give the other"
            " seats a threshold, random or a function"
        )


def _first_values(problem: Problem, parts: Components, seats: list[int]) -> Any:
    """A loop starts on the worst ending for whoever chooses in it, so stalling gains nothing."""
    arrays, payoffs = problem.graph, problem.payoffs
    values = np.zeros((len(arrays.seats), payoffs.shape[1]))
    if seats and parts.loops.any():
        first_chooses = (problem.chooses & (arrays.seats == seats[0]))[parts.nodes]
        by_group = np.where(
            np.logical_or.reduceat(first_chooses, parts.starts[:-1]), seats[0], seats[-1]
        )
        values[parts.nodes] = payoffs[
            payoffs.argmin(axis=0)[np.repeat(by_group, np.diff(parts.starts))]
        ]
    return values


def _too_slow(graph: GameGraph) -> LimitError:
    return LimitError(
        f"the values of {graph.referee.game.name} do not settle, since its loops are left too"
        " seldom; simulate it"
    )


def _iterate(
    graph: GameGraph, problem: Problem, parts: Components, values: Any, watched: Sequence[int]
) -> None:
    if not iterate(problem, parts, values, np.isin(range(values.shape[1]), watched)):
        raise _too_slow(graph)


def _check_settled(graph: GameGraph, problem: Problem, parts: Components) -> None:
    """Values that hardly move only seem settled. The chance of ending, known to be 1, shows it."""
    ends = np.zeros((len(graph.arrays.seats), 1))
    paying_one = problem._replace(payoffs=np.ones((len(graph.endings), 1)), scale=1.0)
    _iterate(graph, paying_one, parts, ends, [0])
    if ends[0, 0] < 1 - MOST_ERROR:
        raise _too_slow(graph)


def _solved(match: Match, graph: GameGraph) -> Solution:
    arrays, weights, seats = graph.arrays, given_weights(match, graph), _open_seats(match)
    parts, everyone = components_of(arrays, weights), range(len(match.policies))
    if not (seats and graph.endings):
        _check_ends(graph, parts, weights, np.zeros(len(weights), np.bool_))
    if parts.loops.any():
        _check_open_seats(graph, seats)
    sizes = np.diff(arrays.first_entries)
    earlier = np.concatenate([[0], arrays.entry_bounds])[:-1]
    earlier[arrays.first_entries[:-1]] = 0
    chances = (arrays.entry_bounds - earlier) / np.repeat(
        arrays.entry_bounds[arrays.first_entries[1:] - 1], sizes
    )
    payoffs = np.array([ending.payoffs for ending in graph.endings], float)
    chooses = np.isin(arrays.seats, seats) & (np.diff(arrays.first_choices) > 1)
    problem = Problem(arrays, chances, weights, chooses, payoffs, float(abs(payoffs).max()))
    values = _first_values(problem, parts, seats)
    _iterate(graph, problem, parts, values, seats[:1] or everyone)
    if seats:
        weights, is_best = best_choices(problem, choice_values(problem, values))
        _check_ends(graph, parts, weights, is_best)
        problem = problem._replace(weights=weights, chooses=np.zeros_like(chooses))
        _iterate(graph, problem, parts, values, everyone)
    if parts.loops.any():
        _check_settled(graph, problem, parts)
    return Solution(values, choice_values(problem, values), weights)


@lru_cache(maxsize=3)
def _solution(match: Match, graph: GameGraph) -> Solution:
    is_saved = (
        graph.key and _open_seats(match) and all(isinstance(p, int | str) for p in match.policies)
    )
    key = f"{graph.key} solved for {match.policies}" if is_saved else None
    if saved := disk_cache.load(key):
        return Solution(**saved)
    disk_cache.save(key, (solution := _solved(match, graph))._asdict())
    return solution


def solution_of(match: Match, graph: GameGraph) -> Solution:
    """A person is taken to play best."""
    policies = tuple(OPTIMAL if policy == HUMAN else policy for policy in match.policies)
    return _solution(evolve(match, policies=policies, name=None), graph)


def playing_weights(match: Match, graph: GameGraph) -> I64:
    """The weights by which computers play. Those that may never end a round are refused."""
    if OPTIMAL in match.policies:
        return solution_of(match, graph).weights
    weights = given_weights(match, graph)
    parts = components_of(graph.arrays, weights)
    _check_ends(graph, parts, weights, np.zeros(len(weights), np.bool_))
    return weights


def best_places(match: Match, graph: GameGraph) -> I32:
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


def best_move_tables(match: Match, graph: GameGraph) -> list[str]:
    """For each optimal seat, a character for its move at each node where it chooses."""
    places = (best_places(match, graph) + FIRST_PLACE).astype("<u4")
    seats = [seat for seat, policy in enumerate(match.policies) if label(policy) == OPTIMAL]
    return [places[graph.choosing_nodes(seat)].tobytes().decode("utf-32-le") for seat in seats]
