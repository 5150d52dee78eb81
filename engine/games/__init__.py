"""The built-in games, and how any game is found by its name."""

from .blackjack import ACE, Blackjack, BlackjackState, Hand, Holding
from .registry import BUILT_IN, find_game, installed_game
from .solitaire import ACE_BONUS, POINTS
