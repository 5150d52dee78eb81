"""One cell of a table: what was counted, or what is exactly so, for one line-up of policies."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import partial, reduce
from itertools import chain
from numbers import Real
from typing import Any, TypeVar

from attrs import evolve, field, fields_dict, frozen

from twentyone.events import Seat

from ..errors import UsageError
from ..query import GroupKey
from ..rules import BUST, DEALER, HUMAN, PLAYER, Label, Payoffs, RoundEnd, Scoring, policy_words
from ..text import in_order
from .distribution import Distribution
from .intervals import Interval, wilson
from .results import Counted, Exact, SeatPayoff, exact_seats

Total = int | str
Key = tuple[Any, ...]
"""Each seat's policy, and then the name and the bound."""
BOUND = -1
"""A table varies along axes. Each seat is one, and this one is the game's swept setting."""


@frozen(kw_only=True)
class Matchup:
    """Says which cell: each seat's policy, a person's name, and the value of the swept setting."""

    policies: tuple[Label | None, ...]
    name: str | None = None
    bound: int | None = None
    scoring: Scoring = field(repr=False, eq=False)
    recorded_tables: tuple[int, ...] = field(default=(), repr=False, eq=False)
    """The seats whose `optimal` moves come from a log, and so may not be the best ones."""

    def fields(self) -> dict[str, Any]:
        """These fields by name, to make a cell of."""
        return {name: getattr(self, name) for name in fields_dict(Matchup)}

    @property
    def key(self) -> Key:
        return *self.policies, self.name, self.bound

    @property
    def player(self) -> Label | None:
        return self.policies[PLAYER]

    @property
    def dealer(self) -> Label | None:
        """The policy of the seat that is named dealer, or else of the second."""
        seat = DEALER if self.scoring.dealer is None else self.scoring.dealer
        return self.policies[seat] if seat < len(self.policies) else None

    @property
    def named_seat(self) -> int:
        """The seat that `name` belongs to."""
        return self.policies.index(HUMAN) if HUMAN in self.policies else PLAYER

    def rule(self, axis: int) -> Label | None:
        """What that axis of a table calls this cell: a bound, a policy, or a person's name."""
        if axis == BOUND:
            return self.bound
        if not self.name or axis != self.named_seat:
            return self.policies[axis]
        is_person = self.policies[axis] in (HUMAN, None)
        return self.name if is_person else f"{self.name} ({self.policies[axis]})"

    @property
    def axes(self) -> list[int]:
        return [*range(len(self.policies)), BOUND]

    def rules_beside(self, axis: int) -> tuple[Label | None, ...]:
        """Its rules along every other axis."""
        return tuple(self.rule(other) for other in self.axes if other != axis)

    def conduct(self, seat: int) -> str:
        """What the seat does, such as "holds on 17", or nothing if it never has a choice."""
        policy = self.policies[seat]
        if policy is None or seat in self.scoring.idle_seats:
            return ""
        if seat in self.recorded_tables:
            return "follows the moves that its log records as optimal"
        return policy_words(policy)


class SolvedLater:
    """Stands in for the `exact` of a cell or a group, and works it out when it is called."""

    def __init__(self, solve: Callable[[bool], Any], is_ready: Callable[[], bool]) -> None:
        self.solve = solve
        """Gives the exact odds. With True it gives `None` if they would take long."""
        self.is_ready = is_ready
        """Whether the exact odds are available without compiling the solver."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the exact odds themselves, since a solver cannot be pickled."""
        return copy, (self.solve(False),)


def _solved(exact: Any, *, quickly: bool = False) -> Any:
    return exact.solve(quickly) if isinstance(exact, SolvedLater) else exact


@frozen(kw_only=True)
class GroupOdds(Exact):
    """The exact chance of a group, and the exact figures within it."""

    key: Mapping[str, Hashable]
    share: Fraction
    seats: tuple[SeatPayoff, ...] = field(repr=False)
    of: Distribution | None = field(default=None, repr=False)


@frozen(kw_only=True)
class Group(Counted):
    """The rounds of a cell whose fields have the values in `key`."""

    key: Mapping[str, Hashable]
    payoffs: Mapping[Payoffs, int]
    out_of: int = field(repr=False)
    """The rounds of all its cell's groups."""
    scoring: Scoring = field(repr=False, eq=False)
    policies: tuple[Label | None, ...] = field(repr=False, eq=False)
    of: Distribution | None = field(default=None, repr=False)
    _exact: GroupOdds | SolvedLater | None = field(default=None, eq=False, repr=False)

    @property
    def exact(self) -> GroupOdds | None:
        """The group's exact odds, which are worked out when they are first used."""
        odds: GroupOdds | None = _solved(self._exact)
        return odds

    @property
    def share(self) -> float:
        return self.rounds / self.out_of

    @property
    def share_interval(self) -> Interval:
        return wilson(self.rounds, self.out_of)


