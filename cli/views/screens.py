"""Tables in a terminal. By default one fits 80 columns by 24 lines, and ends on its answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from twentyone.engine import Cell
from twentyone.engine.rules import PLAYER
from twentyone.engine.stats import AnyCell, without_waiting
from twentyone.engine.text import plural, sentence
from twentyone.events import Seat

from ..flags import TableFormat
from ..terminal import paragraph, say, width, wrapped
from . import captions, sheets
from .captions import AnyTable
from .counting import betting_list, counters_figures
from .data import print_csv, print_json, table_data
from .drawing import show_bars, show_sheet
from .grid import nearest, show_grid

SQUARE = 8  # columns for one rate
ROWS = 11  # of a list, by default
LINES = 15  # for a list together with the sentences around it
FEW_BARS, MOST_BARS = 10, 60
NOT_COMPILED = (
    "Exact values are left out until the solver is compiled, which --full or --json does."
)


def _groups(table: AnyTable, cell: AnyCell, full: bool) -> list[str]:
    """Shows the cell's groups, and returns what `--full` would add."""
    groups: list[Any] = list(cell.groups)
    measures = sheets.measures(table)
    if not full and len(table.by) == 2 and len(groups) > ROWS:
        square = sheets.group_square(measures[0], groups)
        if len(square.rows) <= ROWS and len(square.columns) * SQUARE <= width():
            show_sheet(square)
            return ["each group's size, interval and exact rate"]
    notes = " ".join([*captions.notes(table), "--full shows the other 10,000 groups."])
    shown = groups if full else sheets.largest(groups, _room(table, notes) - len(table.by))
    for measure in measures if full else measures[:1]:
        show_sheet(sheets.group_list(table, measure, shown))
    return [f"the other {plural(len(groups) - len(shown), 'group')}"] if shown != groups else []


def _room(table: AnyTable, notes: str) -> int:
    """How many rows fit on a screen beside the sentences around them."""
    texts = captions.condition(table), notes, table.digest or "", table.conclusion
    return max(4, LINES - sum(len(wrapped(text)) for text in texts))


def _one_cell(table: AnyTable, cell: AnyCell, full: bool) -> list[str]:
    """Shows the cell, and returns what `--full` would add."""
    if cell.groups and not full:
        return _groups(table, cell, full)
    if cell.of:
        show_sheet(sheets.field_figures(table, cell))
        bars = cell.of.bars(MOST_BARS if full else FEW_BARS)
        if bars:
            show_bars(f"{sentence(cell.of.field)}, in % of rounds", bars)
        if cell.groups:
            return _groups(table, cell, full)
        return ["a finer histogram"] * (len(cell.of.counts) > len(bars) and not full)
    if isinstance(cell, Cell) and cell.betting:
        show_sheet(counters_figures(cell.betting))
        if not full:
            return ["the rates with flat bets"]
    show_sheet(sheets.rates(table, cell))
    if (chances := sheets.chances(table, cell)).rows:
        show_sheet(chances)
    if not full:
        return ["the final totals"] if any(cell.totals.values()) else []
    if isinstance(cell, Cell) and 1 < len(cell.results) <= MOST_BARS and not sheets.has_wins(table):
        results = {f"{result:+.6g}": count for result, count in cell.results.items()}
        show_bars(f"The result of {table.scoring.who(PLAYER)}, in % of rounds", results)
    shown: Mapping[Any, Any] = table.shown_totals
    for seat, counts in cell.totals.items():
        if counts:
            totals = {shown.get(total, total): n for total, n in counts.items()}
            show_bars(f"Final totals of the {seat}, in % of its turns", totals)
    return _groups(table, cell, full) if cell.groups else []


def _many_cells(table: AnyTable, full: bool) -> list[str]:
    """Shows the cells, and returns what `--full` would add."""
    cells, top = captions.counted(table), captions.focus(table)
    if isinstance(top, Cell) and top.betting and (full or not table.by):
        show_sheet(betting_list(cells if full else nearest(cells, top, ROWS)))
        if not full:
            others = ["the other rules"] if len(cells) > ROWS else []
            return [*others, "each one's ramp, N0 and edge with flat bets"]
        for cell in (cell for cell in cells if cell.betting):
            say()
            paragraph(captions.setup(table, cell))
            show_sheet(counters_figures(cell.betting))
    if table.by and not full:
        paragraph(captions.setup(table, top))
        return [*_groups(table, top, full), "the other rules"]
    paragraph(captions.setup(table, top, captions.varied_axes(table)))
    if axes := captions.grid_axes(table):
        if table.verdict and full:
            show_sheet(sheets.best_rules(table))
        is_cut = show_grid(table, *axes, full=full)
    else:
        measures, seat = sheets.measures(table), captions.main_seat(table)
        best = max(reversed(cells), key=lambda cell: cell.seats[seat].payoff)
        room = min(ROWS, _room(table, " ".join(captions.notes(table))))
        shown = cells if full else nearest(cells, top, room, [top, best])
        is_cut = len(shown) < len(cells)
        for measure in measures if full else measures[-1:]:
            show_sheet(sheets.cell_list(table, measure, shown))
    for cell in cells if table.by else ():
        say()
        paragraph(captions.setup(table, cell), bold=True)
        _groups(table, cell, full)
    return ["the other rules"] if is_cut else []


def without_compiling(table: AnyTable) -> AnyTable:
    """The table without any exact values that would have to wait for the compiler."""
    if not all(isinstance(cell, Cell) for cell in table.cells):
        return table
    return evolve(table, cells=tuple(without_waiting(cell, NOT_COMPILED) for cell in table.cells))


def show_table(
    table: AnyTable, form: TableFormat, *, brief: bool = False, full: bool = False
) -> None:
    """The figures, and then what they come down to."""
    if form.json:
        print_json(table_data(table))
        return
    if form.csv:
        print_csv(table.rows())
        return
    table = table if full else without_compiling(table)
    only = table.cells[0] if len(table.cells) == 1 else None
    paragraph(captions.title(table), bold=True)
    paragraph(captions.setup(table, only) if only else "")
    if captions.counted(table):
        paragraph(captions.condition(table))
    if captions.counted(table) and not brief:
        more = _one_cell(table, only, full) if only else _many_cells(table, full)
        notes = captions.notes(table)
        has_edge = table.scoring.dealer and not table.of and (full or not table.by)
        if only and has_edge and sheets.has_wins(table):
            notes.insert(0, captions.EDGE_NOTE)
        if more:
            notes.append(f"--full shows {' and '.join(more)}.")
        if notes:
            say()
        paragraph(" ".join(notes))
    if table.digest:
        say(f"Digest: {table.digest}")
    if not brief:
        say()
    paragraph(table.conclusion, bold=True)
    has_player = table.scoring.seat_names[PLAYER] == Seat.PLAYER and table.scoring.has_outcomes
    if isinstance(only, Cell) and only.rounds and has_player and not table.of:
        say(f"Wins: {only.wins:,}  Ties: {only.ties:,}  Losses: {only.losses:,}")


def show_tables(tables: Sequence[AnyTable], form: TableFormat, *, full: bool) -> None:
    """A table for each game. They still make one JSON object, or one CSV with a game column."""
    if len(tables) > 1 and form.json:
        print_json({"tables": [table_data(table) for table in tables]})
    elif len(tables) > 1 and form.csv:
        print_csv([{"game": each.title} | row for each in tables for row in each.rows()])
    else:
        for number, table in enumerate(tables):
            if number:
                say()
            show_table(table, form, full=full)
