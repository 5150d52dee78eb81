"""Looks at the members of a `Rules` class, to tell the contract's from the author's own."""

import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

from ...rules import Rules

ONLOOKERS = ("gain", "threshold", "show", "score", "remark")
"""The methods that may call `gain` without changing what a round pays."""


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
