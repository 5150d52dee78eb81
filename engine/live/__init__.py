"""Rounds that wait for a person's moves, or for an agent's."""

from .gym import Environment
from .gym_specs import OwnGame, register
from .learning import environment, match_for_agent
from .live_rounds import LiveRounds, Recording
