"""A ramp of bets: what is staked at each count."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from ....errors import UsageError
from ....inputs import folded
from ....limits import MAX_BET, MAX_COUNT, whole
from ....query import Bets

BELOW = "below"
FOLDS = 5
"""A ramp that is fitted to rounds is judged on others. Round n is in fold n modulo this."""


def _usual_below(steps: Sequence[tuple[int, int]]) -> int:
    return min(1, steps[0][1]) if steps else 1


@frozen
class Ramp:
    steps: tuple[tuple[int, int], ...]
    """Counts in rising order, each with the stake from there up."""
    below: int = 1

    def stake_at(self, count: int) -> int:
        passed = bisect_right(self.steps, count, key=lambda step: step[0])
        return self.steps[passed - 1][1] if passed else self.below

    def __str__(self) -> str:
        """The ramp as text that `ramp_of` reads back."""
        is_implied = self.steps and self.below == _usual_below(self.steps)
        first = [] if is_implied else [(BELOW, self.below)]
        return ",".join(f"{count}:{stake}" for count, stake in [*first, *self.steps])


def _typed_steps(bets: object) -> Iterable[tuple[Any, Any]]:
    step, text = rf"([+-]?\d{{1,9}}|{BELOW}) *[:=] *(\d{{1,9}})", folded(str(bets)).strip()
    if not re.fullmatch(rf"{step}([\s,;]+{step})*[\s,;]*", text):
        raise UsageError(
            f"{bets!r:.60} is no ramp of bets; write counts and stakes, as in 2:4,3:8 or"
            " below:0,1:2"
        )
    return [(n if n == BELOW else int(n), int(stake)) for n, stake in re.findall(step, text)]


def ramp_of(bets: Bets) -> Ramp:
    """The ramp that these bets describe.

    Below the first step it stakes 1, or 0 if that step sits out, unless "below" gives a stake.
    """
    stakes: dict[Any, int] = {}
    for count, stake in bets.items() if isinstance(bets, Mapping) and bets else _typed_steps(bets):
        stake = whole("a bet", stake, 0, MAX_BET)
        start = BELOW if count == BELOW else whole("a count", count, -MAX_COUNT, MAX_COUNT)
        if stakes.setdefault(start, stake) != stake:
            raise UsageError(f"the count {count} has two bets; keep one")
    steps = tuple(sorted(step for step in stakes.items() if step[0] != BELOW))
    return Ramp(steps, stakes.get(BELOW, _usual_below(steps)))
