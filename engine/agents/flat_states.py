"""Turns the states of a `Rules` game into arrays of one size."""

from collections.abc import Sequence
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np

from twentyone.events import Card

from ..errors import UsageError
from ..rules import parts_of
from ..stats import value_order

LONGEST = 200  # a tuple that grows past this in the sample is taken to have no bound
NONE, NUMBER = -2, -1  # in place of a size


def _items(value: Any, name: str) -> Sequence[Any] | None:
    """What a value is made of, or `None` for a number and for `None`. Text is its code points."""
    if value is None or isinstance(value, Real):
        return None
    if isinstance(value, str | Card | Enum):
        return [*map(ord, str(value))]
    if isinstance(value, frozenset):
        return sorted(value, key=value_order)
    if isinstance(value, tuple | bytes):
        return value
    if parts := parts_of(value):
        return [*parts.values()]
    raise UsageError(
        f"flat=True needs states of numbers, strings and tuples, but {name} has {value!r:.60}"
    )


def _size(value: Any, items: Sequence[Any] | None) -> int:
    return len(items) if items is not None else NONE if value is None else NUMBER


class Layout:
    """Where the parts of a value go in the array, as found from a sample of such values.

    A value whose size varies starts with its size, and has room for twice the most that was seen.
    The room that it leaves holds zeros.
    """

    def __init__(self, sample: Sequence[Any], name: str = "the state") -> None:
        values = [*dict.fromkeys(sample)]
        each_items = [_items(value, name) for value in values]
        sizes = {*map(_size, values, each_items)}
        rows = [items for items in each_items if items is not None]
        self._name, self._varies, self._has_number = name, len(sizes) > 1, NUMBER in sizes
        if len({*map(len, rows)}) < 2:
            names = dict(enumerate(parts_of(values[0])))
            columns = enumerate(zip(*rows, strict=True))
            self._parts = [Layout(column, names.get(place, name)) for place, column in columns]
        elif max(sizes) <= LONGEST:
            self._parts = [Layout([item for row in rows for item in row], name)] * 2 * max(sizes)
        else:
            raise UsageError(
                f"flat=True needs states of a bounded size, but {name} grows past {LONGEST} items;"
                " keep less in the state, or leave flat out"
            )
        self.width: int = self._varies + self._has_number + sum(p.width for p in self._parts)

    def _numbers(self, value: Any) -> list[float]:
        size = _size(value, items := _items(value, self._name))
        numbers: list[float] = [size] * self._varies
        if size > len(self._parts) or (size == NUMBER and not self._has_number):
            raise UsageError(
                f"flat=True has no room for {value!r:.80}, a rare form of {self._name}"
            )
        numbers += [float(value) if size == NUMBER else 0] * self._has_number
        for part, item in zip(self._parts, items or (), strict=False):
            numbers += part._numbers(item)
        return numbers + [0] * (self.width - len(numbers))

    def array(self, state: Any) -> Any:
        return np.array(self._numbers(state), np.float32)
