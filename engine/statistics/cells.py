"""One cell of a table: what was counted, or what is exactly so, for one pair of stopping rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, overload

from attrs import evolve, field, frozen

from twentyone.events import Outcome, Seat

from ..basics import UsageError, in_order
from ..rules import BUST, Label, RoundEnd, worth
from .betting import Betting, merge_betting
from .endings import Ending, PaidEnding, as_round_end
from .groups import Group, GroupOdds, merge_groups
from .intervals import Interval, wilson
from .rates import Payoff, Payoffs, Rates, SolvedLater, payoff_of, payoffs_of, rate_fields
from .seat_payoffs import SeatPayoff, are_shares, measured_seats

Total = int | str
Key = tuple[Any, ...]
"""The first two policies, the name and the bound, and then the policies of any more seats."""


def sorted_totals(counts: Mapping[Any, int]) -> dict[Total, int]:
    """The counts in order, without those of no rounds or of a seat that did not play."""
    totals = [total for total, count in counts.items() if count and total is not None]
    return {total: counts[total] for total in sorted(totals, key=in_order)}


def _margins(
    endings: Iterable[tuple[RoundEnd, int]], seats: Sequence[Seat], in_amounts: bool = False
) -> tuple[Counter[Payoff], dict[Seat, dict[Total, int]]]:
    """Weighted endings, summed by payoff and by each seat's result."""
    payoffs: Counter[Payoff] = Counter()
    totals: list[dict[Any, int]] = [defaultdict(int) for _ in seats]
    for ending, weight in endings:
        if weight:
            payoffs[payoff_of(ending, in_amounts)] += weight
            for counts, result in zip(totals, ending.results, strict=True):
                counts[result] += weight
    return payoffs, dict(zip(seats, map(sorted_totals, totals), strict=True))


@frozen
class Matchup:
    """Which cell: the policies, a human player's name, and the value of the swept setting."""

    player: Label | None
    dealer: Label | None
    name: str | None
    bound: int | None
    policies: tuple[Label, ...] = field(default=(), kw_only=True, repr=False)
    """In a `Rules` game, the policy of every seat."""

    recorded_tables: tuple[int, ...] = field(default=(), kw_only=True, repr=False, eq=False)
    """The seats whose `optimal` moves come from a log, and so may not be the best ones."""

    @property
    def described(self) -> list[Label]:
        """Each seat's policy, as a sentence may call it."""
        table = "the moves that its log records as optimal"
        return [table if s in self.recorded_tables else p for s, p in enumerate(self.policies)]

    @property
    def key(self) -> Key:
        return self.player, self.dealer, self.name, self.bound, *self.policies[2:]


@frozen(kw_only=True)
class Odds(Matchup):
    """Exact chances. `totals` has the chance that a round ends with a seat on each total.

    The solvers of blackjack and of `Rules` give only mean results, so there the chances are `None`.
    """

    win: Fraction | None
    tie: Fraction | None
    loss: Fraction | None
    totals: Mapping[Seat, Mapping[Total, Fraction]] = field(repr=False)
    groups: tuple[GroupOdds, ...] = field(default=(), repr=False)
    share: Fraction = field(default=Fraction(1), repr=False)
    """The chance that a round meets the conditions. The other chances are within such rounds."""
    mean: float = field(default=0.0, repr=False)
    """The player's mean result, where the chances are not known."""
    caveat: str = field(default="", repr=False)
    """Why a long run would not come to just these figures, if it would not."""
    seats: tuple[SeatPayoff, ...] = field(default=(), repr=False)
    """In a `Rules` game, each seat's mean payoff."""

    @cached_property
    def edge(self) -> Fraction | float:
        """The dealer's edge: what the player loses a round, in stakes."""
        return -(self.mean if self.win is None or self.loss is None else worth(self.win, self.loss))

    def bust_rate(self, seat: Seat) -> Fraction | None:
        """The chance of a bust in the rounds that the seat plays, if it plays any."""
        played = sum(self.totals[seat].values())
        return self.totals[seat].get(BUST, Fraction(0)) / played if played else None


def odds_from_weights(
    matchup: Matchup, endings: Iterable[tuple[RoundEnd, int]], scale: int, seats: Sequence[Seat]
) -> Odds:
    """The odds of endings whose weights add up to `scale`."""
    outcomes, totals = _margins(endings, seats)
    win, tie, loss = (Fraction(outcomes[outcome], scale) for outcome in Outcome)
    shares = {
        seat: {total: Fraction(weight, scale) for total, weight in by_total.items()}
        for seat, by_total in totals.items()
    }
    return Odds(*matchup.key, win=win, tie=tie, loss=loss, totals=shares)


def seat_odds(matchup: Matchup, means: Sequence[float], endings: Iterable[Payoffs]) -> Odds:
    """The odds of a `Rules` game, from each seat's mean and the payoffs that can come up."""
    is_share = are_shares(endings)
    pairs = zip(matchup.policies, means, strict=True)
    seats = tuple(SeatPayoff(policy, mean, None, is_share) for policy, mean in pairs)
    unknown: dict[str, Any] = {"win": None, "tie": None, "loss": None, "totals": {}}
    return Odds(*matchup.key[:4], policies=matchup.policies, mean=means[0], seats=seats, **unknown)


