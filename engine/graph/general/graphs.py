"""Finds the graph of a match: in memory, on the disk, or by exploring what it needs."""

import logging
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count
from threading import Lock
from typing import Any
from uuid import uuid4

from ...basics import MAX_GRAPH_EDGES, MAX_GRAPH_STATES, LimitError
from ...matches import Match
from ...rules import (
    OPTIMAL,
    BaseGame,
    Function,
    GeneralReferee,
    StoredPolicy,
    ToMove,
    general_referee_of,
    label,
    settings_of,
)
from ..explore import Keep, explore
from . import disk_cache
from .game_graph import GameGraph, arrays_of
from .sample import sample_of
from .seats import ASKED_TWICE, function_weights, is_known, threshold_move

SMALLEST_SAVED = 100_000  # edges
KEPT_IN_MEMORY = 3
PROGRESS_EVERY = 200_000  # edges

log = logging.getLogger("twentyone")
_recent: OrderedDict[object, GameGraph] = OrderedDict()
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


def _explored(referee: GeneralReferee, keep: Keep, key: str | None, most_edges: int) -> GameGraph:
    """A game that passes the limit is noted on the disk, so that the next run knows at once."""
    told = 0

    def watch(states: list[Hashable], edges: int) -> None:
        nonlocal told
        if edges > most_edges or len(states) > MAX_GRAPH_STATES:
            if edges > SMALLEST_SAVED:
                disk_cache.save(
                    key, {"more_edges_than": most_edges if edges > most_edges else MAX_GRAPH_EDGES}
                )
            raise _too_big(referee.game)
        if edges > told + PROGRESS_EVERY:
            told = edges
            log.info("exploring", extra={"game": referee.game.name, "states": len(states)})

    try:
        arrays = arrays_of(explore(referee, watch, keep=keep)[0])
    finally:
        if told:
            log.info("explored")
    if len(arrays["targets"]) < SMALLEST_SAVED:
        return GameGraph(referee, arrays, None)
    stamp = uuid4().hex  # a solution on disk belongs to this very exploration
    disk_cache.save(key, arrays | {"stamp": stamp})
    return GameGraph(referee, arrays, key and stamp)


def _loaded(
    referee: GeneralReferee, keep: Keep, key: str | None, most_edges: int
) -> GameGraph | None:
    arrays = disk_cache.load(key) or {}
    if arrays.get("more_edges_than", -1) >= most_edges:
        raise _too_big(referee.game)
    graph = GameGraph(referee, arrays, str(arrays["stamp"])) if "stamp" in arrays else None
    return graph if graph and graph.fits_the_code(keep) else None


def _disk_key(referee: GeneralReferee, followed: Sequence[StoredPolicy | None]) -> str | None:
    source = disk_cache.source_hash(type(referee.game))
    if source is None or any(isinstance(policy, Function) for policy in followed):
        return None
    return f"{source} {settings_of(referee.game)} {sample_of(referee).fingerprint} {followed}"


def graph_for(
    match: Match, most_edges: int = MAX_GRAPH_EDGES, *, from_disk: bool = True
) -> GameGraph:
    """Raises `LimitError` if it is not at hand, and has more edges than that."""
    referee, followed = general_referee_of(match.game), followed_policies(match)
    place, most_edges = (match.game, followed), min(most_edges, MAX_GRAPH_EDGES)
    if (graph := _recent.get(place)) is None:
        with _lock:  # two players at the web table should not explore the same game twice
            keep, key = (
                _keeper(match.game, followed),
                _disk_key(referee, followed) if from_disk else None,
            )
            graph = (
                _recent.get(place)
                or _loaded(referee, keep, key, most_edges)
                or _explored(referee, keep, key, most_edges)
            )
            _recent[place] = graph
            while len(_recent) > KEPT_IN_MEMORY:
                _recent.popitem(last=False)
    return graph
