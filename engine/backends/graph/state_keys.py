"""When two states count as one.

To Python, two `NamedTuple`s of different classes are equal if their fields are, and so are `True`
and 1. A game's rules may still treat them differently.
"""

import dataclasses
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain, compress, repeat
from operator import attrgetter, eq, is_, is_not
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


def have_same_types(values: Sequence[Any], equals: Sequence[Any]) -> bool:
    """Whether `types_in` is the same for each value as for the equal value in the same place.

    It compares whole lists, one depth of parts at a time, which is many times faster than calling
    `types_in`. Parts that are one and the same object need no look.
    """
    are_distinct = [*map(is_not, values, equals)]
    values, equals = [*compress(values, are_distinct)], [*compress(equals, are_distinct)]
    kinds = [*map(type, values)]
    if kinds != [*map(type, equals)]:
        return False
    for kind in {*kinds}:
        is_of_kind = [*map(is_, kinds, repeat(kind))]
        parts = (_parts_of(kind, [*compress(each, is_of_kind)]) for each in (values, equals))
        if issubclass(kind, frozenset):  # equal sets need not list their members in one order
            if not all(map(eq, *parts)):
                return False
        elif not have_same_types(*parts):
            return False
    return True


def _parts_of(kind: Any, values: list[Any]) -> list[Any]:
    """The parts of all these values of one class, in one list. A set gives its `types_in`."""
    if issubclass(kind, tuple):
        return [*chain.from_iterable(values)]
    if issubclass(kind, frozenset):
        return [*map(types_in, values)]
    return [*chain.from_iterable(map(attrgetter(name), values) for name in _compared_fields(kind))]
