"""Folds fields and bankrolls over many rounds in kernels. Importing this loads numba."""

from .bankroll_sums import BankrollSums, staked
from .distinct import Combinations, combinations_in
from .field_table import cut_into_lanes, last_bytes, pick_rounds, round_ends
from .tallier import Column, Counts, Tallier
