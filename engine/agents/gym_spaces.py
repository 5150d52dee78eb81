"""What an agent observes, as Gymnasium's spaces. Importing this needs the `gym` extra."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space, Tuple

from ..errors import UsageError
from ..play import Episodes, Observation
from ..rules import parts_of

Shown = Callable[[Observation], Any]


class States(Space[Any]):
    """The states of a `Rules` game. They may be too many to list, so a sample is the first."""

    def __init__(self, first: Hashable) -> None:
        super().__init__()
        self._first = first

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Hashable:
        return self._first

    def contains(self, x: Any) -> bool:
        return isinstance(x, Hashable)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, States) and other._first == self._first


def _numbers_in(part: Any, name: str = "the state") -> list[float]:
    if isinstance(part, int | float | Fraction):
        return [float(part)]
    parts = [*parts_of(part).items()]
    if type(part) is tuple:
        parts = [(name, each) for each in part]
    if not parts and part != ():
        raise UsageError(
            f"flat=True needs a state that holds only numbers, but {name} has {part!r:.60}; use a"
            " number such as 0 in its place"
        )
    return [number for own, each in parts for number in _numbers_in(each, own)]


def _flat_states(first: Hashable) -> tuple[Space[Any], Shown]:
    size = len(_numbers_in(first))

    def shown(state: Hashable) -> Any:
        if len(numbers := _numbers_in(state)) != size:
            raise UsageError(f"flat=True needs {size} numbers in every state, but one is {state!r}")
        return np.array(numbers, np.float32)

    return Box(-np.inf, np.inf, (size,)), shown


def observations_of(episodes: Episodes, flat: bool) -> tuple[Space[Any], Shown]:
    """The space of observations, and the function that puts one into it."""
    if (first := episodes.first_state) is not None:
        return _flat_states(first) if flat else (States(first), lambda state: state)
    ranges = episodes.ranges.values()
    if not flat:
        return Tuple(Discrete(len(each), start=each.start) for each in ranges), lambda seen: seen
    lowest = np.array([each.start for each in ranges], np.int64)  # Stable-Baselines3 counts from 0
    return MultiDiscrete([*map(len, ranges)]), lambda seen: np.array(seen, np.int64) - lowest