@frozen(kw_only=True)
class Cell(Matchup, Rates):
    """Counted rounds. Only a fold counts `draws`."""

    wins: int
    ties: int
    losses: int
    totals: Mapping[Seat, Mapping[Total, int]] = field(repr=False)
    draws: Mapping[Seat, int] | None = field(default=None, eq=False, repr=False)
    _exact: Odds | Callable[..., Odds | None] | None = field(default=None, eq=False, repr=False)
    groups: tuple[Group, ...] = field(default=(), repr=False)
    left_out: int = field(default=0, repr=False)
    """The rounds that did not meet the conditions."""
    results: Mapping[float, int] = field(factory=dict, repr=False)
    payoffs: Mapping[Payoffs, int] = field(factory=dict, repr=False)
    betting: Betting | None = field(default=None, repr=False)
    """The same rounds under the bets that were asked about."""
    rules: Mapping[str, Any] | None = field(default=None, eq=False, repr=False)
    """The name of its game under "game", and that game's settings."""
    why_not_exact: str = field(default="", eq=False, repr=False)
    """A sentence for the reader, if it has no exact value where one might be expected."""

    possible: frozenset[Payoffs] | None = field(default=None, eq=False, repr=False)
    """In a `Rules` game, every list of payoffs that a round could end on, if those are known."""

    @property
    def exact(self) -> Odds | None:
        """It is worked out when it is first used, and is `None` if the match cannot be solved."""
        return self._exact() if callable(self._exact) else self._exact

    @cached_property
    def seats(self) -> tuple[SeatPayoff, ...]:
        """In a `Rules` game, each seat's mean payoff."""
        return measured_seats(self.policies, self.payoffs, self.possible)

    @property
    def edge_interval(self) -> Interval:
        if not self.seats:
            return super().edge_interval
        low, high = self.seats[0].payoff_interval or (-inf, inf)
        return Interval(0 - high, 0 - low)

    @classmethod
    def count(
        cls,
        matchup: Matchup,
        endings: Iterable[tuple[Ending | PaidEnding, int]],
        seats: Sequence[Seat],
        draws: Mapping[Seat, int] | None = None,
    ) -> "Cell":
        """The cell of rounds that ended so, each ending with its count."""
        listed = [*endings]
        in_amounts = any(isinstance(ending, PaidEnding) for ending, _ in listed)
        ends = [(as_round_end(ending, len(seats)), count) for ending, count in listed]
        return counted_cell(matchup, ends, seats, draws, in_amounts)

    def __add__(self, other: "Cell") -> "Cell":
        if other.key != self.key:
            raise UsageError(f"cells of different rules do not add up: {self.key} and {other.key}")
        if self.rules and other.rules and self.rules != other.rules:
            raise UsageError(
                f"cells of different games do not add up: {self.rules} and {other.rules}"
            )
        if self.groups and other.groups and [*self.groups[0].key] != [*other.groups[0].key]:
            raise UsageError("cells that are grouped by different fields do not add up")
        draws = None
        if self.draws and other.draws:
            draws = {seat: count + other.draws[seat] for seat, count in self.draws.items()}
        return evolve(
            self,
            groups=merge_groups(self.groups + other.groups),
            left_out=self.left_out + other.left_out,
            betting=merge_betting([self.betting, other.betting]),
            **rate_fields(payoffs_of(self) + payoffs_of(other)),
            totals={
                seat: sorted_totals(Counter(counts) + Counter(other.totals[seat]))
                for seat, counts in self.totals.items()
            },
            draws=draws,
        )

    def bust_rate(self, seat: Seat) -> float | None:
        """The share of busts in the rounds that the seat played, if it played any."""
        played = sum(self.totals[seat].values())
        return self.totals[seat].get(BUST, 0) / played if played else None

    def bust_interval(self, seat: Seat) -> Interval | None:
        played = sum(self.totals[seat].values())
        return wilson(self.totals[seat].get(BUST, 0), played) if played else None


def counted_cell(
    matchup: Matchup,
    endings: Iterable[tuple[RoundEnd, int]],
    seats: Sequence[Seat],
    draws: Mapping[Seat, int] | None,
    in_amounts: bool,
) -> Cell:
    payoffs, totals = _margins(endings, seats, in_amounts)
    figures = {"totals": totals, "draws": draws, **rate_fields(payoffs)}
    return Cell(*matchup.key[:4], policies=matchup.policies, **figures)


@overload
def quick_exact(part: Cell | Odds) -> Odds | None: ...
@overload
def quick_exact(part: Group | GroupOdds) -> GroupOdds | None: ...
def quick_exact(part: Cell | Odds | Group | GroupOdds) -> Odds | GroupOdds | None:
    """The exact odds if they take little work, whatever has been asked before."""
    if isinstance(part, Odds | GroupOdds):
        return part
    return part._exact(quickly=True) if callable(part._exact) else part._exact


def without_waiting(cell: Cell, why_not: str) -> Cell:
    """The cell, but with no exact values if the solver would have to be compiled for them."""
    if not isinstance(cell._exact, SolvedLater) or cell._exact.is_ready():
        return cell
    groups = tuple(evolve(group, exact=None) for group in cell.groups)
    return evolve(cell, exact=None, groups=groups, why_not_exact=why_not)


def pays_amounts(part: Cell | Odds | Group | GroupOdds) -> bool:
    """Whether its rounds differ in what they pay, so that its edge says more than its wins."""
    return bool(part.results) if isinstance(part, Rates) else part.win is None
