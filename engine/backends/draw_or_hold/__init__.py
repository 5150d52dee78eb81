"""The back end of a `Game`, in which a player and a dealer only draw or hold."""

from .backend import DrawOrHoldBackend
