"""Words at any byte, and the kernel that uses them to pack a column of few values into bits."""

import numpy as np
from numpy import uint64
from numpy.lib.stride_tricks import as_strided

from ..basics import U8, U32, U64
from .jit import inlined, kernel

MOST_BITS = 56  # a code this long still fits in a word after seven waiting bits
CODE, COUNT_SHIFT = uint64(2**MOST_BITS - 1), uint64(MOST_BITS)


@inlined
def word_at_each_byte(words: U64) -> U64:
    """Made beside the loop that uses it, so that the compiler can see that its stride is 1."""
    return as_strided(words, (max(0, 8 * len(words) - 7),), (1,))


@kernel
def pack_bits(numbers: U32, codes: U64, longest: int) -> tuple[U8, int]:
    """The code of each number, lowest bit first and without gaps, and how many bits that makes.

    A code has its length in its top byte. The result ends in at least `longest` spare bytes.
    """
    words = np.zeros((len(numbers) * longest >> 6) + longest + 2, np.uint64)
    unaligned = word_at_each_byte(words)
    waiting = count = at = uint64(0)
    for index in range(len(numbers)):
        code = codes[numbers[index]]
        waiting |= (code & CODE) << count
        count += code >> COUNT_SHIFT
        unaligned[at] = waiting
        at += count >> uint64(3)
        waiting >>= count & uint64(56)
        count &= uint64(7)
    return words.view(np.uint8), 8 * int(at) + int(count)
