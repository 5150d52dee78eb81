"""Compiling kernels, and their random draws. Importing this loads numba."""

from .cache import is_ready
from .compiling import (
    Word,
    inlined,
    inlined_part,
    kernel,
    kernel_part,
    lowest_bit,
    signed,
    word_at_each_byte,
)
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
