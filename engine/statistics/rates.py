"""What follows from counts of wins, ties and losses, or of the amounts that rounds paid."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from functools import partial
from math import inf, nan
from typing import Any

from twentyone.events import Ended, Outcome

from ..rules import PLAYER, RoundEnd, as_number, outcome_of, worth_of
from .intervals import Interval, mean_and_deviation, mean_interval, wilson

RATES = ("win", "tie", "loss", "edge")
Payoffs = tuple[int | Fraction, ...]
Payoff = Outcome | float | Payoffs
"""A round's outcome if it always pays one stake, or its net amount, or what it paid each seat."""


def payoff_of(ending: RoundEnd, in_amounts: bool) -> Payoff:
    if not ending.results:  # only the seats of a `Rules` game have no totals to finish on
        return ending.payoffs
    return as_number(ending.payoffs[PLAYER]) if in_amounts else ending.outcome


def rate_fields(payoffs: Mapping[Payoff, int]) -> dict[str, Any]:
    """The fields of the `Rates` that these counts make."""
    outcomes, results, by_seat = Counter[Outcome](), Counter[float](), Counter[Payoffs]()
    for payoff, count in (+Counter(payoffs)).items():
        if isinstance(payoff, Outcome):
            outcomes[payoff] += count
        elif isinstance(payoff, tuple):
            outcomes[Ended(payoff).outcome] += count
            results[as_number(payoff[PLAYER])] += count
            by_seat[payoff] += count
        else:
            outcomes[outcome_of(payoff)] += count
            results[payoff] += count
    counts = dict(zip(("wins", "ties", "losses"), map(outcomes.__getitem__, Outcome), strict=True))
    return counts | {
        "results": dict(sorted(results.items())),
        "payoffs": dict(sorted(by_seat.items())),
    }


def payoffs_of(rates: "Rates") -> Counter[Any]:
    """The counts that it was made of."""
    outcomes = zip(Outcome, (rates.wins, rates.ties, rates.losses), strict=True)
    return Counter(rates.payoffs or rates.results or dict(outcomes))


def results_of(rates: "Rates") -> Mapping[float, int]:
    """How many rounds gained each amount, in any game."""
    return rates.results or {worth_of(outcome): n for outcome, n in payoffs_of(rates).items()}


class SolvedLater(partial[Any]):
    """Stands in for the `exact` of a cell or a group, and works it out when it is called."""

    is_ready: Callable[[], bool]
    """Of a cell's: whether that can be done without compiling the solver."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the exact odds themselves, since a solver cannot be pickled."""
        return copy, (self(),)


class Rates:
    """A base for counted rounds. Without any rounds, each rate is NaN."""

    wins: int
    ties: int
    losses: int
    results: Mapping[float, int]
    """How many rounds gained each net amount. It is empty in a game that always pays one stake."""
    payoffs: Mapping[Payoffs, int]
    """In a `Rules` game, how many rounds ended with each list of the seats' payoffs."""

    @property
    def rounds(self) -> int:
        return self.wins + self.ties + self.losses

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
    def edge(self) -> float:
        """The dealer's edge: what the player loses a round, in stakes."""
        return 0 - mean_and_deviation(results_of(self))[0]

    @property
    def deviation(self) -> float:
        """The standard deviation of one round's result."""
        return mean_and_deviation(results_of(self))[1]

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
        low, high = mean_interval(results_of(self))
        most = inf if self.results else 1.0
        return Interval(max(-most, 0 - high), min(most, 0 - low))


def exact_figures(odds: Any) -> dict[str, float | None]:
    """Exact rates as columns, which are empty if there are none."""
    rates = {name: getattr(odds, name, None) for name in RATES}
    return {name: None if rate is None else float(rate) for name, rate in rates.items()}


def counts_of(counted: Rates) -> dict[str, Any]:
    return {name: getattr(counted, name) for name in ("rounds", "wins", "ties", "losses")}


def counted_figures(counted: Rates, exact: object) -> dict[str, Any]:
    """Counts, rates and intervals as columns, with the exact rates last."""
    rates = {
        **{name: getattr(counted, name) for name in RATES},
        **dict(zip(("win_low", "win_high"), counted.win_interval, strict=True)),
        **dict(zip(("edge_low", "edge_high"), counted.edge_interval, strict=True)),
    }
    return {
        **counts_of(counted),
        **(rates if counted.rounds else dict.fromkeys(rates)),
        **({"deviation": counted.deviation} if counted.results else {}),
        **{f"exact_{name}": value for name, value in exact_figures(exact).items()},
    }
