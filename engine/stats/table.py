"""What `simulate`, `stats`, `sweep` and `solve` all give."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, Generic

from attrs import field, frozen

from ..errors import UsageError
from ..rules import PLAYER, Label, Move, Scoring
from ..text import Tabular, one_type_a_column, plural
from .cells import BOUND, C
from .conclusions import concluding_sentences
from .field_words import field_sentences
from .rows import Shape, cell_row, group_row
from .verdict import Lead, Verdict


def _few_cells(cells: Sequence[object]) -> str:
    return repr(cells) if len(cells) < 2 else f"<{len(cells):,} cells>"


@frozen
class BestMoves:
    """The player's best move at each total against one dealer; `None` where it depends on more."""

    dealer: Label | None
    moves: Mapping[int, Move | None]


@frozen(kw_only=True)
class Table(Tabular, Generic[C]):
    """A cell for each line-up of policies, or each bound, under one set of rules."""

    game: str
    rules: Mapping[str, Any]
    swept: str | None = field(repr=False)
    cells: tuple[C, ...] = field(repr=_few_cells)
    shape: Shape = field(repr=False)
    scoring: Scoring = field(repr=False, eq=False)
    leads: tuple[Lead, ...] = field(default=(), repr=False)
    """The safest rule of each seat that has several, and the best of several bounds."""
    verdict: Verdict | None = field(default=None, repr=False)
    """With several thresholds for a dealer: the best against each player, and the safest."""
    paired: bool = field(default=False, repr=False)
    """Whether every comparison was made round by round, on the same draws."""
    best_moves: BestMoves | None = field(default=None, repr=False)
    seed: int | None = None
    digest: str | None = None
    complete: bool | None = None
    """From logs: whether every one of them has its end record."""
    rules_changed: bool = field(default=False, repr=False)
    """From a log: whether today's code of its game plays other rounds than were recorded."""
    remarks: tuple[str, ...] = field(default=(), repr=False, eq=False)
    """Sentences that end the answer, such as that a better rule may lie beyond those tried."""
    title: str = field(default="", repr=False, eq=False)
    """The game in words."""
    by: tuple[str, ...] = ()
    """The fields that each cell's `groups` go by."""
    where: tuple[str, ...] = ()
    """The conditions that a round had to meet in order to count."""
    of: str | None = None
    """The field that each cell's `of` describes."""
    shown_totals: Mapping[int, str] = field(factory=dict, repr=False, eq=False)
    """Those of its totals and thresholds that the game shows as something else."""

    def cell(
        self,
        player: Label | None = None,
        dealer: Label | None = None,
        *,
        name: str | None = None,
        bound: int | None = None,
        seats: Sequence[Label | None] = (),
    ) -> C:
        """The one cell that fits. In a table of one cell, that needs no arguments."""
        named = {"player": player, "dealer": dealer, "name": name, "bound": bound}
        found = [
            cell
            for cell in self.cells
            if all(want in (None, getattr(cell, part)) for part, want in named.items())
            and all(want in (None, policy) for want, policy in zip_longest(seats, cell.policies))
        ]
        found = [cell for cell in found if cell.name == name] or found
        if len(found) != 1:
            raise UsageError(f"{len(found)} cells fit, not one; name a player, dealer or bound")
        return found[0]

    @property
    def groups(self) -> tuple[Any, ...]:
        """The groups of its only cell."""
        return self.cell().groups

    @property
    def best(self) -> tuple[Lead, ...]:
        """The safest policy of each seat that has several."""
        return tuple(lead for lead in self.leads if lead.axis != BOUND)

    @property
    def answers(self) -> tuple[Lead, ...]:
        """The leads that the conclusion names. Where dealers are compared, that is the safest."""
        return tuple(x for x in self.leads if not self.verdict or x is self.verdict.safest)

    @property
    def lead(self) -> Lead | None:
        """The best player or the best bound, if nothing else varies."""
        own = (lead for lead in self.leads if lead.seat == PLAYER and lead.opponents == 1)
        return next(own, None)

    @property
    def conclusion(self) -> str:
        """What the table comes to, in plain words."""
        cells: Sequence[Any] = self.cells
        if with_figures := [cell for cell in cells if cell.seats]:
            asked = self.swept, bool(self.where)
            lines: list[str] = (
                field_sentences(with_figures, *asked)
                if self.of
                else concluding_sentences(with_figures, self.answers, self.verdict, *asked)
            )
            return " ".join([*lines, *self.remarks])
        if not self.where:
            return "There are no rounds to count."
        tried = f" among {sum(cell.left_out for cell in cells):,}" if cells else ""
        return f"No round{tried} has {' and '.join(self.where)}, so there is no rate to give."

    answer = conclusion

    def rows(self) -> list[dict[str, Any]]:
        """One flat row a cell, or a group, for `pandas.DataFrame` or `polars.DataFrame`."""
        shape, swept = self.shape, self.swept
        if self.by:
            rows = [group_row(shape, cell, g, swept) for cell in self.cells for g in cell.groups]
            return one_type_a_column(rows)
        return one_type_a_column([cell_row(shape, cell, swept) for cell in self.cells])

    def _caption(self) -> str:
        return self.conclusion

    def __str__(self) -> str:
        size = plural(len(self.cells), "cell")
        return f"{self.title or self.game}: {size}, whose figures are in .rows()\n{self.conclusion}"
