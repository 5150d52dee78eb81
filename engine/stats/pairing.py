"""The noise in the difference between two cells' mean payoffs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import hypot, inf, sqrt
from typing import NamedTuple

from .cells import AnyCell, Cell, Key, Odds


class Paired(NamedTuple):
    """Cells that were played on the same rounds.

    `squares[i][j]` sums, over those rounds, the squared difference between the payoffs of
    cells i and j.
    """

    keys: tuple[Key, ...]
    rounds: int
    squares: Sequence[Sequence[int]]


class Difference(NamedTuple):
    error: float
    """The standard error of the difference between two means."""
    is_paired: bool
    differs: bool
    """False if the two cells are known to have paid alike in every round."""


def _merged(groups: Iterable[Paired]) -> Iterable[Paired]:
    merged: dict[tuple[Key, ...], Paired] = {}
    for group in groups:
        if known := merged.get(group.keys):
            rows = zip(known.squares, group.squares, strict=True)
            squares = [[a + b for a, b in zip(*pair, strict=True)] for pair in rows]
            group = Paired(group.keys, known.rounds + group.rounds, squares)
        merged[group.keys] = group
    return merged.values()


class Pairing:
    """Standard errors of differences between cells, paired wherever the rounds allow it."""

    def __init__(self, groups: Iterable[Paired]) -> None:
        self._places: dict[Key, dict[int, int]] = defaultdict(dict)
        self._groups = list(_merged(groups))
        for number, group in enumerate(self._groups):
            for place, key in enumerate(group.keys):
                self._places[key][number] = place

    def _direct(self, first: Key, second: Key, rounds: int) -> float | None:
        for number in self._places[first].keys() & self._places[second].keys():
            group = self._groups[number]
            if group.rounds == rounds:
                # The spread is taken around zero, as in McNemar's test, so a handful of
                # rounds that all point one way can never look certain.
                squares = group.squares[self._places[first][number]][self._places[second][number]]
                return sqrt(squares) / rounds
        return None

    def _paired(self, first: Cell, second: Cell) -> float | None:
        if first.rounds != second.rounds:
            return None
        if (error := self._direct(first.key, second.key, first.rounds)) is not None:
            return error
        # Cells in neither one row nor one column: the triangle inequality bounds their error by
        # way of either corner between them.
        bounds = []
        for row, column in ((first, second), (second, first)):
            corner = (row.player, *column.policies[1:], row.name, row.bound)
            legs = [self._direct(cell.key, corner, cell.rounds) for cell in (row, column)]
            if legs[0] is not None and legs[1] is not None:
                bounds.append(legs[0] + legs[1])
        return min(bounds, default=None)

    def difference(self, first: AnyCell, second: AnyCell, seat: int) -> Difference:
        """How surely that seat's mean payoffs in the two cells can be told apart."""
        if isinstance(first, Odds) or isinstance(second, Odds):
            return Difference(0.0, True, False)
        unpaired = hypot(first.seats[seat].error, second.seats[seat].error)
        if len({*first.payoffs, *second.payoffs}) == 1 and unpaired < inf:
            return Difference(unpaired, first.rounds == second.rounds, False)
        if (error := self._paired(first, second)) is not None:
            return Difference(error, True, error > 0)
        return Difference(unpaired, False, True)
