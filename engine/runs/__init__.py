"""Whole runs: simulations, sweeps, solved tables and advice."""

from .sweeps import DEFAULT_ROUNDS, sweep_lineup
from .tables import can_be_solved, judged_table, measured_table
