"""The engine for the shoe. It holds no rule: those are in `games/blackjack.py`."""

from .engine import BlackjackBackend
