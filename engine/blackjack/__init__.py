"""The engine for the shoe. It holds no rule: those are in `games/blackjack.py`."""

from .match import ShoeMatch
from .policies import stands_for
from .strategy import row_words
