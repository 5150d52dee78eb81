"""How the values of one numeric field are spread over rounds."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, count
from math import floor, inf, isfinite, log10
from numbers import Real
from typing import Any

import attrs
from attrs import frozen

from ..errors import UsageError
from ..text import span_words
from .intervals import Interval, mean_and_deviation, mean_interval

QUANTILES = (5, 25, 50, 75, 95)  # in percent
LARGEST = 1e100  # of a value, so that sums of squares fit a float
TAIL = 0.5  # so many percent at each end of a histogram may be lumped together


def as_field_value(name: str, value: Any) -> float:
    """The value as a plain number, of which true is 1."""
    number: Any = value
    if isinstance(value, Real) and LARGEST < abs(number) < inf:
        raise UsageError(f"{name} can be beyond {LARGEST:g}, which is too large to describe")
    if not (isinstance(value, Real) and isfinite(value)):
        raise UsageError(
            f"{name} is no number, since it can be {value!r:.60}, and so it has no mean; group by"
            " it with --by instead"
        )
    return int(number) if number == int(number) else float(number)


def _bar(value: float, width: float) -> int:
    """Which bar of this width holds the value. Floats alone would put 1 below five times 0.2."""
    return int(Fraction(f"{value:.15g}" if value % 1 else value) // Fraction(str(width)))


def figure_words(value: float, digits: int = 6) -> str:
    """A field's value to so many digits, or in full if it is a whole number."""
    return f"{value:,}" if isinstance(value, int) else f"{value:,.{digits}g}"


@frozen
class Distribution:
    """A field's values. Rounds in which it has none are left out."""

    field: str
    counts: Mapping[float, Any] = attrs.field(repr=False)
    """How many rounds had each value, or else its exact chance. A solver may give only the mean."""
    mean: float | None
    is_exact: bool = False

    @classmethod
    def of(
        cls, field: str, weights: Iterable[tuple[Hashable, Any]], *, is_exact: bool = False
    ) -> "Distribution":
        counts: Any = Counter()
        for value, weight in weights:
            if value is not None:
                counts[as_field_value(field, value)] += weight
        mean = float(mean_and_deviation(counts)[0]) if counts else None
        return cls(field, dict(sorted(counts.items())), mean, is_exact)

    @cached_property
    def mean_interval(self) -> Interval | None:
        """As for a payoff, it adds two made-up rounds at each end of the values that were seen."""
        if self.is_exact or len(self.counts) < 2:
            return None
        lowest, highest = min(self.counts), max(self.counts)
        low, high = mean_interval(self.counts, (lowest, highest) * 2)
        return Interval(max(low, lowest), min(high, highest))

    @property
    def deviation(self) -> float | None:
        return mean_and_deviation(self.counts)[1] if self.counts else None

    def quantile(self, percent: float) -> float:
        """The lowest value that at least so many percent of the rounds do not exceed."""
        sums = [*accumulate(self.counts.values())]
        return [*self.counts][bisect_left(sums, sums[-1] * Fraction(percent) / 100)]

    @property
    def median(self) -> float | None:
        return self.quantile(50) if self.counts else None

    @property
    def quantiles(self) -> dict[float, float]:
        """By the share of rounds, from 0.05 to 0.95."""
        return {percent / 100: self.quantile(percent) for percent in QUANTILES if self.counts}

    def bars(self, most: int) -> dict[str, Any]:
        """A histogram of at most so many bars of one round width, and any tails beside them."""
        if len(self.counts) <= most:
            digits = next(
                each
                for each in (6, 12, 17)
                if len({figure_words(value, each) for value in self.counts}) == len(self.counts)
            )
            return {figure_words(value, digits): weight for value, weight in self.counts.items()}
        low, high = self.quantile(TAIL), self.quantile(100 - TAIL)
        is_whole = all(isinstance(value, int) for value in self.counts)
        first_power = 0 if is_whole or low == high else floor(log10((high - low) / most))
        widths = (step * 10**power for power in count(first_power) for step in (1, 2, 5))
        width = next(each for each in widths if _bar(high, each) - _bar(low, each) < most - 2)
        first, last = _bar(low, width), _bar(high, width)
        weights: Any = Counter(dict.fromkeys(range(first, last + 1), 0))
        for value, weight in self.counts.items():
            weights[min(max(_bar(value, width), first - 1), last + 1)] += weight

        def words(place: int) -> str:
            start, end = (f"{x:,.12g}" for x in (place * width, (place + 1) * width - is_whole))
            if not first <= place <= last:
                return f"{start} or more" if place > last else f"under {first * width:,.12g}"
            if not is_whole:
                return f"{start} to <{end}"
            return start if start == end else span_words(start, end)

        return {words(place): weights[place] for place in sorted(weights)}

    def figures(self) -> dict[str, Any]:
        """Its columns in a flat row."""
        low, high = self.mean_interval or (None, None)
        found = {"mean": self.mean} | (
            {} if self.is_exact else {"mean_low": low, "mean_high": high}
        )
        found |= {"deviation": self.deviation, "median": self.median} if self.counts else {}
        found |= {f"q{share * 100:02.0f}": value for share, value in self.quantiles.items()}
        return {f"{self.field}_{name}": value for name, value in found.items()}
