"""What the sentences about a table need to know of it."""

from collections.abc import Sequence
from typing import Any, Protocol

from .cells import Cell, Odds
from .verdict import Lead, Verdict


class Findings(Protocol):
    @property
    def cells(self) -> Sequence[Any]: ...
    @property
    def where(self) -> Sequence[str]: ...
    @property
    def swept(self) -> str | None: ...
    @property
    def verdict(self) -> Verdict | None: ...
    @property
    def lead(self) -> Lead | None: ...


def cell_of(table: Findings, pick: Lead) -> Cell | Odds:
    """The cell that was picked."""
    key = pick.player, pick.dealer, pick.name, pick.bound
    return next(cell for cell in table.cells if cell.key == key)  # type: ignore[no-any-return]
