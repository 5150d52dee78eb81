"""Compiling kernels, and their random draws. Importing this loads numba."""

from .bits import lowest_bit, word_at_each_byte
from .cache import is_ready
from .compiling import Word, inlined, inlined_part, kernel, kernel_part, signed
from .draws import (
    HALF,
    LOW,
    DrawSpec,
    fill_draws,
    fill_words,
    philox,
    skip_dealt,
    split,
    take_digits,
)
