"""Keeps a simulation's tasks small and its errors clear, however long a game's rounds are."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import GameError
from ..limits import MAX_ROUND
from .kernels import Kernels, Simulator
from .match import Match
from .seeded import rounds_from_seed

BATCH_BYTES = 2**23  # a kernel plays the rounds of so many bytes in a fraction of a second
SHORT_ROUND = 2**12  # bytes; only a `Rules` game may have longer rounds
PILOT_ROUNDS, PLAIN_BATCH = 1024, 128


class LongRoundError(GameError):
    """A kernel gave up on the round with this seed and number. It does not know the state."""

    seed: int
    number: int


def batch_rounds(match: Match, kernels: Kernels, simulator: Simulator) -> int:
    """The most rounds that one task may play, so that it neither fills memory nor delays Ctrl-C.

    Nothing but playing tells how long a game's rounds are, so two short pilot runs measure them.
    For long rounds it is a power of two, so no task crosses the end of a log's chunk.
    """
    if match.codec.longest_bytes <= SHORT_ROUND:
        return MAX_ROUND
    if not kernels.is_compiled:
        return PLAIN_BATCH
    rounds = BATCH_BYTES // match.codec.longest_bytes
    for _ in range(2):
        pilot = range(1, 1 + min(rounds, PILOT_ROUNDS))
        try:
            size = len(simulator.write(0, pilot)[1])
        except GameError:  # the run itself reports a round that is too long, if it meets one
            return BATCH_BYTES // match.codec.longest_bytes
        rounds = BATCH_BYTES * len(pilot) // size
    return 1 << rounds.bit_length() - 1


@contextmanager
def naming_the_state(*matches: Match) -> Iterator[None]:
    """Plays a round that a kernel found too long again, so that the reducers name its state."""
    try:
        yield
    except LongRoundError as error:
        try:
            for match in matches:
                next(rounds_from_seed(match, error.seed, range(error.number, error.number + 1)))
        except GameError as fault:
            raise GameError(f"in round {error.number:,}, {fault}") from error
        raise
