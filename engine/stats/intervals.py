"""Confidence intervals that stay sane for one round, all wins and all losses."""

from collections.abc import Mapping, Sequence
from math import nan, sqrt
from typing import NamedTuple

ALPHA = 0.05
Z95 = 1.959963984540054
WIN_AND_LOSS = (1, -1)


class Interval(NamedTuple):
    """A 95% confidence interval."""

    low: float
    high: float


def wilson(hits: int, rounds: int) -> Interval:
    """Wilson's score interval for a rate."""
    centre = hits + Z95**2 / 2
    reach = Z95 * sqrt(hits * (rounds - hits) / (rounds or 1) + Z95**2 / 4)
    scale = rounds + Z95**2
    low = (centre - reach) / scale if hits else 0.0
    return Interval(low, (centre + reach) / scale if hits < rounds else 1.0)


def mean_estimate(
    results: Mapping[float, int], made_up: Sequence[float] = WIN_AND_LOSS
) -> tuple[float, float]:
    """The mean result and its standard error, with some made-up rounds among the real ones.

    That is Bonett and Price's (2012) adjustment, which keeps the error of a few rounds honest.
    """
    middle = sum(made_up) / len(made_up)  # sums about this point keep their digits
    size = sum(results.values()) + len(made_up)
    mean = sum((result - middle) * count for result, count in results.items()) / size
    squares = sum((result - middle) ** 2 * count for result, count in results.items())
    squares += sum((result - middle) ** 2 for result in made_up)
    return middle + mean, sqrt((squares / size - mean**2) / size)


def mean_interval(
    results: Mapping[float, int], made_up: Sequence[float] = WIN_AND_LOSS
) -> Interval:
    mean, error = mean_estimate(results, made_up)
    return Interval(mean - Z95 * error, mean + Z95 * error)


def mean_and_deviation(results: Mapping[float, int]) -> tuple[float, float]:
    """The mean and standard deviation of counted results. Without any, both are NaN."""
    size = sum(results.values()) or nan
    mean = sum(result * count for result, count in results.items()) / size
    return mean, sqrt(sum((result - mean) ** 2 * n for result, n in results.items()) / size)


def critical_z(comparisons: int) -> float:
    """How many standard errors keep that many comparisons at 95% together (Bonferroni)."""
    from statistics import NormalDist  # slow to import, and only verdicts need it

    return NormalDist().inv_cdf(1 - ALPHA / (2 * comparisons))
