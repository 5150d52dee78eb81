"""Lets a kernel read or write a 64-bit word that starts at any byte."""

from numpy.lib.stride_tricks import as_strided

from ..basics import U64
from .jit import inlined


@inlined
def word_at_each_byte(words: U64) -> U64:
    """Made beside the loop that uses it, so that the compiler can see that its stride is 1."""
    return as_strided(words, (max(0, 8 * len(words) - 7),), (1,))
