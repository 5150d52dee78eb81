"""What `simulate`, `stats`, `sweep` and `solve` all give."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, Generic, TypeVar

from attrs import evolve, field, frozen

from twentyone.events import Seat

from ..basics import Tabular, UsageError, in_order, one_type_a_column, plural
from ..questions import Question
from ..rules import BaseGame, Label, Move, Rules, settings_of, total_words, words_of
from .answers import FOR_SCRIPTS
from .betting import betting_figures
from .beyond import untried_side
from .cells import Cell, Matchup, Odds, pays_amounts
from .conclusions import FOR_PEOPLE, Wording, best_betting_words
from .groups import group_row
from .pairing import Paired
from .rates import counted_figures, counts_of, exact_figures
from .safest import Safest, safest_policies
from .seat_conclusions import seat_sentences
from .seat_payoffs import seat_figures
from .verdict import Lead, Verdict, judge, leader

C = TypeVar("C", Cell, Odds)
UNRANKED = "These rules cannot be ranked: that takes two dealer thresholds against one player."


def _few_cells(cells: Sequence[object]) -> str:
    return repr(cells) if len(cells) < 2 else f"<{len(cells):,} cells>"


@frozen
class BestMoves:
    """The player's best move at each total against one dealer; `None` where it depends on more."""

    dealer: Label | None
    moves: Mapping[int, Move | None]