@frozen(kw_only=True)
class Odds(Matchup, Exact):
    """A cell's exact figures."""

    seats: tuple[SeatPayoff, ...]
    totals: Mapping[Seat, Mapping[Total, Fraction]] = field(factory=dict, repr=False)
    """The chance that a round ends with a seat on each total."""
    groups: tuple[GroupOdds, ...] = field(default=(), repr=False)
    share: Fraction = field(default=Fraction(1), repr=False)
    """The chance that a round meets the conditions. The other chances are within such rounds."""
    basis: str = field(default="", repr=False)
    """What the figures are exact for, if not for every round."""
    caveat: str = field(default="", repr=False)
    """Why a long run would not come to just these figures, if it would not."""
    of: Distribution | None = field(default=None, repr=False)

    def bust_rate(self, seat: Seat) -> Fraction | None:
        """The chance of a bust in the rounds that the seat plays, if it plays any."""
        totals = self.totals.get(seat, {})
        return totals.get(BUST, Fraction(0)) / sum(totals.values()) if totals else None


@frozen(kw_only=True)
class Cell(Matchup, Counted):
    """A cell's counted rounds."""

    payoffs: Mapping[Payoffs, int] = field(repr=lambda counts: f"<{sum(counts.values()):,} rounds>")
    """How many rounds ended with each list of the seats' payoffs."""
    totals: Mapping[Seat, Mapping[Total, int]] = field(factory=dict, repr=False)
    """How often each seat finished on each total, in a game that has totals."""
    draws: Mapping[Seat, int] | None = field(default=None, eq=False, repr=False)
    """How many rolls or cards each seat took. They are counted only when a log is read."""
    groups: tuple[Group, ...] = field(default=(), repr=False)
    left_out: int = field(default=0, repr=False)
    """The rounds that did not meet the conditions."""
    of: Distribution | None = field(default=None, repr=False)
    """The field that was asked to be described, if any."""
    betting: Any = field(default=None, repr=False)
    """The `Betting` of the same rounds under any stakes that were asked about."""
    rules: Mapping[str, Any] | None = field(default=None, eq=False, repr=False)
    """The name of its game under "game", and that game's settings."""
    why_not_exact: str = field(default="", eq=False, repr=False)
    """A sentence for the reader, if it has no exact value where one might be expected."""
    _exact: Odds | SolvedLater | None = field(default=None, eq=False, repr=False)

    @property
    def exact(self) -> Odds | None:
        """The exact odds, worked out when first used, or `None` if the match cannot be solved."""
        odds: Odds | None = _solved(self._exact)
        return odds

    def with_groups(self, names: Sequence[str], counts: "GroupCounts") -> "Cell":
        """The cell with these rounds as its groups. Without any names it has none."""
        rows, total = _by_key(names, counts)
        same: dict[str, Any] = {"scoring": self.scoring, "policies": self.policies, "out_of": total}
        return evolve(self, groups=tuple(Group(key=k, payoffs=n, **same) for k, n in rows))

    def __add__(self, other: "Cell") -> "Cell":
        if other.key != self.key:
            raise UsageError(f"cells of different rules do not add up: {self.key} and {other.key}")
        if self.rules and other.rules and self.rules != other.rules:
            raise UsageError(
                f"cells of different games do not add up: {self.rules} and {other.rules}"
            )
        groups = self.groups + other.groups
        if len({tuple(group.key) for group in groups}) > 1:
            raise UsageError("cells that are grouped by different fields do not add up")
        draws, bets = None, [each.betting for each in (self, other) if each.betting]
        if self.draws and other.draws:
            draws = {seat: count + other.draws[seat] for seat, count in self.draws.items()}
        added = evolve(
            self,
            payoffs=_sorted_counts(Counter(self.payoffs) + Counter(other.payoffs)),
            left_out=self.left_out + other.left_out,
            betting=reduce(operator.add, bets) if bets else None,
            totals={
                seat: sorted_totals(Counter(counts) + Counter(other.totals[seat]))
                for seat, counts in self.totals.items()
            },
            draws=draws,
        )
        counts = (((*g.key.values(),), *row) for g in groups for row in g.payoffs.items())
        added = added.with_groups([*groups[0].key] if groups else [], counts)
        if not self.of:
            return added
        parts: Sequence[Any] = groups or (self, other)
        values = (
            ((*(part.key.values() if groups else ()), value), count)
            for part in parts
            for value, count in part.of.counts.items()
        )
        return described(added, self.of.field, values)

    def bust_rate(self, seat: Seat) -> float | None:
        """The share of busts in the rounds that the seat played, if it played any."""
        played = sum(self.totals[seat].values())
        return self.totals[seat].get(BUST, 0) / played if played else None

    def bust_interval(self, seat: Seat) -> Interval | None:
        played = sum(self.totals[seat].values())
        return wilson(self.totals[seat].get(BUST, 0), played) if played else None


