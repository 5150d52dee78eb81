"""Tables in a terminal. By default one fits 80 columns by 24 lines, and ends on its answer."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from attrs import evolve

from twentyone.engine import BaseGame, Cell, Odds
from twentyone.engine.basics import plural, printable
from twentyone.engine.statistics import pays_amounts, without_waiting

from ..flags import TableFormat
from ..terminal import has_colour, has_unicode, paragraph, say, width, wrapped
from . import captions, seat_screens, seat_sheets, sheets
from .captions import AnyTable
from .data import print_csv, print_json, table_data
from .grid import nearest, show_grid
from .sheets import Sheet

BAR_WIDTH = 40
SQUARE = 8  # columns for one rate
ROWS = 11  # of a list, by default
GROUP_LINES = 15  # for a list of groups together with the sentences around it
NOT_COMPILED = (
    "Exact values are left out until the solver is compiled, which --full or --json does."
)
LEFT_ALIGNED = (
    "",
    "Of",
    "Is",
    "Best",
    "Next best",
    "As good",
    "May be better",
)  # the columns that hold words
LEFT_ALIGNED_IN_REVIEWS = ("Log", "Name", "Draw", "Hand", "You", "The chart", "Better")


def show_sheet(sheet: Sheet) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, padding=(0, 0, 0, 2), collapse_padding=True, header_style="underline")
    for column in sheet.columns:
        justify: Any = "left" if column in LEFT_ALIGNED + LEFT_ALIGNED_IN_REVIEWS else "right"
        table.add_column(printable(column.strip()), justify=justify, overflow="fold")
    for row in sheet.rows:
        table.add_row(*map(printable, row))
    console = Console(
        width=width(), force_terminal=has_colour(), markup=False, emoji=False, highlight=False
    )
    with console.capture() as captured:  # rich's own printing exits with 1 on a closed pipe
        console.print(table)
    say()
    paragraph(sheet.title, bold=True)
    for line in captured.get().splitlines():
        print(line.rstrip())


def show_bars(title: str, counts: Mapping[Any, int | Fraction]) -> None:
    """Each label's share of the whole, with a bar."""
    say()
    paragraph(title, bold=True)
    margin = max(len(str(label)) for label in counts) + 2
    for label, count in counts.items():
        bar = ("█" if has_unicode() else "#") * round(BAR_WIDTH * count / max(counts.values()))
        counted = f"{count:>13,} " if isinstance(count, int) else ""
        say(f"{label:>{margin}} {float(count / sum(counts.values())):7.2%} {counted}{bar}".rstrip())


def _measures(table: AnyTable, full: bool) -> list[str]:
    """Rules are ranked by their edge, and with no dealer there is only the rate of wins."""
    if not table.has_dealer:
        return ["win"]
    return ["win", "edge"] if full and captions.focus(table).win is not None else ["edge"]


def _groups(table: AnyTable, cell: Cell | Odds, full: bool) -> list[str]:
    groups: list[Any] = list(cell.groups)
    if not full and len(table.by) == 2 and len(groups) > ROWS:
        square = sheets.group_square(groups)
        if len(square.rows) <= ROWS and len(square.columns) * SQUARE <= width():
            show_sheet(square)
            return ["each group's size, interval and exact rate"]
    notes = " ".join([*captions.notes(table), "--full shows the other 10,000 groups."])
    texts = captions.condition(table), notes, table.digest or "", table.conclusion
    room = max(3, GROUP_LINES - len(table.by) - sum(len(wrapped(text)) for text in texts))
    shown = groups if full else sheets.largest(groups, room)
    for name in _measures(table, full) if full or pays_amounts(cell) else ["win"]:
        show_sheet(sheets.group_list(name, shown))
    return [f"the other {plural(len(groups) - len(shown), 'group')}"] if shown != groups else []


