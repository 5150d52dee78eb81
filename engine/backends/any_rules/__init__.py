"""The back end of `Rules`: any game of chance and choice."""

from .backend import RulesBackend
