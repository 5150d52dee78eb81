"""What all kernels share. Importing this loads numba, so the other rooms import it on use."""

from .bankroll_sums import BankrollSums, staked
from .bits import lowest_bit, word_at_each_byte
from .cache import is_ready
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
from .jit import Word, inlined, inlined_part, kernel, kernel_part, signed
from .tally import cut_into_lanes, last_bytes, pick_rounds, round_ends
from .tallying import Column, Counts, Tallier