AnyCell = Cell | Odds
C = TypeVar("C", Cell, Odds)
Part = Cell | Odds | Group | GroupOdds
GroupCounts = Iterable[tuple[GroupKey, Payoffs, int]]
"""Rounds, or weights of rounds, by their group and their payoffs."""


def described(cell: C, name: str, weights: Iterable[tuple[GroupKey, Any]]) -> C:
    """The cell, with that field's distribution in it and in each of its groups.

    Each weight is that of a group's key followed by a value of the field.
    """
    by_group: dict[GroupKey, list[Any]] = defaultdict(list)
    for (*key, value), weight in weights:
        by_group[(*key,)].append((value, weight))
    of = partial(Distribution.of, name, is_exact=isinstance(cell, Odds))
    parts: Sequence[Any] = cell.groups
    groups = [evolve(part, of=of(by_group[tuple(part.key.values())])) for part in parts]
    return evolve(cell, of=of(chain(*by_group.values())), groups=tuple(groups))


def quick_exact(part: Part) -> Any:
    """The exact odds of a cell or a group if they take little work, or else `None`."""
    return part if isinstance(part, Odds | GroupOdds) else _solved(part._exact, quickly=True)


def without_waiting(cell: Cell, why_not: str) -> Cell:
    """The cell, but with no exact values if the solver would have to be compiled for them."""
    if not isinstance(cell._exact, SolvedLater) or cell._exact.is_ready():
        return cell
    groups = tuple(evolve(group, exact=None) for group in cell.groups)
    return evolve(cell, exact=None, groups=groups, why_not_exact=why_not)


def _sorted_counts(counts: Mapping[Payoffs, int]) -> dict[Payoffs, int]:
    return {payoffs: counts[payoffs] for payoffs in sorted(counts) if counts[payoffs]}


def sorted_totals(counts: Mapping[Any, int]) -> dict[Total, int]:
    """The counts in order, without those of no rounds or of a seat that did not play."""
    totals = [total for total, count in counts.items() if count and total is not None]
    return {total: counts[total] for total in sorted(totals, key=in_order)}


def margins(
    endings: Iterable[tuple[RoundEnd, int]], seats: Sequence[Seat]
) -> tuple[dict[Payoffs, int], dict[Seat, dict[Total, int]]]:
    """Weighted endings, summed by their payoffs and by each seat's final total."""
    payoffs: Counter[Payoffs] = Counter()
    totals: list[dict[Any, int]] = [defaultdict(int) for _ in seats]
    for ending, weight in endings:
        if weight:
            payoffs[ending.payoffs] += weight
            for counts, result in zip(totals, ending.results, strict=True):
                counts[result] += weight
    return _sorted_counts(payoffs), dict(zip(seats, map(sorted_totals, totals), strict=True))


def value_order(value: object) -> tuple[object, ...]:
    """A sort key for anything that a reducer may give: numbers, text, tuples, the rest, `None`."""
    if isinstance(value, Real):
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, tuple):
        return 2, [*map(value_order, value)]
    return 3 + (value is None), repr(value)


def _by_key(
    names: Sequence[str], counts: GroupCounts
) -> tuple[list[tuple[dict[str, Hashable], dict[Payoffs, int]]], int]:
    """Each group's key in order, with its counts by payoffs, and the sum of all the counts."""
    sums: dict[GroupKey, Counter[Payoffs]] = defaultdict(Counter)
    for key, payoffs, count in counts if names else ():
        sums[key][payoffs] += count
    keys = sorted(sums, key=value_order)
    rows = [(dict(zip(names, key, strict=True)), _sorted_counts(sums[key])) for key in keys]
    return rows, sum(each.total() for each in sums.values())


def odds_from_weights(
    matchup: Matchup,
    endings: Sequence[tuple[GroupKey, RoundEnd, int]],
    names: Sequence[str],
    seats: Sequence[Seat],
) -> Odds:
    """The exact odds of endings with these weights, grouped by the fields of these names."""
    payoffs, totals = margins((each[1:] for each in endings), seats)
    rows, _ = _by_key(names, ((key, end.payoffs, weight) for key, end, weight in endings))
    scale, exact = sum(payoffs.values()), partial(exact_seats, matchup.scoring, matchup.policies)
    return Odds(
        **matchup.fields(),
        seats=exact(payoffs),
        totals={s: {t: Fraction(n, scale) for t, n in row.items()} for s, row in totals.items()},
        groups=tuple(
            GroupOdds(key=key, share=Fraction(sum(weights.values()), scale), seats=exact(weights))
            for key, weights in rows
        ),
    )
