"""Plays rounds between computers from a seed, and chooses between reducers and kernels.

Both give the same results. Sizes are in short rounds, such as those of dice, of which the reducers
play about 5,000 a second.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ..errors import UsageError
from .codec import EncodedRounds
from .kernels import Job
from .match import Match
from .rounds import Round, whole_round

PLAIN_ROUNDS = 100  # The reducers finish so many before a kernel's tables would have been built.
LOADING_ROUNDS = 2_500  # They finish so many before numba would have loaded.
COMPILING_ROUNDS = 10_000  # They finish so many in a fraction of the time that compiling takes.
FIRST_ROUNDS = 500  # They begin any job that may stop early, such as a loop over a log.

_given_to_reducers: dict[object, float] = defaultdict(float)
"""The rounds so far by game and job, so that many small jobs count as a large one."""


def needs_kernels(match: Match, rounds: int, job: Job) -> bool:
    """Whether kernels would be faster. Once a large job has compiled them, small jobs gain too."""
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


def check_start(match: Match, number: int) -> None:
    """Refuses a run that would start inside a block."""
    size = match.codec.block_rounds
    if (start := match.codec.block_start(number)) != number:
        raise UsageError(
            f"a run of {match.game.name} must start where a new shoe is sure to, after a multiple"
            f" of {size:,} rounds; make the first round {start:,} or {start + size:,}"
        )


def rounds_from_seed(match: Match, seed: int, numbers: range) -> Iterator[Round]:
    """The rounds of these numbers. Those before them in their block are played too."""
    stepper, codec, carried = match.stepper, match.codec, None
    earlier = range(codec.block_start(numbers.start), numbers.start) if numbers else numbers
    if needs_kernels(match, len(earlier), Job.PLAY):
        content = bytes(match.kernels.simulator().write(seed, earlier)[1])
        carried, earlier = codec.carried_after(EncodedRounds(content, earlier)), range(0)
    for number in chain(earlier, numbers):
        played = whole_round(stepper, number, stepper.seed_draws(seed, number, carried))
        if number in numbers:
            yield played
        carried = codec.carried_after_round(played, carried)
