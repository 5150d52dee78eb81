"""Looks at the members of a `Rules` class, to tell the contract's from the author's own."""

import dis
import inspect
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise
from types import CodeType
from typing import Any

from ...errors import GameError
from ...rules import BaseGame, Rules, parts_of

OPTIONAL = (
    *("players", "chance", "threshold", "thresholds", "default_policy", "gain", "round_fields"),
    *("seat_names", "payoffs_are", "show", "score", "show_move", "show_draw", "remark", "version"),
    *("in_words", "how_to_play"),
)
ONLOOKERS = ("gain", "threshold", "show", "show_move", "show_draw", "score", "remark")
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


def _code_of(member: Any) -> CodeType | None:
    function = inspect.unwrap(getattr(member, "fget", getattr(member, "func", member)))
    return getattr(function, "__code__", None)


def _names_used_by(member: Any) -> set[str]:
    """The attributes and globals that a method or a property mentions."""
    return {*_names_in(_code_of(member))}


def _calls_gain(code: object, own: str) -> bool:
    """Whether the code takes `gain` from `own` or a class, and not from a state."""
    if not isinstance(code, CodeType):
        return False
    for before, step in pairwise(dis.get_instructions(code)):
        if step.argval == "gain" and step.opname.endswith(("_ATTR", "_METHOD")):
            holder = before.argval[-1] if isinstance(before.argval, tuple) else before.argval
            if holder == own or not any(word in before.opname for word in ("FAST", "DEREF")):
                return True
    return any(_calls_gain(each, own) for each in code.co_consts)


def has_gain(kind: type) -> bool:
    """Whether the class has the contract's `gain`: a method of a state and an event.

    A method of that name that the reducers call is their own helper, whose points are in the state.
    """
    members = _own_members(kind)
    member = members.get("gain")
    if not inspect.isfunction(gain := getattr(member, "__func__", member)):
        return False
    required = [p for p in inspect.signature(gain).parameters.values() if p.default is p.empty]
    callers = (_code_of(each) for name, each in members.items() if name not in ONLOOKERS)
    return len(required) == (2 if isinstance(member, staticmethod) else 3) and not any(
        _calls_gain(code, code.co_varnames[0]) for code in callers if code and code.co_varnames
    )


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
