"""The back end of blackjack and its shoe. It holds no rule: those are in `games/blackjack.py`."""

from .backend import BlackjackBackend
