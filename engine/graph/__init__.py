"""The engine for games whose states can be explored into a graph."""

from .engine import GRAPH_ENGINE
from .general.engine import GENERAL_ENGINE
