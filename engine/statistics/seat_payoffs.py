"""What each seat of a `Rules` game makes a round."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from math import inf
from typing import Any

from attrs import field, frozen

from ..rules import Label, as_number
from .intervals import Z95, Interval, mean_and_deviation, mean_estimate
from .rates import Payoffs


@frozen
class SeatPayoff:
    """A seat's mean payoff."""

    policy: Label
    payoff: float
    payoff_interval: Interval | None
    """An exact payoff has none. Nor has one whose rounds all paid alike, if others might not."""
    is_share: bool = field(default=False, repr=False, eq=False)
    """Whether the payoffs are shares of one prize, so that the mean is a rate of wins."""
    error: float = field(default=0.0, repr=False, eq=False)
    """The standard error, which is infinite for a measured payoff without an interval."""
    is_measured: bool = field(default=False, repr=False, eq=False)

    @property
    def centre(self) -> float:
        """The middle of the interval, which a few lucky rounds move less than the mean."""
        return sum(self.payoff_interval) / 2 if self.payoff_interval else self.payoff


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


def seat_estimate(
    payoffs: Mapping[Payoffs, int], possible: Set[Payoffs] | None, seat: int
) -> tuple[Interval | None, float]:
    """The interval and standard error of a seat's mean payoff.

    Two made-up rounds at each end of the `possible` payoffs stand in for rare ones that have not
    come up. If those are not known, the ends are those that were seen.
    """
    amounts = [as_number(each[seat]) for each in (*payoffs, *(possible or ()))]
    lowest, highest = min(amounts), max(amounts)
    if lowest == highest:
        return (Interval(lowest, highest), 0.0) if possible else (None, inf)
    mean, error = mean_estimate(seat_results(payoffs, seat), (lowest, lowest, highest, highest))
    low, high = mean - Z95 * error, mean + Z95 * error
    return Interval(max(lowest, low), min(highest, high)), error


def measured_seats(
    policies: Sequence[Label], payoffs: Mapping[Payoffs, int], possible: Set[Payoffs] | None
) -> tuple[SeatPayoff, ...]:
    """Each seat's mean payoff over these rounds. Without rounds there are none."""
    is_share, seats = are_shares([*payoffs, *(possible or ())]), []
    for seat, mean in enumerate(mean_payoffs(payoffs)):
        interval, error = seat_estimate(payoffs, possible, seat)
        seats.append(SeatPayoff(policies[seat], mean, interval, is_share, error, True))
    return tuple(seats)


def seat_figures(seats: Sequence[SeatPayoff], exact: Sequence[SeatPayoff] = ()) -> dict[str, Any]:
    """The payoffs as columns, with seats counted from 1."""
    figures: dict[str, Any] = {}
    for number, seat in enumerate(seats, 1):
        figures[f"payoff_{number}"] = seat.payoff
        if seat.is_measured:
            low, high = seat.payoff_interval or (None, None)
            figures[f"payoff_{number}_low"], figures[f"payoff_{number}_high"] = low, high
    return figures | {f"exact_payoff_{n}": seat.payoff for n, seat in enumerate(exact, 1)}
