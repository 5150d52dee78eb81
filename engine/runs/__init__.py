"""Whole runs: simulations, sweeps, solved tables and advice."""

from .exact_values import can_be_solved, with_exact_values
from .sweeps import DEFAULT_ROUNDS, sweep_lineup
