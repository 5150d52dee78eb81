"""The figures of some rounds: counted ones with their intervals, or exact ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import inf, nan
from typing import Any

from attrs import field, frozen

from twentyone.events import Outcome

from ..rules import Label, Payoffs, Scoring, as_number
from .intervals import Z95, Interval, mean_and_deviation, mean_estimate, wilson


@frozen
class SeatPayoff:
    """A seat's mean payoff."""

    policy: Label | None
    payoff: float
    payoff_interval: Interval | None = None
    """An exact payoff has none. Nor has one whose rounds all paid alike, if others might not."""
    error: float = field(default=0.0, repr=False, eq=False)
    """The standard error, which is infinite for a measured payoff without an interval."""
    win: Fraction | float | None = field(default=None, repr=False, eq=False)
    tie: Fraction | float | None = field(default=None, repr=False, eq=False)
    loss: Fraction | float | None = field(default=None, repr=False, eq=False)
    """The seat's exact chance of each outcome, where a solver gives them."""

    @property
    def centre(self) -> float:
        """The middle of the interval, which a few lucky rounds move less than the mean."""
        return sum(self.payoff_interval) / 2 if self.payoff_interval else self.payoff


def seat_results(payoffs: Mapping[Payoffs, int], seat: int) -> Counter[float]:
    """How many rounds paid that seat each amount."""
    results: Counter[float] = Counter()
    for each, count in payoffs.items():
        results[as_number(each[seat])] += count
    return Counter(dict(sorted(results.items())))


def _measured(counted: "Counted", seat: int) -> SeatPayoff:
    """Made-up rounds stand in for the rare payoffs that have not come up.

    Unless the game has its own, there are two at each end of what it can pay. If those ends are not
    known, they are the ones that were seen.
    """
    scoring, results = counted.scoring, seat_results(counted.payoffs, seat)
    policy, mean = counted.policies[seat], mean_and_deviation(results)[0]
    lowest, highest = counted.extremes(seat)
    if lowest == highest and not scoring.made_up_rounds:
        interval = Interval(mean, mean) if scoring.possible else None
        return SeatPayoff(policy, mean, interval, 0.0 if interval else inf)
    centre, error = mean_estimate(results, scoring.made_up_rounds or (lowest, highest) * 2)
    if scoring.made_up_rounds and not scoring.possible:  # nothing bounds the mean then
        lowest, highest = -inf, inf
    low, high = max(lowest, centre - Z95 * error), min(highest, centre + Z95 * error)
    return SeatPayoff(policy, mean, Interval(float(low), float(high)), error)


class Counted:
    """Rounds, counted by what they paid each seat. All their other figures follow from that.

    Wins, results and the edge are about the first seat. Without any rounds, each rate is NaN.
    """

    scoring: Scoring
    policies: tuple[Label | None, ...]
    payoffs: Mapping[Payoffs, int]

    @cached_property
    def rounds(self) -> int:
        return sum(self.payoffs.values())

    @cached_property
    def seats(self) -> tuple[SeatPayoff, ...]:
        """Each seat's mean payoff. Without rounds there are none."""
        return tuple(_measured(self, seat) for seat in range(len(self.policies)) if self.rounds)

    @cached_property
    def results(self) -> Mapping[float, int]:
        """How many rounds gained each amount."""
        return dict(seat_results(self.payoffs, 0))

    @cached_property
    def _extremes(self) -> list[tuple[float, float]]:
        by_seat = zip(*self.payoffs, *(self.scoring.possible or ()), strict=True)
        return [(as_number(min(amounts)), as_number(max(amounts))) for amounts in by_seat]

    def extremes(self, seat: int) -> tuple[float, float]:
        """The least and the most that a round is known to be able to pay the seat."""
        return self._extremes[seat]

    def count_of(self, outcome: Outcome, seat: int = 0) -> int:
        """How many rounds had that outcome for the seat."""
        outcome_of = self.scoring.outcome
        return sum(n for each, n in self.payoffs.items() if outcome_of(each, seat) == outcome)

    @property
    def wins(self) -> int:
        return self.count_of(Outcome.WIN)

    @property
    def ties(self) -> int:
        return self.count_of(Outcome.TIE)

    @property
    def losses(self) -> int:
        return self.count_of(Outcome.LOSS)

    @property
    def win(self) -> float:
        return self.wins / (self.rounds or nan)

    @property
    def tie(self) -> float:
        return self.ties / (self.rounds or nan)

    @property
    def loss(self) -> float:
        return self.losses / (self.rounds or nan)

    @property
    def mean(self) -> float:
        return mean_and_deviation(self.results)[0]

    @property
    def edge(self) -> float:
        """What the first seat loses a round. Against a dealer, that is the dealer's edge."""
        return 0 - self.mean

    @property
    def deviation(self) -> float:
        """The standard deviation of one round's result."""
        return mean_and_deviation(self.results)[1]

    @property
    def win_interval(self) -> Interval:
        return wilson(self.wins, self.rounds)

    @property
    def tie_interval(self) -> Interval:
        return wilson(self.ties, self.rounds)

    @property
    def loss_interval(self) -> Interval:
        return wilson(self.losses, self.rounds)

    @property
    def edge_interval(self) -> Interval:
        low, high = (self.seats and self.seats[0].payoff_interval) or (-inf, inf)
        return Interval(0.0 - high, 0.0 - low)


class Exact:
    """Exact figures, which follow from each seat's. They too are about the first seat."""

    seats: tuple[SeatPayoff, ...]

    @property
    def win(self) -> Fraction | float | None:
        return self.seats[0].win

    @property
    def tie(self) -> Fraction | float | None:
        return self.seats[0].tie

    @property
    def loss(self) -> Fraction | float | None:
        return self.seats[0].loss

    @property
    def mean(self) -> float:
        return self.seats[0].payoff

    @property
    def edge(self) -> float:
        return 0 - self.mean


def exact_seats(
    scoring: Scoring, policies: Sequence[Label | None], weights: Mapping[Payoffs, int]
) -> tuple[SeatPayoff, ...]:
    """Each seat's figures as fractions, given the weight of each list of payoffs."""
    scale, seats = sum(weights.values()), []
    for seat, policy in enumerate(policies):
        outcomes: Counter[Outcome | None] = Counter()
        for payoffs, weight in weights.items():
            outcomes[scoring.outcome(payoffs, seat)] += weight
        mean: Any = Fraction(sum(each[seat] * n for each, n in weights.items()), scale)
        win, tie, loss = (Fraction(outcomes[outcome], scale) for outcome in Outcome)
        seats.append(SeatPayoff(policy, mean, win=win, tie=tie, loss=loss))
    return tuple(seats)
