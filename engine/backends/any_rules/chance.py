"""The mapping from a seed to the draws of a `Rules` game, in plain Python.

Logs depend on it, so it never changes. `docs/format.md` specifies it, and `kernels/play.py` and
`kernels/lanes.py` are its compiled twins.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from ...play import HALF, WORD, philox

GAME_STREAM, FIRST_SEATS_STREAM = 0, 1


def word_pair(seed: int, number: Any, block: Any, stream: int) -> tuple[Any, Any]:
    """The two 64-bit words of a block of a round's stream. It also takes arrays."""
    a, b, c, d = philox((number % HALF, number // HALF, block, stream), (seed % HALF, seed // HALF))
    return a * HALF + b, c * HALF + d


def stream_words(seed: int, number: int, stream: int, first_block: int = 0) -> Iterator[int]:
    for block in count(first_block):
        yield from word_pair(seed, number, block, stream)


class Stream:
    """A word gives digits for as long as the product of their radixes is at most 2^32."""

    def __init__(self, words: Iterator[int]) -> None:
        self._words, self._word, self._used = words, 0, HALF

    def pick(self, bounds: Sequence[int]) -> int:
        """The place of one of some weights above 0, given their running sums."""
        if len(bounds) == 1:
            return 0
        total = bounds[-1]
        self._used *= total
        if self._used > HALF:
            self._word, self._used = next(self._words), total
        digit, self._word = divmod(self._word * total, WORD)
        return bisect_right(bounds, digit)


class RoundChance:
    """The game draws from one stream, and each seat's policy from one of its own."""

    def __init__(self, words_of_stream: Callable[[int], Iterator[int]], seats: int) -> None:
        self.game = Stream(words_of_stream(GAME_STREAM))
        self.policies = [Stream(words_of_stream(FIRST_SEATS_STREAM + n)) for n in range(seats)]

    def draw(self, seat: int, source: Any = None) -> int:
        return self.game.pick(source.bounds)
