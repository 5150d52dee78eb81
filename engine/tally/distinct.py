"""Counts the combinations of values that some arrays of whole numbers have at the same places."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import I64

MOST_BINS = 2**16  # up to here, counting every combination is faster than sorting


class Combinations(NamedTuple):
    found: I64
    """A row for each array, and a column for each combination that occurs, in rising order."""
    counts: I64
    places: Callable[[], Any]
    """Gives, for each place in the arrays, the column of its combination."""


def combinations_in(arrays: Sequence[Any], sizes: Sequence[int] = ()) -> Combinations:
    """`sizes` saves time if each array is known to hold only numbers from 0 up to its size."""
    lows = [0 if sizes else int(each.min()) for each in arrays]
    sizes = sizes or [int(each.max()) - low + 1 for each, low in zip(arrays, lows, strict=True)]
    if prod(sizes) >= 2**63:
        found, places, counts = np.unique(arrays, axis=1, return_inverse=True, return_counts=True)
        return Combinations(found, counts, places.ravel)
    codes = np.subtract(arrays[0], lows[0], dtype=np.int64)
    for each, low, size in zip(arrays[1:], lows[1:], sizes[1:], strict=True):
        codes *= size
        codes += each - low if low else each
    if is_binned := prod(sizes) <= MOST_BINS:
        bins = np.bincount(codes)
        counts = bins[occurring := np.flatnonzero(bins)]
    else:
        occurring, counts = np.unique(codes, return_counts=True)

    def find_places() -> Any:
        return (np.cumsum(bins > 0) - 1)[codes] if is_binned else occurring.searchsorted(codes)

    found = np.array(np.unravel_index(occurring, sizes)) + np.array(lows)[:, None]
    return Combinations(found, counts, find_places)
