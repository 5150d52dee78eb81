"""Whole runs: filling the seats, simulating, sweeping, solving and advising."""

from .pairs import PairedSums, SeededComparison, paired_cells, sums_of, varied_seats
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
from .sweeps import AUTO, DEFAULT_ROUNDS, given_parts, sweep_lineup
from .tables import can_be_solved, judged_table, measured_table
