"""One seat's payoff for every pair of two seats' rules, as a coloured grid."""

from collections.abc import Sequence
from math import inf
from typing import Any

from twentyone.engine.text import in_order, printable

from ..terminal import width
from .captions import AnyTable, axis_name, counted, focus
from .drawing import Sheet, Styled, first_few, show_sheet
from .sheets import payoff_measure

ROWS, COLUMNS = 7, 7  # of the part that a screen shows by default
COLUMN = 9
LONGEST_LABEL = 20
# xterm's 256 colours, from pale to strong, and the gains at which each next one starts.
REDS, BLUES = (231, 224, 217, 210, 203), (231, 189, 153, 111, 69)
STEPS = (0.01, 0.1, 0.3, 0.7)


def nearest(
    values: Sequence[Any], centre: object, count: int, first: Sequence[Any] = ()
) -> list[Any]:
    """So many of the values, in order: those in `first`, and then those nearest the centre."""
    middle = values.index(centre) if centre in values else 0
    return first_few(values, count, lambda i: (values[i] not in first, abs(i - middle)))


def _label(rule: object) -> str:
    return printable(str(rule))[-LONGEST_LABEL:]


class Grid:
    """The main seat's mean payoff, with its own rules across and its opponent's down."""

    def __init__(self, table: AnyTable, down: int, across: int) -> None:
        cells, self.down, self.across = counted(table), down, across
        self.measure = payoff_measure(table, across)
        self.payoffs = {
            (c.rule(down), c.rule(across)): float(c.seats[across].payoff) for c in cells
        }
        self.rows = [*dict.fromkeys(row for row, _ in self.payoffs)]
        self.columns = sorted({column for _, column in self.payoffs}, key=in_order)
        self.hardest = {
            column: min(self.rows, key=lambda row: self.payoffs.get((row, column), inf))
            for column in self.columns
        }
        """The opponent against whom each column does worst."""
        ranked = [c for c in self.columns if isinstance(c, int) or across != table.scoring.dealer]
        self.best = {
            row: max(met, key=lambda column: self.payoffs[row, column])
            for row in self.rows
            if len(met := [column for column in ranked if (row, column) in self.payoffs]) > 1
        }
        """The best ranked rule against each opponent."""
        unit = self.measure.unit
        self.even = unit.prize / len(cells[0].seats) if unit.kind == "shares" else 0
        """The payoff that is neither good nor bad."""

    def worst(self, column: Any) -> float:
        return self.payoffs[self.hardest[column], column]

    def square(self, payoff: float | None, is_best: bool) -> str:
        if payoff is None:
            return ""
        unit, gain = self.measure.unit, (payoff - self.even) / self.measure.unit.prize
        text = (
            unit.figure(payoff, self.measure.digits - 1).removesuffix("%").replace("100.0", "100")
        )
        shade = (REDS if gain > 0 else BLUES)[sum(abs(gain) >= step for step in STEPS)]
        style = f"{'bold ' * is_best}color(16) on color({shade})" if unit.kind != "scores" else ""
        return Styled(text + ("*" if is_best else " "), style)


def show_grid(table: AnyTable, down: int, across: int, *, full: bool) -> bool:
    """The whole grid, or the part around the answer. Returns whether any of it was left out."""
    grid, top = Grid(table, down, across), focus(table)
    rows, columns = grid.rows, grid.columns
    corner = f"{axis_name(table, down)} \\ {axis_name(table, across)}"
    margin = max(len(corner), *(len(_label(row)) for row in rows)) + 2
    size = max(COLUMN, *(len(_label(column)) + 3 for column in columns))
    fitting = max(1, (width() - margin) // size)
    if not full:  # what is cut to fit is never the answer, or a rule that does better still
        kept = [top.rule(across), max(columns, key=grid.worst)]
        columns = nearest(columns, top.rule(across), max(len({*kept}), min(COLUMNS, fitting)), kept)
        rows = nearest(rows, top.rule(down), ROWS, [grid.hardest[column] for column in columns])
    who = table.scoring.who
    heading = f"{grid.measure.title}. * is the best rule of {who(across)} in that row."
    for start in range(0, len(columns), fitting):
        panel = columns[start : start + fitting]
        lines = [
            [
                _label(row),
                *(grid.square(grid.payoffs.get((row, c)), grid.best.get(row) == c) for c in panel),
            ]
            for row in rows
        ]
        lines.append(["Worst", *(grid.square(grid.worst(column), False) for column in panel)])
        show_sheet(Sheet("" if start else heading, [corner, *map(_label, panel)], lines))
    return sum(row in rows and column in columns for row, column in grid.payoffs) < len(
        grid.payoffs
    )
