"""Policies, and the seats that hold them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar, Final

from attrs import field, frozen

from twentyone.events import Seat

from ..basics.errors import GameError, UsageError
from ..basics.limits import MAX_NAME, whole
from ..compiler.graph import StateGraph, graph_of
from ..statistics.cells import Label
from .game import AnyGame, Move
from .referee import Referee

OPTIMAL: Final = "optimal"
CHASE: Final = "chase"
HUMAN: Final = "human"
NAMED = (OPTIMAL, CHASE, HUMAN)

DRAW, HOLD, EITHER = b"dh?"
Moves = bytes
"""A policy on tables: DRAW or HOLD for each node, or EITHER where the choice is still open."""


@frozen
class Chart:
    """A custom policy as data: a letter, d or h, for each state in which its seat has a choice."""

    name: str
    moves: str = field(repr=False)


StoredPolicy = int | str | Chart
"""A policy in the form that a log can hold."""
Policy = StoredPolicy | Callable[[Any], Move]
"""A threshold to hold on, "optimal", "chase", or a pure function from state to move."""


@frozen
class Player:
    """The seat whose wins are counted. Without a policy it takes the game's default."""

    policy: Policy | None = None
    name: str | None = None
    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Dealer:
    """The player's opponent. Without a policy it takes the game's default."""

    policy: Policy | None = None
    seat: ClassVar[Seat] = Seat.DEALER


def label(rule: StoredPolicy | None) -> Label | None:
    """What tables and JSON call a policy."""
    return rule.name if isinstance(rule, Chart) else rule


def check_name(what: str, name: str) -> str:
    """A name that a log can hold."""
    if not 0 < len(name) <= MAX_NAME or any("\ud800" <= letter <= "\udfff" for letter in name):
        raise UsageError(f"{what} must be 1 to {MAX_NAME} characters of valid text")
    return name


def _chart(game: AnyGame, seat: Seat, function: Callable[[Any], Move]) -> Chart:
    name = getattr(function, "__name__", type(function).__name__)
    letters = []
    for state in graph_of(game).choices[seat].values():
        try:
            letters.append(Move(function(state))[0])
        except Exception as error:
            raise GameError(
                f"the policy {name} fails in the state {state!r}: {type(error).__name__}:"
                f" {error}. It must return Move.DRAW or Move.HOLD"
            ) from error
    return Chart(f"{name}()" if name in NAMED else name, "".join(letters))


def stored_policy(game: AnyGame, occupant: Player | Dealer) -> StoredPolicy | None:
    """A seat's policy, checked against the game and turned into data; `None` if it needs none."""
    seat, policy = occupant.seat, occupant.policy
    if seat not in game.default_policies:
        if policy is not None:
            raise UsageError(f"{game.name} has no decisions for a {seat}; give it no policy")
        return None
    if policy is None:
        return game.default_policies[seat]
    if callable(policy):
        policy = _chart(game, seat, policy)
    if isinstance(policy, Chart):
        choices = len(graph_of(game).choices[seat])
        if len(policy.moves) != choices or policy.moves.strip("dh") or policy.name in NAMED:
            raise UsageError(f"the {seat}'s chart does not fit {game.name}")
        check_name("a policy's name", policy.name)
        return policy
    if not isinstance(policy, str):
        return whole(f"the {seat}'s threshold", policy, game.thresholds[0], game.thresholds[-1])
    if policy not in (OPTIMAL, HUMAN if seat == Seat.PLAYER else CHASE):
        others = "optimal" if seat == Seat.PLAYER else "optimal, chase"
        cause = "chase is for dealers" if policy == CHASE else f"{policy!r:.60} is no {seat} policy"
        raise UsageError(f"{cause}; give the {seat} a threshold, {others} or FILE.py:NAME")
    return policy


def simple_move(referee: Referee, state: Any, total: int, rule: StoredPolicy | None) -> Move | None:
    """The choice of a policy that needs no tables, or `None` from any other."""
    if isinstance(rule, int):
        holds = total >= rule
    elif rule == CHASE:
        holds = total > referee.total(state, Seat.PLAYER)
    else:
        return None
    return Move.HOLD if holds else Move.DRAW


@lru_cache(maxsize=512)
def open_moves(graph: StateGraph, seat: Seat, rule: StoredPolicy | None) -> Moves:
    """A policy on tables, with the choices of a human or of `optimal` left open."""
    moves = bytearray([DRAW if node.draws else HOLD for node in graph.nodes])
    chart = iter(rule.moves if isinstance(rule, Chart) else "")
    for number, state in graph.choices[seat].items():
        move = simple_move(graph.referee, state, graph.nodes[number].total, rule)
        moves[number] = ord((move or next(chart, "?"))[0])
    return bytes(moves)
