"""Which policy is safest for each seat of a `Rules` game, and how sure that is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import comb, hypot

from attrs import frozen

from ..rules import HUMAN, Label
from .cells import Cell, Odds
from .intervals import critical_z

LEVEL = 1e-9  # exact payoffs that are this close count as equal


@frozen
class Safest:
    """The policy whose lowest mean payoff, among all the opponents in a table, is highest."""

    seat: int
    """It counts from 0."""
    policy: Label
    payoff: float
    """That lowest mean."""
    rivals: tuple[Label, ...]
    """The policies that the data cannot separate from it at 95%, or that are exactly as good."""


def _who(cell: Cell | Odds) -> list[Label]:
    """What tells each seat from those of other cells: its policy, or a person's name."""
    return [cell.name if cell.name and each == HUMAN else each for each in cell.policies]


def _columns(cells: Sequence[Cell | Odds], seat: int) -> dict[Label, list[Cell | Odds]]:
    """The cells of each of the seat's policies that has met every set of opponents."""
    met: dict[Label, dict[object, Cell | Odds]] = defaultdict(dict)
    for cell in cells:
        others = _who(cell)
        policy = others.pop(seat)
        met[policy][tuple(others)] = cell
    everyone = {others for column in met.values() for others in column}
    return {policy: [*each.values()] for policy, each in met.items() if len(each) == len(everyone)}


def _safest_for(seat: int, columns: Mapping[Label, list[Cell | Odds]], z: float) -> Safest:
    def payoff(cell: Cell | Odds) -> float:
        return cell.seats[seat].payoff

    def surely_beats(high: Cell | Odds, low: Cell | Odds) -> bool:
        error = hypot(high.seats[seat].error, low.seats[seat].error)
        return high.seats[seat].centre - low.seats[seat].centre > LEVEL + z * error

    worst = {policy: min(cells, key=payoff) for policy, cells in columns.items()}
    top = max(worst, key=lambda policy: payoff(worst[policy]))
    rivals = [
        policy
        for policy, low in worst.items()
        if policy != top and not all(surely_beats(cell, low) for cell in columns[top])
    ]
    return Safest(seat, top, payoff(worst[top]), tuple(rivals))


def safest_policies(cells: Sequence[Cell | Odds]) -> tuple[Safest, ...]:
    """One for each seat that has several policies."""
    seats = range(len(cells[0].policies) if cells[1:] else 0)
    # The top is picked after seeing the data, so any pair could have been the one compared.
    z = critical_z(max(1, comb(len(cells), 2)))
    by_seat = {seat: _columns(cells, seat) for seat in seats}
    return tuple(_safest_for(seat, each, z) for seat, each in by_seat.items() if len(each) > 1)
