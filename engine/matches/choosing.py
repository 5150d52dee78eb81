"""The one rule that chooses between the reducers and the kernels. Both give the same results.

Its sizes are in short rounds, such as those of dice. The reducers play about 5,000 a second.
"""

import sys
from collections import defaultdict

from .kernels import Job
from .match import Match

PLAIN_ROUNDS = 100  # these are done before a kernel's tables would have been built
LOADING_ROUNDS = 2_500  # and these before numba would have loaded
COMPILING_ROUNDS = 10_000  # and these in a fraction of the time that compiling takes
FIRST_ROUNDS = 500  # of a job that may stop at any time, such as a loop over a log

_given_to_reducers: dict[object, float] = defaultdict(float)
"""By kind of game and of job, so that many small jobs in one process count as a large one."""


def needs_kernels(match: Match, rounds: int, job: Job) -> bool:
    """A job that is large enough compiles its kernels, and from then on smaller ones use them."""
    if (size := rounds * match.codec.round_length) <= PLAIN_ROUNDS:
        return False
    total = size + _given_to_reducers[kind := (type(match.game), job)]
    is_worth_loading = total > LOADING_ROUNDS or "numba" in sys.modules
    if total > COMPILING_ROUNDS or (is_worth_loading and match.kernels.are_ready(job)):
        return True
    _given_to_reducers[kind] = total
    return False


def plain_share(done: int) -> int:
    """How many more rounds are for the reducers, in a job that may stop after any round."""
    return max(0, FIRST_ROUNDS - done)
