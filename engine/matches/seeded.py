"""The rounds that a seed gives a match between computers, through the reducers."""

from collections.abc import Iterator
from itertools import chain

from ..basics import UsageError
from ..rounds import Round, whole_round
from .choosing import needs_kernels
from .codec import EncodedRounds
from .kernels import Job
from .match import Match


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
