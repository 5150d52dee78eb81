"""The kernel that counts cards through recorded rounds. Importing this loads numba."""

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I32, I64, U8
from ....jit import kernel
from ..arrays import IS_CARD
from ..codes import SHUFFLED


@kernel
def shoe_counts(tags: I32, data: U8, rounds: int) -> I64:
    """For each round, the sum of the tags of its shoe's earlier cards, and how many those are."""
    found, count = np.zeros((2, rounds + 1), np.int64), uint64(0)
    running, gone, is_between = 0, 0, True
    for code in data:
        if is_between & (code == SHUFFLED):
            running = gone = found[0, count] = found[1, count] = 0
        running, gone, is_between = running + tags[code], gone + IS_CARD[code], code < ROUND_ENDS
        found[0, count + uint64(1)], found[1, count + uint64(1)] = running, gone
        count += uint64(is_between)
    return found[:, :rounds]
