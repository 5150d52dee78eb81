"""The figures of a `Rules` game as rows of text: what each seat makes a round."""

from collections.abc import Sequence
from math import inf
from typing import Any

from attrs import evolve

from twentyone.engine import Advice, Cell, Group, Odds
from twentyone.engine.basics import in_order
from twentyone.engine.rules import HUMAN, OPTIMAL
from twentyone.engine.statistics import SeatPayoff, measured_seats, quick_exact, value_words

from .captions import AnyTable, counted, setup
from .sheets import Sheet, sheet_of


def payoff_words(payoff: float, is_share: bool) -> str:
    return f"{payoff:.2%}" if is_share else f"{payoff:+,.{4 if abs(payoff) < 100 else 1}f}"


def is_about_wins(table: AnyTable) -> bool:
    return all(cell.seats[0].is_share for cell in counted(table))


def measure(is_share: bool, who: str = "each seat") -> str:
    return f"How often {who} wins" if is_share else f"What {who} makes a round"


def varied_seats(table: AnyTable) -> list[int]:
    """The seats that have more than one policy."""
    by_seat = zip(*(cell.policies for cell in counted(table)), strict=True)
    return [seat for seat, policies in enumerate(by_seat) if len(set(policies)) > 1]


def focus(table: AnyTable) -> Cell | Odds:
    """The cell in which most seats play their safest policy."""
    cells: list[Cell | Odds] = counted(table)
    return max(cells, key=lambda c: sum(c.policies[b.seat] == b.policy for b in table.best))


def advised_seats(advice: Advice) -> list[SeatPayoff]:
    """A person who follows the advice plays as `optimal` does."""
    return [evolve(seat, policy=OPTIMAL) if seat.policy == HUMAN else seat for seat in advice.seats]


def seat_list(seats: Sequence[SeatPayoff], exact: Sequence[SeatPayoff] = ()) -> Sheet:
    """One row a seat. Seats that were not measured are exact themselves."""
    is_share, rows = seats[0].is_share, []
    for number, seat in enumerate(seats, 1):
        ends = [payoff_words(end, is_share) for end in seat.payoff_interval or ()]
        known = (exact[number - 1] if exact else None) if seat.is_measured else seat
        rows.append(
            {"Seat": str(number), "Policy": str(seat.policy)}
            | {"Measured": payoff_words(seat.payoff, is_share) if seat.is_measured else ""}
            | {"95% interval": " to ".join(ends).replace("%", "")}
            | {"Exact": payoff_words(known.payoff, is_share) if known else ""}
        )
    return sheet_of(measure(is_share), rows)


def _payoffs(seats: Sequence[SeatPayoff], is_share: bool) -> dict[str, str]:
    row = {f"Seat {n}": payoff_words(seat.payoff, is_share) for n, seat in enumerate(seats, 1)}
    reaches = [abs(end - seat.payoff) for seat in seats for end in seat.payoff_interval or ()]
    if any(seat.error == inf for seat in seats):
        return row | {"Margin": "unknown"}
    return row | {"Margin": payoff_words(max(reaches), is_share).lstrip("+") if reaches else ""}


def cell_list(table: AnyTable, cells: Sequence[Any]) -> Sheet:
    """One row a cell, which starts with the policies that tell it from the others."""
    varied, is_share = varied_seats(table), is_about_wins(table)
    has_sizes = len({getattr(cell, "rounds", None) for cell in counted(table)}) > 1
    rows = [
        {"Name": cell.name or ""}
        | {f"Policy {seat + 1}": str(cell.policies[seat]) for seat in varied}
        | {"Rounds": f"{cell.rounds:,}" if has_sizes else ""}
        | _payoffs(cell.seats, is_share)
        for cell in cells
    ]
    return sheet_of(measure(is_share), rows)


def square(table: AnyTable, cells: Sequence[Any], down: int, across: int) -> Sheet:
    """What one seat makes, by its own policy and that of another seat."""
    is_share = is_about_wins(table)
    figures = {
        (c.policies[down], c.policies[across]): payoff_words(c.seats[down].payoff, is_share)
        for c in cells
    }
    rows, columns = (sorted(set(side), key=in_order) for side in zip(*figures, strict=True))
    subject = measure(is_share, f"seat {down + 1}")
    return Sheet(
        f"{subject}, by its policy (down) and seat {across + 1}'s (across)",
        ["", *map(str, columns)],
        [[str(row), *(figures.get((row, each), "") for each in columns)] for row in rows],
    )


def group_list(cell: Cell | Odds, groups: Sequence[Group]) -> Sheet:
    is_share = cell.seats[0].is_share
    rows = [
        {f"{field} ": value_words(value) for field, value in group.key.items()}
        | {"Share": f"{group.share:.2%}"}
        | _payoffs(
            measured_seats(cell.policies, group.payoffs, getattr(cell, "possible", None)), is_share
        )
        for group in groups
    ]
    return sheet_of(f"{measure(is_share)}, by {' and '.join(groups[0].key)}", rows)


def every_sheet(table: AnyTable) -> list[Sheet]:
    cells = counted(table)
    if table.cells[1:]:
        found = [cell_list(table, cells)]
    else:
        exact = quick_exact(cells[0])
        found = [seat_list(cells[0].seats, exact.seats if exact else ())]
    for cell in cells if table.by else ():
        sheet = group_list(cell, cell.groups)
        whose = f". {setup(table, cell)}" if cells[1:] else ""
        found.append(sheet._replace(title=sheet.title + whose))
    return found


def margin_note(shown: Sequence[Sheet]) -> str:
    has_margins = any("Margin" in sheet.columns for sheet in shown)
    return "Each figure's 95% interval lies within the margin of its row." if has_margins else ""
