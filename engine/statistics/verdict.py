"""Which dealer threshold is best against each player, which is safest, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, comb

from attrs import evolve, field, frozen

from ..rules import Label
from .cells import Cell, Odds
from .intervals import Z95, Interval, critical_z
from .pairing import Paired, Pairing

AnyCell = Cell | Odds
Claim = tuple[Label, list[tuple[AnyCell, AnyCell]]]
"""Another rule, and pairs of cells. It is beaten if each pair's first edge is surely the higher."""


@frozen
class Lead:
    """The cell that came out on top, and how sure that is."""

    player: Label | None
    dealer: Label | None
    name: str | None
    bound: int | None
    rivals: tuple[Label, ...]
    """The rules that the data cannot separate from it at 95%."""
    level: tuple[Label, ...]
    """Those of the rivals that differed from it in no round, or are exactly as good."""
    rounds_to_settle: int | None
    """About how many rounds a cell would separate the other rivals, if their gaps stay as seen."""
    runner_up: Label | None = field(default=None, eq=False)
    """Among players against one dealer, the one who came second."""
    margin: float | None = field(default=None, eq=False)
    """How much more the best player makes a round than that one, in stakes."""
    margin_interval: Interval | None = field(default=None, eq=False)


@frozen
class Verdict:
    """The answer that a table of two or more dealer thresholds gives."""

    best: tuple[Lead, ...]
    """The dealer threshold with the highest edge against each player who met two or more."""
    safest: Lead | None
    """The threshold whose lowest edge is highest, among those that met every player."""
    reply: Lead | None
    """The player's best reply to it. The rivals here are other players."""
    paired: bool
    """Whether every comparison was made round by round, on the same draws."""


def cell_of(cells: Sequence[AnyCell], pick: Lead) -> AnyCell:
    """The cell that was picked."""
    key = pick.player, pick.dealer, pick.name, pick.bound
    return next(cell for cell in cells if cell.key == key)


class _Judge:
    def __init__(self, groups: Iterable[Paired], comparisons: int) -> None:
        self.pairing = Pairing(groups)
        self.z = critical_z(comparisons)
        self.paired = True

    def pick(self, top: AnyCell, claims: Iterable[Claim]) -> Lead:
        rivals, level, needs = [], [], []
        for rule, pairs in claims:
            doubts = [doubt for pair in pairs if (doubt := self._doubt(*pair))]
            if doubts:
                rivals.append(rule)
                if not any(error for error, _ in doubts):
                    level.append(rule)
                needs += [need for _, need in doubts if need]
        needed = int(float(f"{max(needs):.1e}")) if needs else None
        return Lead(
            top.player, top.dealer, top.name, top.bound, tuple(rivals), tuple(level), needed
        )

    def _doubt(self, high: AnyCell, low: AnyCell) -> tuple[float, int | None] | None:
        """The error and the rounds needed, unless the gap is already sure."""
        error, paired = self.pairing.error(high, low)
        self.paired &= paired
        gap = high.edge - low.edge
        if gap > self.z * error:
            return None
        if not (gap and isinstance(high, Cell) and isinstance(low, Cell)):
            return error, None
        # Twice the rounds at which the gap would just reach the bar, since half of such runs miss.
        return error, ceil(2 * max(high.rounds, low.rounds) * (self.z * error / gap) ** 2)


def _who(cell: AnyCell, among: Sequence[AnyCell]) -> Label:
    """What tells a cell's player from the others: its name, its policy, or else both."""
    others = [other for other in among if other is not cell]
    if cell.name and all(cell.name not in (other.name, other.player) for other in others):
        return cell.name
    if cell.name and any(cell.player == other.player for other in others):
        return f"{cell.name} ({cell.player})"
    return cell.player or 0


def leader(cells: Sequence[AnyCell], groups: Iterable[Paired] = ()) -> Lead | None:
    """What is best for the player, among cells that differ only in the player or in the bound."""
    dealers, bounds = {cell.dealer for cell in cells}, {cell.bound for cell in cells}
    by_bound = len({(cell.player, cell.name) for cell in cells}) == 1
    if len(cells) < 2 or len(dealers) > 1 or not (by_bound or len(bounds) == 1):
        return None
    top = min(cells, key=lambda cell: cell.edge)
    others: list[Claim] = [
        ((cell.bound or 0) if by_bound else _who(cell, cells), [(cell, top)])
        for cell in cells
        if cell is not top
    ]
    # The top is picked after seeing the data, so any pair could have been the one compared.
    judging = _Judge(groups, comb(len(cells), 2))
    lead = judging.pick(top, others)
    if by_bound:
        return lead
    second = min((cell for cell in cells if cell is not top), key=lambda cell: cell.edge)
    margin, reach = float(second.edge - top.edge), Z95 * judging.pairing.error(second, top)[0]
    interval = Interval(margin - reach, margin + reach) if isinstance(top, Cell) else None
    return evolve(lead, runner_up=_who(second, cells), margin=margin, margin_interval=interval)


def judge(cells: Sequence[AnyCell], groups: Iterable[Paired] = ()) -> Verdict | None:
    """The verdict on sorted cells, where `max` and `min` give ties to the lowest threshold."""
    rows: dict[object, dict[int, AnyCell]] = defaultdict(dict)
    for cell in cells:
        if isinstance(cell.dealer, int):  # any other dealer is a variant, and is never ranked
            rows[cell.player, cell.name][cell.dealer] = cell
    dealers = sorted({dealer for row in rows.values() for dealer in row})
    if all(len(row) < 2 for row in rows.values()) or len({cell.bound for cell in cells}) > 1:
        return None
    # Every comparison that the data could have called for counts: each pair of dealers against
    # each player, once for the best and once for the safest, and each pair of players' replies.
    comparisons = 2 * len(rows) * comb(len(dealers), 2) + len(dealers) * comb(len(rows), 2)
    judging = _Judge(groups, comparisons)

    best = []
    for row in (row for row in rows.values() if len(row) > 1):
        top = max(row.values(), key=lambda cell: cell.edge)
        best.append(judging.pick(top, [(d, [(top, c)]) for d, c in row.items() if c is not top]))

    met_all = [dealer for dealer in dealers if all(dealer in row for row in rows.values())]
    if len(met_all) < 2:
        return Verdict(tuple(best), None, None, judging.paired)
    columns = {dealer: [row[dealer] for row in rows.values()] for dealer in met_all}
    worst = {dealer: min(cells, key=lambda cell: cell.edge) for dealer, cells in columns.items()}
    dealer = max(worst, key=lambda dealer: worst[dealer].edge)
    top, column = worst[dealer], columns[dealer]
    # To be safer than another rule, it must beat that rule's worst case against every player.
    others: list[Claim] = [(d, [(c, w) for c in column]) for d, w in worst.items() if d != dealer]
    safest = judging.pick(top, others)
    replies = [(_who(cell, column), [(cell, top)]) for cell in column if cell is not top]
    return Verdict(tuple(best), safest, judging.pick(top, replies), judging.paired)
