"""Where a round's draws come from, and the mapping from a seed to draws in plain Python.

Logs depend on that mapping, so it never changes. `docs/format.md` specifies it, and
`kernels/draws.py` is its compiled twin.
"""

import secrets
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Protocol

from twentyone.events import Seat

from ..basics import MAX_SEED, whole
from ..rules import Source, slots_of, stream_of

GENERATOR = "philox4x32-10"
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
HALF = 2**32
WORD = 2**64

Quad = tuple[int, int, int, int]


class Draws(Protocol):
    """The draws of one round, from a seed or from a record."""

    def draw(self, seat: Seat) -> int:
        """The index, among the source's outcomes, of this seat's next draw."""


def philox(counter: Quad, key: tuple[int, int]) -> Quad:
    """One block of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011)."""
    a, b, c, d = counter
    low_key, high_key = key
    for _ in range(10):
        high_a, low_a = divmod(a * MULTIPLIERS[0], HALF)
        high_c, low_c = divmod(c * MULTIPLIERS[1], HALF)
        a, b, c, d = high_c ^ b ^ low_key, low_c, high_a ^ d ^ high_key, low_a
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
    return halves[2 * stream] * HALF + halves[2 * stream + 1]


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
        streams = [_stream(source, seed, number, stream) for stream in range(len(Seat))]
        self._streams = {seat: streams[stream_of(source, seat)] for seat in Seat}

    def draw(self, seat: Seat) -> int:
        return next(self._streams[seat])
