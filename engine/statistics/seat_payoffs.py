"""What each seat of a `Rules` game makes a round."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from attrs import field, frozen

from ..rules import Label, as_number
from .intervals import Interval, mean_and_deviation, mean_interval, wilson
from .rates import Payoffs


@frozen
class SeatPayoff:
    """A seat's mean payoff. Only one that was measured has an interval."""

    policy: Label
    payoff: float
    payoff_interval: Interval | None
    is_share: bool = field(default=False, repr=False, eq=False)
    """Whether the payoffs are shares of one prize, so that the mean is a rate of wins."""


def are_shares(endings: Iterable[Payoffs]) -> bool:
    """Whether each round shares out a prize of 1. A lone seat may also leave it."""
    return all(min(each) >= 0 and (sum(each) == 1 or each == (0,)) for each in endings)


def seat_results(payoffs: Mapping[Payoffs, int], seat: int) -> Counter[float]:
    """How many rounds paid that seat each amount."""
    results: Counter[float] = Counter()
    for each, count in payoffs.items():
        results[as_number(each[seat])] += count
    return results


def mean_payoffs(payoffs: Mapping[Payoffs, int]) -> list[float]:
    """By seat."""
    seats = range(len(next(iter(payoffs), ())))
    return [mean_and_deviation(seat_results(payoffs, seat))[0] for seat in seats]


def _interval(results: Counter[float], is_share: bool) -> Interval:
    if results.keys() <= {0, 1}:
        return wilson(results[1], results.total())
    low, high = mean_interval(results)
    return Interval(max(0.0, low), min(1.0, high)) if is_share else Interval(low, high)


def measured_seats(
    policies: Sequence[Label], payoffs: Mapping[Payoffs, int]
) -> tuple[SeatPayoff, ...]:
    """Without rounds there are none."""
    is_share = are_shares(payoffs)
    return tuple(
        SeatPayoff(policies[seat], mean, _interval(seat_results(payoffs, seat), is_share), is_share)
        for seat, mean in enumerate(mean_payoffs(payoffs))
    )


def seat_figures(seats: Sequence[SeatPayoff], exact: Sequence[SeatPayoff] = ()) -> dict[str, float]:
    """The payoffs as columns, with seats counted from 1."""
    figures = {}
    for number, seat in enumerate(seats, 1):
        figures[f"payoff_{number}"] = seat.payoff
        if seat.payoff_interval:
            figures[f"payoff_{number}_low"], figures[f"payoff_{number}_high"] = seat.payoff_interval
    return figures | {f"exact_payoff_{n}": seat.payoff for n, seat in enumerate(exact, 1)}
