"""Rounds that wait for a person's moves, or for an agent's."""

from .learning import environment, match_for_agent
from .live_rounds import LiveRounds, Recording