@frozen(kw_only=True)
class Table(Tabular, Generic[C]):
    """A cell for each pair of policies, or each bound, under one set of rules."""

    game: str
    rules: Mapping[str, Any]
    swept: str | None = field(repr=False)
    cells: tuple[C, ...] = field(repr=_few_cells)
    verdict: Verdict | None = field(default=None, repr=False)
    lead: Lead | None = None
    """Against a single dealer, or none: the best player, or the best bound."""
    best_moves: BestMoves | None = field(default=None, repr=False)
    best: tuple[Safest, ...] = field(default=(), repr=False)
    """In a `Rules` game, the safest policy of each seat that has several."""
    seed: int | None = None
    digest: str | None = None
    complete: bool | None = None
    """From logs: whether every one of them has its end record."""
    rules_changed: bool = field(default=False, repr=False)
    """From a log: whether today's code of its game plays other rounds than were recorded."""
    untried: tuple[str, ...] = field(default=(), repr=False, eq=False)
    """A sentence for each best rule that is at an end of its list, with more rules beyond it."""
    title: str = field(default="", repr=False, eq=False)
    """The game in words."""
    by: tuple[str, ...] = ()
    """The fields that each cell's `groups` go by."""
    where: tuple[str, ...] = ()
    """The conditions that a round had to meet in order to count."""
    shown_totals: Mapping[int, str] = field(factory=dict, repr=False, eq=False)
    """Those of its totals and thresholds that the game shows as something else."""

    @classmethod
    def of(cls, game: BaseGame, cells: Iterable[C], groups: Sequence[Paired] = ()) -> "Table[C]":
        """The cells sorted, with their verdict."""
        ordered: tuple[Any, ...] = tuple(sorted(cells, key=_sort_key))
        ranked = [cell for cell in ordered if isinstance(cell, Odds) or cell.rounds]
        rules, title = settings_of(game), words_of(game, game.in_words)
        if isinstance(game, Rules):
            best = safest_policies(ranked)
            sides = (
                untried_side(game, b.seat, b.policy, (c.policies[b.seat] for c in ranked))
                for b in best
            )
            return cls(
                game=game.name,
                title=title,
                rules=rules,
                swept=None,
                cells=ordered,
                best=best,
                untried=_untried(sides),
            )
        if game.swept and len({cell.bound for cell in ordered}) > 1:
            del rules[game.swept]
        totals = {total for cell in ordered for row in cell.totals.values() for total in row}
        totals.update(game.thresholds)
        shown = {total: total_words(game, total) for total in totals if isinstance(total, int)}
        verdict, lead = judge(ranked, groups), leader(ranked, groups)
        top, names = (verdict.safest, ["dealer"]) if verdict else (lead, ["player", "bound"])
        sides = (
            untried_side(game, 0, getattr(top, name, None), (getattr(c, name) for c in ranked))
            for name in names
        )
        return cls(
            untried=_untried(sides),
            shown_totals={total: words for total, words in shown.items() if words != str(total)},
            game=game.name,
            title=title,
            rules=rules,
            swept=game.swept,
            cells=ordered,
            verdict=verdict,
            lead=lead,
        )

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
        player, dealer, *others = (
            [*seats, None, None][: max(2, len(seats))] if seats else (player, dealer)
        )
        wanted = (player, dealer, name, bound, *others)
        found = [
            cell
            for cell in self.cells
            if all(want in (None, part) for want, part in zip_longest(wanted, cell.key))
        ]
        found = [cell for cell in found if cell.key == wanted] or found
        if len(found) != 1:
            raise UsageError(f"{len(found)} cells fit, not one; name a player, dealer or bound")
        return found[0]

    @property
    def groups(self) -> tuple[Any, ...]:
        """The groups of its only cell."""
        return self.cell().groups

    @property
    def has_dealer(self) -> bool:
        return any(Seat.DEALER in cell.totals for cell in self.cells)

    def _sentences(self, wording: Wording) -> list[str]:
        """What the table says. It names an opponent wherever it names a best rule."""
        cells: Sequence[Any] = self.cells
        if not any(isinstance(cell, Odds) or cell.rounds for cell in cells):
            if not self.where:
                return ["There are no rounds to count."]
            tried = f" among {sum(cell.left_out for cell in cells):,}" if cells else ""
            return [f"No round{tried} has {' and '.join(self.where)}, so there is no rate to give."]
        if cells[0].policies:
            return seat_sentences([cell for cell in cells if cell.seats], self.best)
        if self.verdict:
            return wording.best_dealer(cells, self.verdict)
        if self.lead and self.swept and cells[0].bound != cells[-1].bound:
            return wording.best_bound(cells, self.lead, self.swept.replace("_", " "))
        if self.lead:
            return wording.best_player(cells, self.lead)
        if len(cells) == 1:
            return wording.one_cell(cells[0], self.where)
        return [UNRANKED]

    @property
    def answer(self) -> str:
        """What the table says, as JSON has it, with edges as fractions of the stake."""
        is_about_wins = not (self.by or self.where or any(map(pays_amounts, self.cells)))
        return " ".join(self._sentences(FOR_SCRIPTS)) if is_about_wins else self.conclusion

    @property
    def conclusion(self) -> str:
        """What the table says in plain words, as screens have it."""
        return " ".join(
            [*self._sentences(FOR_PEOPLE), *self.untried, *best_betting_words(self.cells)]
        )

    def heading(self, cell: Matchup) -> dict[str, Label]:
        """What tells a cell from the others, under the names that JSON uses."""
        if cell.policies:
            seats = {f"seat_{number}": policy for number, policy in enumerate(cell.policies, 1)}
            return seats | ({"name": cell.name} if cell.name else {})
        names = ("player", "dealer", "name", self.swept)
        return {k: part for k, part in zip(names, cell.key, strict=True) if k and part is not None}

    def rows(self) -> list[dict[str, Any]]:
        """One flat row a cell, or a group, for `pandas.DataFrame` or `polars.DataFrame`."""
        if self.by:
            rows = [group_row(g, self.heading(cell)) for cell in self.cells for g in cell.groups]
            return one_type_a_column(rows)
        return one_type_a_column([self.heading(cell) | _figures(cell) for cell in self.cells])

    def _caption(self) -> str:
        return self.conclusion

    def __str__(self) -> str:
        size = plural(len(self.cells), "cell")
        return f"{self.title or self.game}: {size}, whose figures are in .rows()\n{self.conclusion}"


def _sort_key(cell: Matchup) -> list[tuple[bool, Label]]:
    return [in_order(part) for part in (cell.player, cell.name, cell.dealer, *cell.key[3:])]


def _figures(cell: Cell | Odds) -> dict[str, Any]:
    if isinstance(cell, Odds):
        return seat_figures(cell.seats) if cell.policies else exact_figures(cell)
    if cell.policies:
        return counts_of(cell) | seat_figures(cell.seats, cell.exact.seats if cell.exact else ())
    return counted_figures(cell, cell.exact) | betting_figures(cell.betting)


def table_for(
    question: Question, game: BaseGame, cells: Iterable[C], pairs: Sequence[Paired] = ()
) -> Table[C]:
    """The table of cells that answer the question."""
    by, where = (field.name for field in question.by), map(str, question.where)
    return evolve(Table.of(game, cells, pairs), by=tuple(by), where=tuple(where))


def _untried(sides: Iterable[str]) -> tuple[str, ...]:
    found = dict.fromkeys(filter(None, sides))
    return tuple(f"No {side} rule was tried, and a better one may lie there." for side in found)
