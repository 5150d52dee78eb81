"""The endings that `Cell.count` takes. The engine itself has only `RoundEnd`."""

from fractions import Fraction
from typing import NamedTuple

from twentyone.events import Outcome
from twentyone.events.money import TENTHS

from ..rules import Result, RoundEnd, worth_of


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


def as_round_end(ending: Ending | PaidEnding, seats: int) -> RoundEnd:
    gain: int | Fraction = worth_of(ending.outcome)
    if isinstance(ending, PaidEnding):
        gain = Fraction(ending.tenths, TENTHS)
    return RoundEnd(ending.outcome, (gain, -gain)[:seats], (ending.player, ending.dealer)[:seats])
