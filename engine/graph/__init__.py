"""The engine for games whose states can be explored into a graph."""

from .engine import DrawOrHoldBackend
from .general.engine import RulesBackend
