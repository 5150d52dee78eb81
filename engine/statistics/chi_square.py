"""The chi-square distribution, as far as Pearson's test needs it."""

from collections.abc import Callable
from math import erfc, exp, lgamma, log, sqrt

from .intervals import ALPHA

POWER = 0.8
MOST_TERMS = 150  # of a noncentral tail: enough for the shifts that a hundred faces call for


def _term(half: float, power: float) -> float:
    return exp(power * log(half) - half - lgamma(power + 1))


def tail(value: float, freedom: int) -> float:
    """The chance of a chi-square this large or larger."""
    if value <= 0:
        return 1.0
    half, is_odd = value / 2, freedom % 2
    series = sum(_term(half, k + is_odd / 2) for k in range(freedom // 2))
    return min(1.0, series + is_odd * erfc(sqrt(half)))


def _where_true(holds: Callable[[float], bool]) -> float:
    """The least number for which a rising condition holds, by bisection."""
    low, high = 0.0, 200.0
    for _ in range(25):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def detectable_shift(freedom: int) -> float:
    """The noncentrality that a test at 5% notices four times in five."""
    bar = _where_true(lambda value: tail(value, freedom) <= ALPHA)
    tails = [tail(bar, freedom + 2 * k) for k in range(MOST_TERMS)]
    return _where_true(
        lambda shift: sum(_term(shift / 2, k) * each for k, each in enumerate(tails)) >= POWER
    )
