"""From a game and its policies to matches. Only here are the two engines told apart."""

from .engines import Seats, by_seat, engine_of, has_shoe, live_match, match_for, question_for
from .lineup import Games, Policies, line_up