def _one_cell(table: AnyTable, cell: Cell | Odds, full: bool) -> list[str]:
    """Shows it, and returns what `--full` would add."""
    if cell.groups and not full:
        return _groups(table, cell, full)
    if isinstance(cell, Cell) and cell.betting:
        show_sheet(sheets.counters_figures(cell.betting))
        if not full:
            return ["the rates with flat bets"]
    show_sheet(sheets.rates(table, cell))
    if not full:
        return ["the final totals"] if any(cell.totals.values()) else []
    if isinstance(cell, Cell) and cell.results:
        results = {f"{result:+}": count for result, count in cell.results.items()}
        show_bars("The player's result, in % of rounds", results)
    shown: Mapping[Any, Any] = table.shown_totals
    for seat, counts in cell.totals.items():
        if counts:
            totals = {shown.get(total, total): n for total, n in counts.items()}
            show_bars(f"Final totals of the {seat}, in % of its turns", totals)
    return _groups(table, cell, full) if cell.groups else []


def _many_cells(table: AnyTable, full: bool) -> list[str]:
    """Shows them, and returns what `--full` would add."""
    cells, top = captions.counted(table), captions.focus(table)
    if isinstance(top, Cell) and top.betting and (full or not table.by):
        show_sheet(sheets.betting_list(cells if full else nearest(cells, top, ROWS)))
        if not full:
            others = ["the other rules"] if len(cells) > ROWS else []
            return [*others, "each one's ramp, N0 and edge with flat bets"]
        for cell in (cell for cell in cells if cell.betting):
            say()
            paragraph(captions.setup(table, cell))
            show_sheet(sheets.counters_figures(cell.betting))
    if table.by and not full:
        paragraph(captions.setup(table, top))
        return [*_groups(table, top, full), "the other rules"]
    if captions.is_grid(table):
        if table.verdict and full:
            show_sheet(sheets.best_rules(table))
        is_cut = show_grid(table, full=full)
    else:
        shown = cells if full else nearest(cells, top, ROWS, captions.best_cells(table)[-1:])
        is_cut = len(shown) < len(cells)
        for name in _measures(table, full):
            show_sheet(sheets.cell_list(table, name, shown))
    for cell in cells if table.by else ():
        say()
        paragraph(captions.setup(table, cell), bold=True)
        _groups(table, cell, full)
    return ["the other rules"] if is_cut else []


def _seats(table: AnyTable, full: bool) -> list[str]:
    """Shows the table of a `Rules` game, and returns what `--full` would add."""
    paragraph(seat_screens.setup(table, full) if table.cells[1:] else "")
    shown, more = seat_screens.screen(table, full)
    for sheet in shown:
        show_sheet(sheet)
    paragraph(seat_sheets.margin_note(shown))
    return more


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
    if not full and all(isinstance(cell, Cell) for cell in table.cells):
        table = evolve(table, cells=tuple(without_waiting(c, NOT_COMPILED) for c in table.cells))
    only = table.cells[0] if len(table.cells) == 1 else None
    paragraph(captions.title(table), bold=True)
    paragraph(captions.setup(table, only) if only else "")
    if captions.counted(table):
        paragraph(captions.condition(table))
    if captions.counted(table) and not brief:
        if captions.has_seats(table):
            more = _seats(table, full)
        else:
            more = _one_cell(table, only, full) if only else _many_cells(table, full)
        notes = captions.notes(table)
        if only and table.has_dealer and (full or not table.by) and not pays_amounts(only):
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
    if isinstance(only, Cell) and only.rounds and not only.policies:
        say(f"Wins: {only.wins:,}  Ties: {only.ties:,}  Losses: {only.losses:,}")


def show_tables(
    tables: Sequence[tuple[BaseGame, AnyTable]], form: TableFormat, *, full: bool
) -> None:
    """A table for each game. They still make one JSON object, or one CSV with a game column."""
    if len(tables) > 1 and form.json:
        print_json({"tables": [table_data(table) for _, table in tables]})
    elif len(tables) > 1 and form.csv:
        print_csv([{"game": game.in_words()} | row for game, each in tables for row in each.rows()])
    else:
        for number, (_, table) in enumerate(tables):
            if number:
                say()
            show_table(table, form, full=full)
