"""A game as a Gymnasium environment, for reinforcement learning."""

from .gym_env import Environment
from .gym_specs import OwnGame, register
from .learning import environment, match_for_agent
