"""What `simulate`, `stats`, `sweep` and `solve` all give."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from twentyone.events import Seat

from ..basics.display import Tabular, one_type_a_column
from ..basics.errors import UsageError
from ..basics.phrases import in_order
from ..games.game import AnyGame, Move
from ..games.policies import Label
from ..games.registry import settings_of
from .cells import Cell, Matchup, Odds
from .pairing import Paired
from .verdict import Lead, Verdict, judge, leader
from .words import answer

C = TypeVar("C", Cell, Odds)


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
    cells: tuple[C, ...]
    verdict: Verdict | None = None
    lead: Lead | None = None
    """Against a single dealer, or none: the best player, or the best bound."""
    best_moves: BestMoves | None = None
    seed: int | None = None
    digest: str | None = None
    complete: bool | None = None
    """From logs: whether every one of them has its end record."""

    @classmethod
    def of(cls, game: AnyGame, cells: Iterable[C], groups: Sequence[Paired] = ()) -> "Table[C]":
        """The cells sorted, with their verdict."""
        ordered: tuple[Any, ...] = tuple(sorted(cells, key=_sort_key))
        rules = settings_of(game)
        if game.swept and len({cell.bound for cell in ordered}) > 1:
            del rules[game.swept]
        return cls(
            game=game.name,
            rules=rules,
            swept=game.swept,
            cells=ordered,
            verdict=judge(ordered, groups),
            lead=leader(ordered, groups),
        )

    def cell(
        self,
        player: Label | None = None,
        dealer: Label | None = None,
        *,
        name: str | None = None,
        bound: int | None = None,
    ) -> C:
        """The one cell that fits. In a table of one cell, that needs no arguments."""
        wanted = (player, dealer, name, bound)
        found = [
            cell
            for cell in self.cells
            if all(want in (None, part) for want, part in zip(wanted, cell.key, strict=True))
        ]
        found = [cell for cell in found if cell.key == wanted] or found
        if len(found) != 1:
            raise UsageError(f"{len(found)} cells fit, not one; name a player, dealer or bound")
        return found[0]

    @property
    def has_dealer(self) -> bool:
        return any(Seat.DEALER in cell.totals for cell in self.cells)

    @property
    def answer(self) -> str:
        """What the table says, in a sentence or a few."""
        return answer(self)

    def heading(self, cell: Matchup) -> dict[str, Label]:
        """What tells a cell from the others, under the names that JSON uses."""
        names = ("player", "dealer", "name", self.swept)
        return {k: part for k, part in zip(names, cell.key, strict=True) if k and part is not None}

    def rows(self) -> list[dict[str, Any]]:
        """One flat row a cell, for `pandas.DataFrame` or `polars.DataFrame`."""
        return one_type_a_column([self.heading(cell) | _figures(cell) for cell in self.cells])

    def _caption(self) -> str:
        return self.answer


def _sort_key(cell: Matchup) -> list[tuple[bool, Label]]:
    return [in_order(part) for part in (cell.player, cell.name, cell.dealer, cell.bound)]


def _figures(cell: Cell | Odds) -> dict[str, Any]:
    rates = {name: float(getattr(cell, name)) for name in ("win", "tie", "loss", "edge")}
    if isinstance(cell, Odds):
        return rates
    return {
        **{name: getattr(cell, name) for name in ("rounds", "wins", "ties", "losses")},
        **rates,
        **dict(zip(("win_low", "win_high"), cell.win_interval, strict=True)),
        **dict(zip(("edge_low", "edge_high"), cell.edge_interval, strict=True)),
        **{f"exact_{name}": cell.exact and float(getattr(cell.exact, name)) for name in rates},
    }
