"""The rounds of a cell, grouped by the values of some fields."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

from attrs import field, frozen

from twentyone.events import Outcome

from ..questions import GroupKey
from ..rules import worth
from .intervals import Interval, wilson
from .rates import (
    Payoff,
    Payoffs,
    Rates,
    counted_figures,
    counts_of,
    exact_figures,
    payoffs_of,
    rate_fields,
)
from .seat_payoffs import mean_payoffs


@frozen(kw_only=True)
class GroupOdds:
    """The exact chance of a group, and of each outcome within it."""

    key: Mapping[str, Hashable]
    share: Fraction
    win: Fraction
    tie: Fraction
    loss: Fraction

    @property
    def edge(self) -> Fraction:
        return -worth(self.win, self.loss)


@frozen(kw_only=True)
class Group(Rates):
    """The rounds whose fields have the values in `key`."""

    key: Mapping[str, Hashable]
    wins: int
    ties: int
    losses: int
    results: Mapping[float, int] = field(factory=dict, repr=False)
    payoffs: Mapping[Payoffs, int] = field(factory=dict, repr=False)
    out_of: int = field(repr=False)
    """The rounds of all its cell's groups."""
    _exact: GroupOdds | Callable[..., Any] | None = field(default=None, eq=False, repr=False)

    @property
    def exact(self) -> GroupOdds | None:
        """It is worked out when it is first used, as its cell's is."""
        return self._exact() if callable(self._exact) else self._exact

    @property
    def share(self) -> float:
        return self.rounds / self.out_of

    @property
    def share_interval(self) -> Interval:
        return wilson(self.rounds, self.out_of)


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
    names: Sequence[str], weights: Iterable[tuple[GroupKey, Payoff, int]]
) -> tuple[list[tuple[dict[str, Hashable], Counter[Payoff]]], int]:
    """Each key in order with the weight of each payoff, and the sum of them all."""
    sums: dict[GroupKey, Counter[Payoff]] = defaultdict(Counter)
    for key, payoff, weight in weights if names else ():
        sums[key][payoff] += weight
    keys = sorted(sums, key=value_order)
    rows = [(dict(zip(names, key, strict=True)), sums[key]) for key in keys]
    return rows, sum(each.total() for each in sums.values())


def count_groups(
    names: Sequence[str], counts: Iterable[tuple[GroupKey, Payoff, int]]
) -> tuple[Group, ...]:
    """The groups of these counted rounds. Without any names there are none."""
    rows, total = _by_key(names, counts)
    return tuple(Group(key=key, out_of=total, **rate_fields(payoffs)) for key, payoffs in rows)


def weigh_groups(
    names: Sequence[str], weights: Iterable[tuple[GroupKey, Payoff, int]]
) -> tuple[GroupOdds, ...]:
    """The exact groups of these weighted endings."""
    rows, total = _by_key(names, weights)
    groups = []
    for key, parts in rows:
        win, tie, loss = (Fraction(parts[outcome], parts.total()) for outcome in Outcome)
        share = Fraction(parts.total(), total)
        groups.append(GroupOdds(key=key, share=share, win=win, tie=tie, loss=loss))
    return tuple(groups)


def merge_groups(groups: Sequence[Group]) -> tuple[Group, ...]:
    """The groups of several cells, with those of one key added up."""
    counts = (
        (tuple(group.key.values()), payoff, count)
        for group in groups
        for payoff, count in payoffs_of(group).items()
    )
    return count_groups([*groups[0].key] if groups else [], counts)


def group_row(group: Group | GroupOdds, heading: Mapping[str, object]) -> dict[str, Any]:
    """The group as one flat row. A field that has the name of another column gets `_value`."""
    figures: dict[str, Any]
    if isinstance(group, Group) and group.payoffs:
        means = {f"payoff_{n}": mean for n, mean in enumerate(mean_payoffs(group.payoffs), 1)}
        figures = counts_of(group) | means | {"share": group.share}
    elif isinstance(group, Group):
        figures = counted_figures(group, group.exact) | {"share": group.share}
        figures["exact_share"] = group.exact and float(group.exact.share)
    else:
        figures = exact_figures(group) | {"share": float(group.share)}
    taken = {*heading, *figures}
    key = {f"{name}_value" if name in taken else name: value for name, value in group.key.items()}
    return {**heading, **key, **figures}
