"""The fields that a round of blackjack has, beyond those of every game."""

from twentyone.events import Doubled, Split, Surrendered

from ..questions import Field, latest
from ..statistics import payoff_of


def _happened(name: str, kind: type) -> Field:
    return Field(name, False, lambda event, *_: isinstance(event, kind), max, bool)


ROUND_FIELDS = (
    Field("result", None, lambda _, __, ending: ending and payoff_of(ending, True), latest, float),
    Field("hands", 1, lambda event, *_: isinstance(event, Split), lambda n, split: n + split, int),
    _happened("doubled", Doubled),
    _happened("surrendered", Surrendered),
)
