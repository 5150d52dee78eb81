"""When two states count as one.

To Python, two `NamedTuple`s of different classes are equal if their fields are, and so are `True`
and 1. A game's rules may still treat them differently.
"""

import dataclasses
from collections.abc import Hashable
from functools import cache
from typing import Any

import attrs


@cache
def _compared_fields(kind: Any) -> list[str]:
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.eq]
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return []


def types_in(value: object) -> Any:
    if isinstance(value, tuple):
        return type(value), *map(types_in, value)
    if isinstance(value, frozenset):
        return frozenset(map(with_its_types, value))
    if names := _compared_fields(type(value)):  # type: ignore[arg-type]
        return type(value), *[types_in(getattr(value, name)) for name in names]
    return type(value)


def with_its_types(state: Hashable) -> Hashable:
    """A key that is equal only for equal states whose parts are of the same types."""
    return state, types_in(state)


def as_it_is(state: Hashable) -> Hashable:
    return state
