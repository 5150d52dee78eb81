"""Whole runs: filling the seats, simulating, sweeping, solving and advising."""

from .seating import (
    Games,
    Policies,
    Seats,
    backend_of,
    by_seat,
    check_count_has_use,
    line_up,
    live_match,
    match_for,
)
from .sweeps import DEFAULT_ROUNDS, sweep_lineup
from .tables import can_be_solved, judged_table, measured_table
