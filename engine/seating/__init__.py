"""From a game and its policies to matches. Only here are the two engines told apart."""

from .engines import Seats, backend_of, by_seat, check_count_has_use, live_match, match_for
from .lineup import Games, Policies, line_up
