"""Which rule is best for each seat, and how sure that is.

The best rule is the safest: the one whose worst result among all its opponents is highest.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, comb, inf
from typing import Any

from attrs import evolve, field, frozen

from ..rules import PLAYER, Label
from .cells import BOUND, AnyCell, Cell, Odds
from .intervals import Z95, Interval, critical_z
from .pairing import Paired, Pairing

TIED = 1e-9  # exact payoffs in floats that are this close count as equal
Columns = Mapping[Label | None, Sequence[AnyCell]]
"""For each rule, its cells against each of the same opponents."""


@frozen(kw_only=True)
class Lead:
    """The rule that came out on top, and how sure that is."""

    seat: int
    """The seat whose payoff decides, counted from 0."""
    policy: Label | None
    """That seat's policy or the person's name, or the bound of a game without decisions."""
    cell: AnyCell = field(repr=False, eq=lambda cell: cell.key)
    """The cell in which that rule does worst."""
    rivals: tuple[Label, ...]
    """The rules that the data cannot separate from it at 95%."""
    level: tuple[Label, ...]
    """Those of the rivals that differed from it in no round, or are exactly as good."""
    rounds_to_settle: int | None
    """About how many rounds a cell would separate the other rivals, if their gaps stay as seen."""
    axis: int = field(repr=False)
    opponents: int = field(repr=False, eq=False)
    """How many line-ups of the other seats each rule has met."""
    runner_up: Label | None = field(default=None, eq=False)
    """The rule that came second, if all met just one line-up."""
    margin: float | None = field(default=None, eq=False)
    """How much more the best rule makes a round than that one."""
    margin_interval: Interval | None = field(default=None, eq=False)

    @property
    def payoff(self) -> float:
        """The rule's lowest mean payoff."""
        return float(self.cell.seats[self.seat].payoff)

    @property
    def player(self) -> Label | None:
        return self.cell.player

    @property
    def dealer(self) -> Label | None:
        return self.cell.dealer

    @property
    def name(self) -> str | None:
        return self.cell.name

    @property
    def bound(self) -> int | None:
        return self.cell.bound

    @property
    def unsure_of(self) -> list[Label]:
        """The rivals that may yet turn out to be better."""
        return [rule for rule in self.rivals if rule not in self.level]


@frozen
class Verdict:
    """The answer that a table of two or more dealer thresholds gives."""

    best: tuple[Lead, ...]
    """The best dealer threshold against each opponent who met two or more."""
    safest: Lead | None
    """The threshold whose lowest edge is highest, among those that met every opponent."""
    reply: Lead | None
    """The player's best reply to it. The rivals here are other players."""
    paired: bool
    """Whether every comparison was made round by round, on the same draws."""


class _Judge:
    """Picks rules so that all of so many comparisons hold together with a chance of 95%."""

    def __init__(self, pairs: Iterable[Paired], comparisons: int) -> None:
        self._pairing, self._z = Pairing(pairs), critical_z(max(1, comparisons))
        self.paired = True

    def _doubt(self, high: AnyCell, low: AnyCell, seat: int) -> tuple[bool, int | None] | None:
        """Unless `high` is surely better: whether the two differ, and the rounds needed."""
        centre, error, is_paired, differs = self._pairing.difference(high, low, seat)
        self.paired &= is_paired
        if (gap := _gap(high, low, seat)) > 0 and centre > self._z * error:
            return None
        if not (gap and error < inf and isinstance(high, Cell) and isinstance(low, Cell)):
            return differs, None
        # Twice the rounds at which the gap would just reach the bar, since half of such runs miss.
        return differs, ceil(2 * max(high.rounds, low.rounds) * (self._z * error / gap) ** 2)

    def pick(self, columns: Columns, axis: int) -> Lead:
        """The safest of the rules. The first one wins a tie."""
        seat = PLAYER if axis == BOUND else axis

        def payoff(cell: AnyCell) -> float:
            return cell.seats[seat].payoff

        worst: dict[Any, AnyCell] = {
            rule: min(cells, key=payoff) for rule, cells in columns.items()
        }
        highest = max(worst.values(), key=payoff)
        top = next(rule for rule, cell in worst.items() if not _gap(highest, cell, seat))
        cell, rivals, level, needs = worst.pop(top), [], [], []
        for rule, low in worst.items():  # the top must beat this worst case against every opponent
            if doubts := [d for high in columns[top] if (d := self._doubt(high, low, seat))]:
                rivals.append(rule)
                level += [] if any(differs for differs, _ in doubts) else [rule]
                needs += [need for _, need in doubts if need]
        lead = Lead(
            seat=seat,
            axis=axis,
            policy=top,
            cell=cell,
            opponents=len(columns[top]),
            rivals=tuple(rivals),
            level=tuple(level),
            rounds_to_settle=int(float(f"{max(needs):.1e}")) if needs else None,
        )
        if lead.opponents > 1 or axis == BOUND or not worst:
            return lead
        second = max(worst, key=lambda rule: payoff(worst[rule]))
        margin = float(_gap(cell, worst[second], seat))
        found = self._pairing.difference(cell, worst[second], seat)
        middle, reach = found.centre if found.is_paired else margin, Z95 * found.error
        is_measured = isinstance(cell, Cell) and reach < inf
        interval = Interval(middle - reach, middle + reach) if is_measured else None
        return evolve(lead, runner_up=second, margin=margin, margin_interval=interval)


