"""What a run of results does to a player's money."""

from collections.abc import Mapping
from math import exp, inf, log, ulp
from typing import Any, NamedTuple

from attrs import field, frozen

from twentyone.events import Outcome

from ..basics import Tabular, plural
from .conclusions import open_interval_words, share_words
from .intervals import Z95, Interval, mean_and_deviation, wilson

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
    risk: float | None = None
    """The chance of ruin that `bankroll_needed` allows."""

    @property
    def stretches(self) -> int:
        return self.rounds // self.stretch

    @property
    def ruin_interval(self) -> Interval | None:
        return wilson(self.ruined, self.stretches) if self.stretches else None

    def _ruin_rates(self) -> list[float]:
        """Twice the mean over the variance: as measured, and at the ends of the mean's interval.

        Without a gain it is 0. The chance of ever losing n stakes is exp(-n times this).
        """
        rounds, mean, error = self.checkpoints[-1] if self.checkpoints else (0, 0, 0)
        means = mean, mean + Z95 * error, mean - Z95 * error
        return [2 * max(0, each) / (rounds * error**2 or ulp(0)) for each in means]

    @property
    def lifetime_ruin(self) -> float:
        """The chance of ever losing `start`, for a player who never stops."""
        return exp(-self._ruin_rates()[0] * self.start)

    @property
    def lifetime_ruin_interval(self) -> Interval:
        return Interval(*(exp(-rate * self.start) for rate in self._ruin_rates()[1:]))

    @property
    def bankroll_needed(self) -> float | None:
        """The stakes that bring the lifetime ruin down to `risk`. Without a gain none would."""
        rate = self._ruin_rates()[0]
        return -log(self.risk) / rate if self.risk and rate else None

    @property
    def bankroll_needed_interval(self) -> Interval | None:
        """It ends at infinity if the gain may be luck."""
        if not self.risk or self.bankroll_needed is None:
            return None
        return Interval(*(-log(self.risk) / n if n else inf for n in self._ruin_rates()[1:]))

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

    @property
    def lifetime_conclusion(self) -> str:
        """The same for a player who never stops, and any bankroll that was asked for."""
        if self.lifetime_ruin == 1:
            return "These rounds show no gain, so whoever never stops is ruined, with any bankroll."
        chance = share_words(self.lifetime_ruin, "of lifetimes", self.lifetime_ruin_interval)
        words = f"One who never stops is ruined in {chance}."
        if not (self.risk and (interval := self.bankroll_needed_interval)):
            return words
        return (
            f"{words} To keep it to {100 * self.risk:g}% takes {self.bankroll_needed:,.0f} stakes"
            f" (95% interval {open_interval_words(interval)})."
        )

    def rows(self) -> list[dict[str, Any]]:
        """One row for each final result."""
        return [{"result": result, "stretches": n} for result, n in sorted(self.finals.items())]

    def _caption(self) -> str:
        return self.conclusion
