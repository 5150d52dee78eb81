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
    squares: Sequence[Sequence[float]]
    seat: int | None = None
    """Whose payoffs those are. `None` stands for both seats of a duel at even money."""


class Difference(NamedTuple):
    centre: float
    """The middle of the interval for the difference between two means."""
    error: float
    """The standard error of that difference."""
    is_paired: bool
    differs: bool
    """False if the two cells are known to have paid alike in every round."""


def merged(groups: Iterable[Paired]) -> list[Paired]:
    """The groups, with those of the same cells and seat added up."""
    found: dict[object, Paired] = {}
    for group in groups:
        if known := found.get(place := (group.keys, group.seat)):
            rows = zip(known.squares, group.squares, strict=True)
            squares = [[a + b for a, b in zip(*pair, strict=True)] for pair in rows]
            group = group._replace(rounds=known.rounds + group.rounds, squares=squares)
        found[place] = group
    return [*found.values()]


def _with_made_up_rounds(first: Cell, second: Cell, seat: int, squares: float) -> Difference:
    """Adds two rounds at the largest difference either way, for a rare payoff yet to come up."""
    (low, high), (other_low, other_high) = first.extremes(seat), second.extremes(seat)
    made_up, size = [high - other_low, low - other_high] * 2, first.rounds + 4
    total = (first.seats[seat].payoff - second.seats[seat].payoff) * first.rounds + sum(made_up)
    error = sqrt(squares + sum(each**2 for each in made_up)) / size
    if inf in (first.seats[seat].error, second.seats[seat].error):
        error = inf
    return Difference(total / size, error, True, squares > 0)


class Pairing:
    """Standard errors of differences between cells, paired wherever the rounds allow it."""

    def __init__(self, groups: Iterable[Paired]) -> None:
        self._places: dict[Key, dict[int, int]] = defaultdict(dict)
        self._groups = merged(groups)
        for number, group in enumerate(self._groups):
            for place, key in enumerate(group.keys):
                self._places[key][number] = place

    def _squares(self, first: Key, second: Key, rounds: int, seat: int | None) -> float | None:
        found, covered = 0.0, 0
        for number in self._places[first].keys() & self._places[second].keys():
            if (group := self._groups[number]).seat == seat:
                squares = group.squares[self._places[first][number]][self._places[second][number]]
                if group.rounds == rounds:
                    return squares
                found, covered = found + squares, covered + group.rounds
        # A seat's groups are of different logs, and so add up. A duel's rows and columns overlap.
        return found if seat is not None and 0 < covered == rounds else None

    def _duel_error(self, first: Cell, second: Cell) -> float | None:
        """The spread is taken around zero, as in McNemar's test.

        So a handful of rounds that all point one way can never look certain.
        """
        rounds = first.rounds
        if (squares := self._squares(first.key, second.key, rounds, None)) is not None:
            return sqrt(squares) / rounds
        # Cells in neither one row nor one column: the triangle inequality bounds their error by
        # way of either corner between them.
        bounds = []
        for row, column in ((first, second), (second, first)):
            corner = (row.player, *column.policies[1:], row.name, row.bound)
            legs = [self._squares(cell.key, corner, rounds, None) for cell in (row, column)]
            if legs[0] is not None and legs[1] is not None:
                bounds.append(sqrt(legs[0]) / rounds + sqrt(legs[1]) / rounds)
        return min(bounds, default=None)

    def difference(self, first: AnyCell, second: AnyCell, seat: int) -> Difference:
        """How surely that seat's mean payoffs in the two cells can be told apart."""
        own, other = first.seats[seat], second.seats[seat]
        gap, unpaired = own.payoff - other.payoff, hypot(own.error, other.error)
        if isinstance(first, Odds) or isinstance(second, Odds):
            return Difference(gap, 0.0, True, False)
        same_size = first.rounds == second.rounds
        if (
            same_size
            and (n := self._squares(first.key, second.key, first.rounds, seat)) is not None
        ):
            return _with_made_up_rounds(first, second, seat, n)
        if len({*first.payoffs, *second.payoffs}) == 1 and unpaired < inf:
            return Difference(gap, unpaired, same_size, False)
        if same_size and (error := self._duel_error(first, second)) is not None:
            return Difference(gap, error, True, error > 0)
        return Difference(own.centre - other.centre, unpaired, False, True)
