"""Names that a release made public, and that the engine itself has no use for."""

from typing import NamedTuple

from twentyone.events import Outcome

from .rules import Result


class Ending(NamedTuple):
    """A round's outcome, and how each seat finished."""

    outcome: Outcome
    player: Result
    dealer: Result


class PaidEnding(NamedTuple):
    """The same, in a game whose rounds pay different amounts."""

    outcome: Outcome
    player: Result
    dealer: Result
    tenths: int
