"""Looks at the members of a `Rules` class, to tell the contract's from the author's own."""

import inspect
import re
from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType
from typing import Any

from ...errors import GameError
from ...rules import BaseGame, Rules, parts_of

OPTIONAL = (
    *("players", "chance", "threshold", "thresholds", "default_policy", "gain", "round_fields"),
    *("seat_names", "payoffs_are", "show", "score", "show_move", "show_draw", "remark", "version"),
    *("in_words", "how_to_play"),
)
ONLOOKERS = ("gain", "threshold", "show", "score", "remark")
"""The methods that may call `gain` without changing what a round pays."""
LIKENESS = 0.84  # of two names, at which one counts as a slip for the other


def _own_members(kind: type) -> dict[str, Any]:
    classes = [each for each in reversed(kind.__mro__) if each not in Rules.__mro__]
    return {name: member for each in classes for name, member in vars(each).items()}


def _names_in(code: object) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from code.co_names
        for constant in code.co_consts:
            yield from _names_in(constant)


def _names_used_by(member: Any) -> set[str]:
    """The attributes and globals that a method or a property mentions."""
    function = inspect.unwrap(getattr(member, "fget", getattr(member, "func", member)))
    return {*_names_in(getattr(function, "__code__", None))}


def has_gain(kind: type) -> bool:
    """Whether the class has the contract's `gain`: a method of a state and an event.

    A method of that name that the reducers call is their own helper, whose points are in the state.
    """
    members = _own_members(kind)
    if not inspect.isfunction(gain := members.get("gain")):
        return False
    required = [p for p in inspect.signature(gain).parameters.values() if p.default is p.empty]
    callers = (member for name, member in members.items() if name not in ONLOOKERS)
    return len(required) == 3 and not any("gain" in _names_used_by(each) for each in callers)


def check_spelling(game: BaseGame) -> None:
    """Refuses a member that is a slip for one which the class lacks, and has no other use."""
    members = _own_members(type(game))
    lacking = [name for name in OPTIONAL if name not in members]
    written = (member for name, member in members.items() if not name.startswith("__"))
    used = {*OPTIONAL, *dir(Rules)}.union(*map(_names_used_by, written))
    if module := inspect.getmodule(type(game)):  # a policy beside the class may use it too
        used = used.union(*map(_names_used_by, filter(inspect.isfunction, vars(module).values())))
    settings = parts_of(game)
    for name in sorted(members.keys() - used - settings.keys()):
        plain = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        for meant in [] if name.startswith("_") else get_close_matches(plain, lacking, 1, LIKENESS):
            raise GameError(
                f"{game.name} defines {name}, which nothing uses; the engine looks for {meant}."
                f" Rename it to that, or start it with _ if it is your own"
            )
