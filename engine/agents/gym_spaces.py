"""What an agent observes, as Gymnasium's spaces. Importing this needs the `gym` extra."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space, Tuple

from ..play import Episodes, Observation
from .flat_states import Layout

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


def _unchanged(observation: Observation) -> Observation:
    return observation


def observations_of(episodes: Episodes, flat: bool) -> tuple[Space[Any], Shown]:
    """The space of observations, and the function that puts one into it."""
    if (first := episodes.first_state) is not None and flat:
        layout = Layout(episodes.varied_states())
        return Box(-np.inf, np.inf, (layout.width,)), layout.array
    if first is not None:
        return States(first), _unchanged
    ranges = episodes.ranges.values()
    if not flat:
        return Tuple(Discrete(len(each), start=each.start) for each in ranges), _unchanged
    lowest = np.array([each.start for each in ranges], np.int64)  # Stable-Baselines3 counts from 0
    return MultiDiscrete([*map(len, ranges)]), partial(np.add, -lowest)
