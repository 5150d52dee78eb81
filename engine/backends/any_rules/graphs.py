"""Finds the graph of a match: in memory, on the disk, or by exploring what it needs."""

import logging
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count, islice
from statistics import fmean
from threading import Lock
from typing import Any

from ...errors import LimitError
from ...limits import MAX_GRAPH_EDGES, MAX_GRAPH_STATES
from ...play import Match
from ...rules import (
    HUMAN,
    OPTIMAL,
    BaseGame,
    Function,
    StoredPolicy,
    ToMove,
    cached_by_game,
    is_built_in,
    label,
)
from ..graph import Keep, explore
from . import disk_cache
from .disk_cache import Arrays
from .policies import ASKED_TWICE, function_weights, is_known, threshold_move
from .random_play import walk_at_random
from .referee import RulesReferee, rules_referee_of
from .rules_graph import RulesGraph, arrays_of

SMALLEST_SAVED = 100_000  # edges
KEPT_IN_MEMORY = 3
PROGRESS_EVERY = 200_000  # edges
SAMPLED_STEPS = {20_000: 3000, 200_000: 30_000}
"""Once so many edges are explored, so many steps of play are sampled to see if more is in vain."""
SAMPLING_MARGIN = 1.25
FEWEST_REPEATS = 20  # With fewer states that come up twice, a small sample says too little.

log = logging.getLogger("twentyone")
_recent: OrderedDict[object, RulesGraph] = OrderedDict()
_lock = Lock()


def followed_policies(match: Match) -> tuple[StoredPolicy | None, ...]:
    """For each seat, the policy whose moves alone are explored, or `None` for every legal move.

    A log holds `optimal` in the order of a graph's nodes. Its reader has to build the same graph
    without any function's code, so beside `optimal` no function is followed.
    """
    has_optimal = OPTIMAL in map(label, match.policies)
    return tuple(
        policy if isinstance(policy, int) or (is_known(policy) and not has_optimal) else None
        for policy in match.policies
    )


def _keeper(game: Any, followed: Sequence[StoredPolicy | None]) -> Keep:
    askings = count()

    def keep(state: Hashable, turn: ToMove) -> Iterable[Any]:
        seat, legal = turn
        if len(legal) == 1 or (policy := followed[seat]) is None:
            return legal  # type: ignore[no-any-return]
        if isinstance(policy, int):
            return (threshold_move(game, policy, state, legal),)
        twice = next(askings) < ASKED_TWICE
        return compress(legal, function_weights(policy, state, legal, twice=twice))

    return keep


def _too_big(game: BaseGame) -> LimitError:
    return LimitError(
        f"{game.name} is too big for exact values and best play: under these policies it has more"
        f" than {MAX_GRAPH_STATES:,} states or {MAX_GRAPH_EDGES:,} edges. With other policies than"
        " optimal, play, simulate, sweep and every reader of logs but review still work"
    )


def _surely_has_more(referee: RulesReferee, keep: Keep, most_edges: int, steps: int) -> bool:
    """Whether states come back so seldom in play that the graph must pass its limits.

    This is Chao's (1984) estimate of a number of species, which errs on the low side.
    """
    visits = Counter(islice(walk_at_random(referee, keep), steps))
    times = Counter(visits.values())
    if times[2] < FEWEST_REPEATS and steps < max(SAMPLED_STEPS.values()):
        return False
    states = (len(visits) + times[1] * (times[1] - 1) / (2 * times[2] + 2)) / SAMPLING_MARGIN
    edges_a_state = fmean(
        sum(len(referee.branches(state, turn.seat, move).events) for move in keep(state, turn))
        for state, turn in islice(visits, 0, None, 20)
    )
    return states > MAX_GRAPH_STATES or states * edges_a_state > most_edges


@cached_by_game
def _edges_seen(referee: RulesReferee) -> Counter[object]:
    """By the policies that were followed, how far a search got. No shorter one need be tried."""
    return Counter()


def _explored(match: Match, most_edges: int, estimate: bool) -> Arrays:
    """With `estimate`, a game that turns out to be large is sampled before it is explored on."""
    referee, followed = rules_referee_of(match.game), followed_policies(match)
    keep, seen = _keeper(match.game, followed), _edges_seen(referee)
    told, samples = 0, sorted(SAMPLED_STEPS.items()) if estimate else []

    def watch(states: list[Hashable], edges: int) -> None:
        nonlocal told
        is_too_big = edges > most_edges or len(states) > MAX_GRAPH_STATES
        if samples and edges > samples[0][0] and not is_too_big:
            is_too_big = _surely_has_more(referee, keep, most_edges, samples.pop(0)[1])
        if is_too_big:
            seen[followed] = max(seen[followed], edges)
            raise _too_big(match.game)
        if edges > told + PROGRESS_EVERY:
            told = edges
            log.info("exploring", extra={"game": match.game.name, "states": len(states)})

    if seen[followed] > most_edges:
        raise _too_big(match.game)
    try:
        return arrays_of(explore(referee, watch, keep=keep)[0])
    finally:
        if told:
            log.info("explored")


def _found(match: Match, most_edges: int, from_disk: bool) -> RulesGraph:
    """The graph from the disk, or else a newly explored one."""
    game, referee, followed = match.game, rules_referee_of(match.game), followed_policies(match)
    is_all_ours = is_built_in(game) and not any(isinstance(each, Function) for each in followed)
    key = f"{game!r} {followed}" if is_all_ours and from_disk else None
    if arrays := disk_cache.load(key):
        return RulesGraph(referee, arrays, key)
    # Only a solve and an optimal seat are worth exploring to the limit, whatever the estimate.
    is_solving = most_edges == MAX_GRAPH_EDGES and HUMAN not in match.policies
    estimate = not (is_solving or OPTIMAL in map(label, match.policies))
    arrays = _explored(match, most_edges, estimate)
    key = key if len(arrays["targets"]) >= SMALLEST_SAVED else None
    disk_cache.save(key, arrays)
    return RulesGraph(referee, arrays, key)


def graph_for(
    match: Match, most_edges: int = MAX_GRAPH_EDGES, *, from_disk: bool = True
) -> RulesGraph:
    """The match's graph. Raises `LimitError` if it is not at hand and has more edges than that."""
    referee, followed = place = rules_referee_of(match.game), followed_policies(match)
    most_edges = min(most_edges, MAX_GRAPH_EDGES)
    if (graph := _recent.get(place)) is None:
        with _lock:  # two players at the web table should not explore the same game twice
            graph = _recent[place] = _recent.get(place) or _found(match, most_edges, from_disk)
            while len(_recent) > KEPT_IN_MEMORY:
                _recent.popitem(last=False)
            if not any(isinstance(each, Function) for each in followed):  # it would keep them alive
                _edges_seen(referee)[followed] = len(graph.arrays.targets)
    return graph
