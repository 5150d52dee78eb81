"""The policies of a `Rules` game: what a log holds of them, and the moves that they make."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from ...errors import USER_FAULTS, GameError, UsageError
from ...limits import MAX_TOTAL, whole
from ...rules import (
    HUMAN,
    OPTIMAL,
    RANDOM,
    Chart,
    Function,
    Policy,
    Rules,
    StoredPolicy,
    as_named_in_log,
    check_name,
    name_of,
    seat_words,
)
from .declared_moves import check_weights
from .referee import rules_referee_of

RESERVED = (RANDOM, OPTIMAL, HUMAN)
ASKED_TWICE = 200  # the first choices of a function, to see that it is pure


def _function(call: Callable[..., Any], run: object = None) -> Function:
    return Function(check_name("a policy's name", name_of(call, RESERVED)), call, run)


def stored_policy(game: Rules[Any], seat: int, policy: Policy | None) -> StoredPolicy:
    """A seat's policy, checked against the game."""
    usual = rules_referee_of(game).default_policy
    policy = usual if policy is None else policy
    if callable(policy):
        return _function(policy, None if policy is usual else object())
    if isinstance(policy, Function):  # a log has only the name, but the game has its own default
        usual = as_named_in_log(usual, policy)
        is_usual = policy.call is None and callable(usual) and _function(usual).name == policy.name
        return _function(usual) if is_usual else policy
    if isinstance(policy, Chart) and policy.name == OPTIMAL:
        return policy
    if isinstance(policy, str) and policy in RESERVED:
        return str(policy)
    has_threshold = type(game).threshold is not Rules.threshold
    if has_threshold and not isinstance(policy, str | Chart | PurePath):
        return whole(f"the threshold of {seat_words(seat)}", policy, -MAX_TOTAL, MAX_TOTAL)
    raise UsageError(
        f"{policy!r:.60} is no policy of {game.name}; give {seat_words(seat)}"
        f" {'a threshold, ' if has_threshold else ''}random, optimal or FILE.py:NAME"
    )


def is_known(policy: object) -> bool:
    """Whether this is a threshold, or a function whose code is at hand."""
    return isinstance(policy, int) or (isinstance(policy, Function) and policy.call is not None)


def _fault(policy: Any, state: Hashable, cause: str) -> GameError:
    who = f"the threshold {policy}" if isinstance(policy, int) else f"the policy {policy.name}"
    return GameError(f"{who} fails in the state {state!r}: {cause}")


def _illegal(policy: Any, state: Hashable, move: object, legal: Sequence[Any]) -> GameError:
    listed = ", ".join(map(repr, legal))
    return _fault(policy, state, f"it chooses {move!r:.60}, but the legal moves are {listed:.300}")


def threshold_move(game: Rules[Any], total: int, state: Hashable, legal: Sequence[Any]) -> Any:
    try:
        move = game.threshold(state, total)
    except USER_FAULTS as error:
        raise _fault(total, state, f"{type(error).__name__}: {error}") from error
    if move not in legal:
        raise _illegal(total, state, move, legal)
    return move


def function_weights(
    policy: Any, state: Hashable, legal: Sequence[Any], *, twice: bool = False
) -> list[int]:
    """The weight that a function gives each legal move. Asking `twice` shows that it is pure."""
    try:
        answer = policy.call(state)
        pairs = [*answer.items()] if isinstance(answer, Mapping) else [(answer, 1)]
        check_weights(weight for _, weight in pairs)
        is_pure = not twice or policy.call(state) == answer
    except USER_FAULTS as error:
        raise _fault(policy, state, f"{type(error).__name__}: {error}") from error
    if illegal := [move for move, weight in pairs if weight and move not in legal]:
        raise _illegal(policy, state, illegal[0], legal)
    if not (weights := {move: weight for move, weight in pairs if weight}):
        raise _fault(policy, state, "it gives no move a weight above 0")
    if not is_pure:
        cause = "it gives two answers. For chance, return a mapping of moves to whole weights"
        raise _fault(policy, state, cause)
    return [weights.get(move, 0) for move in legal]
