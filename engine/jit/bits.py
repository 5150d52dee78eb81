"""Helps kernels to work on 64-bit words."""

import numpy as np
from numpy import uint64
from numpy.lib.stride_tricks import as_strided

from ..arrays import U64
from .compiling import Word, inlined

DE_BRUIJN = 0x03F79D71B4CB0A89
"""Each shift of this leaves other bits in its top six. `PLACES` leads from those to the shift."""
PLACES = np.argsort([(DE_BRUIJN << shift) % 2**64 >> 58 for shift in range(64)])


@inlined
def word_at_each_byte(words: U64) -> U64:
    """Made beside the loop that uses it, so that the compiler can see that its stride is 1."""
    return as_strided(words, (max(0, 8 * len(words) - 7),), (1,))


@inlined
def lowest_bit(word: Word) -> Word:
    """The place of a word's lowest set bit."""
    return uint64(PLACES[(word & uint64(0) - word) * uint64(DE_BRUIJN) >> uint64(58)])