def _gap(high: AnyCell, low: AnyCell, seat: int) -> float:
    """How much more the seat makes in the first cell. A solver's rounding counts as nothing."""
    gap = high.seats[seat].payoff - low.seats[seat].payoff
    return (
        0 if isinstance(high, Odds) and not isinstance(gap, Fraction) and abs(gap) < TIED else gap
    )


def _rows(cells: Iterable[AnyCell], axis: int) -> list[dict[Label | None, list[AnyCell]]]:
    """For each line-up of the other axes, its cell of each rule along this one."""
    rows: dict[object, dict[Label | None, list[AnyCell]]] = defaultdict(dict)
    for cell in cells:
        # A dealer without a threshold can see the player's total, and so is never ranked.
        if axis != cell.scoring.dealer or isinstance(cell.policies[axis], int):
            rows[cell.rules_beside(axis)][cell.rule(axis)] = [cell]
    return [*rows.values()]


def _columns(cells: Iterable[AnyCell], axis: int) -> Columns:
    """The cells of each rule along the axis that has met every line-up of the others."""
    rows = _rows(cells, axis)
    met_all = [rule for rule in (rows[0] if rows else ()) if all(rule in row for row in rows)]
    return {rule: [row[rule][0] for row in rows] for rule in met_all}


def _verdict(
    cells: Sequence[AnyCell], dealer: int, pairs: Sequence[Paired], caution: int
) -> Verdict | None:
    rows, columns = _rows(cells, dealer), _columns(cells, dealer)
    if all(len(row) < 2 for row in rows) or len({cell.bound for cell in cells}) > 1:
        return None
    # Every comparison that the data could have called for counts: each pair of dealers against
    # each player, once for the best and once for the safest, and each pair of players' replies.
    dealers = len({rule for row in rows for rule in row})
    comparisons = 2 * len(rows) * comb(dealers, 2) + dealers * comb(len(rows), 2)
    judge = _Judge(pairs, caution * comparisons)
    best = tuple(judge.pick(row, dealer) for row in rows if len(row) > 1)
    safest = reply = None
    if len(columns) > 1:
        safest = judge.pick(columns, dealer)
        if len(replies := _rows(columns[safest.policy], PLAYER)) == 1 and dealer != PLAYER:
            reply = judge.pick(replies[0], PLAYER)
    return Verdict(best, safest, reply, judge.paired)


def judge(
    cells: Sequence[AnyCell], pairs: Sequence[Paired], look: int = 0
) -> tuple[list[Lead], Verdict | None, bool]:
    """The safest rule along each axis that has several, any verdict, and whether all is paired.

    A run that looks at its results again and again gives the number of this `look`. Look n may be
    wrong with 1 / (n (n + 1)) of the usual 5%, and all those shares add up to one.
    """
    caution = look * (look + 1) or 1
    dealer = cells[0].scoring.dealer if cells else None
    verdict = None if dealer is None else _verdict(cells, dealer, pairs, caution)
    # The top is picked after seeing the data, so any pair could have been the one compared.
    others, leads = _Judge(pairs, caution * comb(len(cells), 2)), []
    for axis in cells[0].axes if len(cells) > 1 else ():
        if axis == dealer:
            leads += [verdict.safest] if verdict and verdict.safest else []
        elif len(columns := _columns(cells, axis)) > 1:
            leads.append(others.pick(columns, axis))
    return leads, verdict, verdict.paired if verdict else others.paired
