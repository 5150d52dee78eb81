"""What a run of results does to a player's money."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import ceil, exp, expm1, inf, log, sqrt
from typing import Any, NamedTuple

from attrs import field, frozen

from twentyone.events import Outcome

from ..text import Tabular, plural
from .intervals import Z95, Interval, mean_and_deviation, wilson
from .units import open_interval_words, share_words

PERCENTILES = (5, 25, 50, 75, 95)


class Checkpoint(NamedTuple):
    """The player's mean result a round after so many rounds, and its standard error."""

    rounds: int
    mean: float
    error: float


def adjustment_coefficient(results: Mapping[float, int], errors: float = 0) -> float:
    """The r above 0 for which exp(-r * result) has a mean of 1, over these counted results.

    A player who never stops loses n stakes with a chance of at most exp(-r * n), which is
    Lundberg's inequality. So r is 0 without a gain, and infinite without a loss. `errors` moves
    the mean by so many standard errors first, which gives an end of the interval of r.
    """
    rounds, worst_loss = sum(results.values()), -min(results)
    if worst_loss <= 0:
        return inf

    def excess(r: float) -> float:
        terms = Counter[float]()
        for result, count in results.items():
            terms[expm1(-r * result)] += count
        mean, deviation = mean_and_deviation(terms)
        return (mean + errors * deviation / sqrt(rounds)) / r

    # At the high end, one round with the worst loss outweighs all the others.
    high = (log(rounds) + 10) / worst_loss
    low = 1e-9 / max(worst_loss, *results)
    if excess(low) >= 0:
        return 0
    if excess(high) <= 0:
        return inf

    from scipy.optimize import brentq

    return float(brentq(excess, low, high, xtol=low * 1e-6, maxiter=500))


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
    """The longest runs of wins and of losses in the whole log. A tie ends a run."""
    paths: tuple[tuple[tuple[int, float], ...], ...] = field(repr=False)
    """For the first few stretches, the running result after some numbers of rounds."""
    checkpoints: tuple[Checkpoint, ...] = field(repr=False)
    results: Mapping[float, int] = field(factory=dict, repr=False)
    """How many rounds had each result."""
    complete: bool = True
    risk: float | None = None
    """The chance of ruin that `bankroll_needed` allows."""

    @property
    def stretches(self) -> int:
        return self.rounds // self.stretch

    @property
    def ruin_interval(self) -> Interval | None:
        return wilson(self.ruined, self.stretches) if self.stretches else None

    @cached_property
    def _coefficients(self) -> tuple[float, float, float]:
        """The adjustment coefficient as measured, and at its interval's safe and risky ends."""
        if not self.results:
            return 0, inf, 0
        # One more loss keeps a short log without any from proving that there are none.
        worst = min(self.results) if min(self.results) < 0 else -max(1, *self.results)
        with_a_loss = Counter(self.results) + Counter([worst])
        return (
            adjustment_coefficient(self.results),
            adjustment_coefficient(self.results, -Z95),
            adjustment_coefficient(with_a_loss, Z95),
        )

    @property
    def lifetime_ruin(self) -> float:
        """The chance of ever losing `start`, for a player who never stops.

        It is exact if results are whole and every loss is one stake, and otherwise an upper bound.
        """
        return float(exp(-self._coefficients[0]) ** self.start)

    @property
    def lifetime_ruin_interval(self) -> Interval:
        return Interval(*(exp(-r) ** self.start for r in self._coefficients[1:]))

    def _stakes_needed(self, coefficient: float) -> float:
        return max(1, ceil(-log(self.risk) / coefficient)) if self.risk and coefficient else inf

    @property
    def bankroll_needed(self) -> float | None:
        """The whole stakes that bring the lifetime ruin down to `risk`, if there is a gain."""
        needed = self._stakes_needed(self._coefficients[0])
        return None if needed == inf else needed

    @property
    def bankroll_needed_interval(self) -> Interval | None:
        """The interval of `bankroll_needed`. It ends at infinity if the gain may be luck."""
        if self.bankroll_needed is None:
            return None
        return Interval(*map(self._stakes_needed, self._coefficients[1:]))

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
        """The risk for a player who never stops, and any bankroll that was asked for, in words."""
        if self.lifetime_ruin == 1:
            return "These rounds show no gain, so whoever never stops is ruined, with any bankroll."
        chance = share_words(self.lifetime_ruin, "of lifetimes", self.lifetime_ruin_interval)
        is_exact = min(self.results) >= 0 or all(r >= -1 and r % 1 == 0 for r in self.results)
        words = f"One who never stops is ruined in {'' if is_exact else 'at most '}{chance}."
        if not (self.risk and (interval := self.bankroll_needed_interval)):
            return words
        needed = plural(int(self.bankroll_needed or 0), "stake")
        return (
            f"{words} To keep it to {100 * self.risk:g}% takes {needed}"
            f" (95% interval {open_interval_words(interval)})."
        )

    def rows(self) -> list[dict[str, Any]]:
        """One row for each final result."""
        return [{"result": result, "stretches": n} for result, n in sorted(self.finals.items())]

    def _caption(self) -> str:
        return self.conclusion
