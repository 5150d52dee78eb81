"""Where a round's draws come from, and the mapping from a seed to draws in plain Python.

Logs depend on that mapping, so it never changes. `docs/format.md` specifies it, and
`jit/draws.py` is its compiled twin.
"""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import count
from typing import Any, Protocol

from ..limits import MAX_SEED, whole
from ..rules import DEALER, PLAYER, Source, slots_of, stream_of

GENERATOR = "philox4x32-10"
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
HALF = 2**32
LOW_HALF = HALF - 1
WORD = 2**64

Quad = tuple[Any, Any, Any, Any]


CarryOver = Hashable
"""What earlier rounds leave to a round, such as a shoe. It is `None` at the start of a block."""


class Draws(Protocol):
    """The draws of one round, from a seed or from a record."""

    def draw(self, seat: int, source: Any = None) -> int:
        """The index, among the source's outcomes, of this seat's next draw."""


def philox(counter: Quad, key: tuple[int, int]) -> Quad:
    """One block of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).

    The counter may also be arrays of `uint64`, which gives many blocks at once.
    """
    a, b, c, d = counter
    low_key, high_key = key
    for _ in range(10):
        a, c = a * MULTIPLIERS[0], c * MULTIPLIERS[1]
        a, b, c, d = c >> 32 ^ b ^ low_key, c & LOW_HALF, a >> 32 ^ d ^ high_key, a & LOW_HALF
        low_key, high_key = (low_key + KEY_STEPS[0]) % HALF, (high_key + KEY_STEPS[1]) % HALF
    return a, b, c, d


@cache
def draws_per_word(slots: int) -> int:
    """The most draws that a 64-bit word can give while their bias stays below 2^-32."""
    return next(draws for draws in count(1) if slots ** (draws + 1) > HALF)


def choose_seed(seed: int | None) -> int:
    """The given seed, checked, or a fresh one that survives a trip through JSON's doubles."""
    return secrets.randbits(53) if seed is None else whole("the seed", seed, 0, MAX_SEED)


def word_of(seed: int, number: int, block: int, stream: int, shoe: int = 0) -> int:
    """One of the two 64-bit words of a Philox block."""
    halves = philox((number % HALF, number // HALF, block, shoe), (seed % HALF, seed // HALF))
    return int(halves[2 * stream] * HALF + halves[2 * stream + 1])


def _stream(source: Source, seed: int, number: int, stream: int) -> Iterator[int]:
    slots = list(slots_of(source))
    per_word = draws_per_word(len(slots))
    for block in count():
        word = word_of(seed, number, block, stream)
        for _ in range(per_word):
            digit, word = divmod(word * len(slots), WORD)
            yield slots.pop(digit) if source.depletes else slots[digit]


class SeedDraws:
    """The draws that a seed gives the round of that number."""

    def __init__(self, source: Source, seed: int, number: int) -> None:
        streams = [_stream(source, seed, number, stream) for stream in range(2)]
        self._streams = [streams[stream_of(source, seat)] for seat in (PLAYER, DEALER)]

    def draw(self, seat: int, source: Any = None) -> int:
        return next(self._streams[seat])


class Supply:
    """What is left to draw in one round, of a source that starts each round afresh."""

    def __init__(self, source: Source | None) -> None:
        """Without a source, it is the game's own state that knows what is left."""
        self._source = source
        self._drawn: Counter[int] = Counter()

    def interlude(self) -> int | None:
        """What has to happen in place of the next draw, such as a shuffle."""
        return None

    def take(self, draw: int) -> bool:
        """Whether that outcome is still there."""
        if not (self._source and self._source.depletes):
            return True
        self._drawn[draw] += 1
        return self._drawn[draw] <= self._source.weight
