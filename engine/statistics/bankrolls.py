"""What a run of results does to a player's money."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import field, frozen

from twentyone.events import Outcome

from ..basics import Tabular, plural
from .conclusions import share_words
from .intervals import Interval, mean_and_deviation, wilson

PERCENTILES = (5, 25, 50, 75, 95)


class Checkpoint(NamedTuple):
    """The player's mean result a round after so many rounds, and its standard error."""

    rounds: int
    mean: float
    error: float


@frozen(kw_only=True)
class Bankroll(Tabular):
    """A log cut into stretches of equal length. Amounts are the player's, in stakes."""

    start: int
    stretch: int
    rounds: int
    ruined: int
    """The stretches whose running result ever fell to minus `start`."""
    finals: Mapping[float, int] = field(repr=False)
    """How many stretches ended on each result, had the ruined ones played on."""
    longest_streaks: Mapping[Outcome, int]
    """In the whole log. A tie ends a streak."""
    paths: tuple[tuple[tuple[int, float], ...], ...] = field(repr=False)
    """For the first few stretches, the running result after some numbers of rounds."""
    checkpoints: tuple[Checkpoint, ...] = field(repr=False)
    complete: bool = True

    @property
    def stretches(self) -> int:
        return self.rounds // self.stretch

    @property
    def ruin_interval(self) -> Interval | None:
        return wilson(self.ruined, self.stretches) if self.stretches else None

    @property
    def spread(self) -> dict[str, float]:
        """The mean, deviation, extremes and percentiles of the final results, if there are any."""
        if not self.finals:
            return {}
        mean, deviation = mean_and_deviation(self.finals)
        found = {"mean": mean, "deviation": deviation, "lowest": min(self.finals)}
        passed = 0
        for result, count in sorted(self.finals.items()):
            passed += count
            for percent in PERCENTILES:
                if 100 * passed >= percent * self.stretches:
                    found.setdefault(f"p{percent}", result)
        return found | {"highest": max(self.finals)}

    @property
    def conclusion(self) -> str:
        """The risk of ruin, in plain words."""
        if not self.ruin_interval:
            return (
                f"There is no risk of ruin to give: {plural(self.rounds, 'round')} cannot fill one"
                f" stretch of {self.stretch:,}. Use a shorter stretch, or a longer log."
            )
        return (
            f"A player who starts with {plural(self.start, 'stake')} loses them all within"
            f" {plural(self.stretch, 'round')} in"
            f" {share_words(self.ruined / self.stretches, 'of stretches', self.ruin_interval)}:"
            f" {self.ruined:,} of {self.stretches:,}."
        )

    def rows(self) -> list[dict[str, Any]]:
        """One row for each final result."""
        return [{"result": result, "stretches": n} for result, n in sorted(self.finals.items())]

    def _caption(self) -> str:
        return self.conclusion
