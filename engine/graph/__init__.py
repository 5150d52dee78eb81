"""The engine for games whose states can be explored into a graph."""

from .match import GraphMatch
