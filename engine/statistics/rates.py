"""What follows from counts of wins, ties and losses."""

from math import nan
from typing import Any

from ..games.worth import worth
from .intervals import Interval, edge_interval, wilson

RATES = ("win", "tie", "loss", "edge")


class Rates:
    """A base for counted rounds. Without any rounds, each rate is NaN."""

    wins: int
    ties: int
    losses: int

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
        """The dealer's edge: losses minus wins, per round."""
        return -worth(self.wins, self.losses) / (self.rounds or nan)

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
        return edge_interval(self.wins, self.losses, self.rounds)


def exact_figures(odds: Any) -> dict[str, float | None]:
    """Exact rates as columns, which are empty if there are none."""
    return {name: odds and float(getattr(odds, name)) for name in RATES}


def counted_figures(counted: Rates, exact: object) -> dict[str, Any]:
    """Counts, rates and intervals as columns, with the exact rates last."""
    rates = {
        **{name: getattr(counted, name) for name in RATES},
        **dict(zip(("win_low", "win_high"), counted.win_interval, strict=True)),
        **dict(zip(("edge_low", "edge_high"), counted.edge_interval, strict=True)),
    }
    return {
        **{name: getattr(counted, name) for name in ("rounds", "wins", "ties", "losses")},
        **(rates if counted.rounds else dict.fromkeys(rates)),
        **{f"exact_{name}": value for name, value in exact_figures(exact).items()},
    }
