"""Confidence intervals that stay sane for one round, all wins and all losses."""

from math import sqrt
from typing import NamedTuple

from ..games.worth import worth

ALPHA = 0.05
Z95 = 1.959963984540054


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


def edge_estimate(wins: int, losses: int, rounds: int) -> tuple[float, float]:
    """The edge and its standard error, with one win and one loss added (Bonett and Price, 2012)."""
    size = rounds + 2
    edge = -worth(wins, losses) / size
    return edge, sqrt(((wins + losses + 2) / size - edge**2) / size)


def edge_interval(wins: int, losses: int, rounds: int) -> Interval:
    """The interval for losses minus wins, per round."""
    edge, error = edge_estimate(wins, losses, rounds)
    return Interval(max(-1.0, edge - Z95 * error), min(1.0, edge + Z95 * error))


def critical_z(comparisons: int) -> float:
    """How many standard errors keep that many comparisons at 95% together (Bonferroni)."""
    from statistics import NormalDist  # slow to import, and only verdicts need it

    return NormalDist().inv_cdf(1 - ALPHA / (2 * comparisons))
