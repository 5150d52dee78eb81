"""A table's figures as flat rows, for CSV and dataframes. There are two documented shapes."""

from collections.abc import Callable
from typing import Any, Literal

from .cells import AnyCell, Cell, Group, GroupOdds, Matchup, Part

Row = dict[str, Any]
Shape = Literal["duel", "seats"]
"""A result's keys speak of a player and a dealer, or else of numbered seats."""
RATES = ("win", "tie", "loss", "edge")
COUNTS = ("rounds", "wins", "ties", "losses")


def _exact_rates(odds: object) -> Row:
    rates = {name: getattr(odds, name, None) for name in RATES}
    return {name: None if rate is None else float(rate) for name, rate in rates.items()}


def _duel_row(cell: Matchup, part: Part, swept: str | None) -> tuple[Row, Row]:
    names = {"player": cell.player, "dealer": cell.dealer, "name": cell.name, swept: cell.bound}
    heading = {name: value for name, value in names.items() if name and value is not None}
    if not isinstance(part, Cell | Group):
        return heading, _exact_rates(part)
    rates = {name: getattr(part, name) for name in RATES}
    rates |= zip(("win_low", "win_high"), part.win_interval, strict=True)
    rates |= zip(("edge_low", "edge_high"), part.edge_interval, strict=True)
    return heading, {
        **{name: getattr(part, name) for name in COUNTS},
        **(rates if part.rounds else dict.fromkeys(rates)),
        **({"deviation": part.deviation} if part.rounds and not cell.scoring.is_even_money else {}),
        **{f"exact_{name}": value for name, value in _exact_rates(part.exact).items()},
    }


def _seats_row(cell: Matchup, part: Part, swept: str | None) -> tuple[Row, Row]:
    heading: Row = {f"seat_{n}": policy for n, policy in enumerate(cell.policies, 1)}
    heading |= {"name": cell.name} if cell.name else {}
    if not isinstance(part, Cell | Group):
        names = ("payoff", "win", "tie", "loss") if part.win is not None else ("payoff",)
        seats = [*enumerate(part.seats, 1)]
        return heading, {f"{name}_{n}": getattr(seat, name) for name in names for n, seat in seats}
    figures = {name: getattr(part, name) for name in COUNTS}
    for number, seat in enumerate(part.seats, 1):
        ends = (f"payoff_{number}{end}" for end in ("", "_low", "_high"))
        figures |= zip(ends, (seat.payoff, *(seat.payoff_interval or (None, None))), strict=True)
    exact = enumerate(part.exact.seats if part.exact else (), 1)
    return heading, figures | {f"exact_payoff_{number}": seat.payoff for number, seat in exact}


_SHAPES: dict[Shape, Callable[..., tuple[Row, Row]]] = {"duel": _duel_row, "seats": _seats_row}


def _field_figures(part: Part) -> Row:
    if not part.of:
        return {}
    exact = part.exact if isinstance(part, Cell | Group) else None
    known = {f"exact_{part.of.field}_mean": exact.of.mean} if exact and exact.of else {}
    return part.of.figures() | known


def cell_row(shape: Shape, cell: AnyCell, swept: str | None) -> Row:
    heading, figures = _SHAPES[shape](cell, cell, swept)
    betting = getattr(cell, "betting", None)
    return heading | figures | _field_figures(cell) | (betting.figures() if betting else {})


def group_row(shape: Shape, cell: AnyCell, group: Group | GroupOdds, swept: str | None) -> Row:
    """A field that has the name of another column gets `_value` after its own."""
    heading, figures = _SHAPES[shape](cell, group, swept)
    figures["share"] = float(group.share)
    if isinstance(group, Group):
        figures["exact_share"] = group.exact and float(group.exact.share)
    figures |= _field_figures(group)
    taken = {*heading, *figures}
    key = {f"{name}_value" if name in taken else name: value for name, value in group.key.items()}
    return heading | key | figures
