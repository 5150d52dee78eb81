"""A policy as data: in the form that a log holds, and as one move for each node of the graph."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from twentyone.events import Event, Held, Seat

from ...errors import UsageError
from ...limits import whole
from ...rules import (
    CHASE,
    HUMAN,
    OPTIMAL,
    PLAYER,
    SEAT_NAMES,
    AnyGame,
    Chart,
    Move,
    Policy,
    StoredPolicy,
    checked_chart,
    name_of,
    steady_moves,
)
from .referee import Referee
from .state_graph import StateGraph, graph_of

DRAW, HOLD, EITHER = b"dh?"
Moves = bytes
"""A policy on the graph: DRAW or HOLD for each node, or EITHER where the choice is still open."""

SeatMoves = tuple[Moves, ...]
MOST_CALLS_A_STATE, CALLS_IN_ALL = 64, 10_000
"""About how often a policy function is called, to see that it is pure."""


def move_shown_by(event: Event | None) -> Move:
    """The move that a seat made, given the first event after its choice."""
    return Move.HOLD if isinstance(event, Held) else Move.DRAW


def _chart(game: AnyGame, seat: int, function: Callable[[Any], Move]) -> Chart:
    name, states = name_of(function), [*graph_of(game).choices[seat].values()]
    usage = "It must return Move.DRAW or Move.HOLD"
    calls = max(2, min(MOST_CALLS_A_STATE, CALLS_IN_ALL // (len(states) or 1)))
    where = "in the state {!r}".format
    moves = steady_moves(name, lambda state: Move(function(state)), states, where, usage, calls)
    return Chart(name, "".join(move[0] for move in moves))


def stored_policy(game: AnyGame, number: int, policy: Policy | None) -> StoredPolicy | None:
    """A seat's policy, checked against the game and turned into data; `None` if it needs none."""
    seat = SEAT_NAMES[number]
    if seat not in game.default_policies:
        if policy is not None:
            raise UsageError(f"{game.name} has no decisions for a {seat}; give it no policy")
        return None
    if policy is None:
        return int(game.default_policies[seat])
    if callable(policy):
        policy = _chart(game, number, policy)
    if isinstance(policy, Chart):
        return checked_chart(policy, ["dh"] * len(graph_of(game).choices[number]), seat, game.name)
    if not isinstance(policy, str | PurePath):
        return whole(f"the {seat}'s threshold", policy, game.thresholds[0], game.thresholds[-1])
    if policy == HUMAN and seat == Seat.DEALER:
        raise UsageError(
            f"in {game.name} only the player can be a person or get advice; give the dealer a"
            " policy, and the player none"
        )
    if policy not in (OPTIMAL, HUMAN if seat == Seat.PLAYER else CHASE):
        others = "optimal" if seat == Seat.PLAYER else "optimal, chase"
        cause = "chase is for dealers" if policy == CHASE else f"{policy!r:.60} is no {seat} policy"
        raise UsageError(f"{cause}; give the {seat} a threshold, {others} or FILE.py:NAME")
    return str(policy)


@lru_cache(maxsize=512)
def open_moves(graph: StateGraph, seat: int, policy: StoredPolicy | None) -> Moves:
    """A policy on the graph, with the choices of a human or of `optimal` left open."""
    moves = bytearray([DRAW if node.draws else HOLD for node in graph.nodes])
    chart = iter(policy.moves if isinstance(policy, Chart) else "")
    for number, state in graph.choices[seat].items():
        move = simple_move(graph.referee, state, graph.nodes[number].total, policy)
        moves[number] = ord((move or next(chart, "?"))[0])
    return bytes(moves)


def simple_move(
    referee: Referee, state: Any, total: int, policy: StoredPolicy | None
) -> Move | None:
    """The move of a threshold or of `chase`, or `None` for a policy that needs the graph."""
    if isinstance(policy, int):
        holds = total >= policy
    elif policy == CHASE:
        holds = total > referee.total(state, PLAYER)
    else:
        return None
    return Move.HOLD if holds else Move.DRAW
