"""From a seed to draws, for many rounds at once: the compiled twin of `play/draws.py`.

A lane is one of the rounds that are worked on side by side. Each loop over the lanes has no branch,
so the compiler turns it into vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from ..arrays import U16, U32, U64
from ..play import KEY_STEPS, MULTIPLIERS, draws_per_word
from ..rules import Source, slots_of
from .compiling import Word, inlined, kernel, kernel_part

LOW = uint64(0xFFFFFFFF)
HALF = uint64(32)


class DrawSpec(NamedTuple):
    """What a kernel needs to know of a die or a deck."""

    slots: int
    per_word: int
    depletes: bool

    @classmethod
    def of(cls, source: Source) -> "DrawSpec":
        slots = len(slots_of(source))
        return cls(slots, draws_per_word(slots), source.depletes)


@inlined
def philox(seed: Word, number: Word, block: Word, shoe: Word) -> tuple[Word, Word]:
    """Philox4x32-10: a random word for each of the two streams.

    Its 32-bit halves sit in 64-bit lanes, where a product needs no widening.
    """
    a, b, c, d = number & LOW, number >> HALF, block, shoe
    low_key, high_key = seed & LOW, seed >> HALF
    for _ in range(10):
        first, second = (a & LOW) * uint64(MULTIPLIERS[0]), (c & LOW) * uint64(MULTIPLIERS[1])
        a, b, c, d = (second >> HALF) ^ b ^ low_key, second, (first >> HALF) ^ d ^ high_key, first
        low_key, high_key = low_key + uint64(KEY_STEPS[0]), high_key + uint64(KEY_STEPS[1])
    return a << HALF | b & LOW, c << HALF | d & LOW


@inlined
def split(word: Word, radix: Word) -> tuple[Word, Word]:
    """The high and low words of `word * radix`, from 32-bit products, which vector units have."""
    low = (word & LOW) * (radix & LOW)
    high = (word >> HALF) * (radix & LOW) + (low >> HALF)
    return high >> HALF, high << HALF | low & LOW


@kernel_part
def fill_words(seed: Word, first: int, block: int, player: U64, dealer: U64) -> None:
    """Fills in both streams' words from one Philox block, for each round from `first` on."""
    for lane in range(len(player)):
        player[lane], dealer[lane] = philox(seed, uint64(first + lane), uint64(block), uint64(0))


@kernel_part
def take_digits(words: U64, radix: int, digits: U32) -> None:
    """Moves the next digit out of each word. One of radix 216 is three of radix 6, in order."""
    for lane in range(len(words)):
        digits[lane], words[lane] = split(words[lane], uint64(radix))


@kernel_part
def skip_dealt(digits: U32, earlier: U32, draw: int) -> None:
    """Turns "the d-th card that remains" into its place in the whole deck, with no shuffle.

    Putting the earlier cards back, latest first, moves it up by one for each that lay before it.
    `earlier` fills from its last row, since a loop that walks down the rows does not vectorise.
    """
    latest = uint64(len(earlier) - 1 - draw)
    for lane in range(len(digits)):
        earlier[latest, lane] = digits[lane]
    for before in range(latest + uint64(1), uint64(len(earlier))):
        for lane in range(len(digits)):
            digits[lane] += np.uint32(digits[lane] >= earlier[before, lane])


@kernel
def fill_draws(spec: DrawSpec, seed: Word, first: int, draws: U16) -> None:
    """Fills `draws[stream, k, lane]` with the slot of draw k in round `first + lane`."""
    streams, depth, lanes = draws.shape
    words = np.empty((2, lanes), np.uint64)
    digits = np.empty(lanes, np.uint32)
    earlier = np.empty((depth if spec.depletes else 0, lanes), np.uint32)
    for draw in range(depth):
        if draw % spec.per_word == 0:
            fill_words(seed, first, draw // spec.per_word, words[0], words[1])
        for stream in range(streams):
            take_digits(words[stream], spec.slots - draw * spec.depletes, digits)
            if spec.depletes:
                skip_dealt(digits, earlier, draw)
            for lane in range(lanes):
                draws[stream, draw, lane] = digits[lane]
