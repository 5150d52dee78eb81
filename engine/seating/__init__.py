"""From a game and its policies to matches. Only here are the two engines told apart."""

from .engines import (
    Seats,
    by_seat,
    check_count_has_use,
    counting_of,
    engine_of,
    has_shoe,
    live_match,
    match_for,
    question_for,
    with_indices,
)
from .lineup import Games, Policies, line_up
