"""Tables in a terminal, within 80 columns."""

from twentyone.engine import Cell, Odds
from twentyone.engine.basics.display import printable

from ..flags import TableFormat
from ..terminal import has_colour, has_unicode, paragraph, say, width
from . import sheets
from .data import print_csv, print_json, table_data
from .grid import show_grid
from .sheets import AnyTable, Sheet

BAR_WIDTH = 40


def show_sheet(sheet: Sheet) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, padding=(0, 0, 0, 2), collapse_padding=True, header_style="underline")
    for column in sheet.columns:
        is_words = column in ("", "Rivals", "Log", "Name", "Draw")
        table.add_column(column, justify="left" if is_words else "right", overflow="fold")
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


def _histograms(cell: Cell | Odds) -> None:
    for seat, counts in cell.totals.items():
        if counts:
            say()
            say(f"Final totals of the {seat}", bold=True)
        for total, count in counts.items():
            bar = ("█" if has_unicode() else "#") * round(BAR_WIDTH * count / max(counts.values()))
            share = float(count / sum(counts.values()))
            counted = f"{count:>13,} " if isinstance(cell, Cell) else ""
            say(f"  {total:>4} {share:7.2%} {counted}{bar}".rstrip())


def _details(table: AnyTable) -> None:
    if len(table.cells) == 1:
        show_sheet(sheets.rates(table, table.cells[0]))
        _histograms(table.cells[0])
    elif sheets.is_grid(table):
        if table.verdict:
            show_sheet(sheets.best_rules(table))
        show_grid(table)
    elif table.cells:
        show_sheet(sheets.cell_list(table, "win"))
        if table.has_dealer:
            show_sheet(sheets.cell_list(table, "edge"))
    if sheets.has_variants(table):
        say()
        paragraph(sheets.VARIANT_NOTE)
    if table.best_moves:
        say()
        paragraph(sheets.best_moves(table))


def show_table(table: AnyTable, form: TableFormat, *, brief: bool = False) -> None:
    """The answer first, then the figures behind it."""
    if form.json:
        print_json(table_data(table))
        return
    if form.csv:
        print_csv(table.rows())
        return
    paragraph(f"{sheets.title(table)}. {table.answer}", bold=True)
    if not brief:
        _details(table)
        say()
    if table.seed is not None:
        say(f"Seed: {table.seed}")
    if table.digest:
        say(f"Digest: {table.digest}")
    if len(table.cells) == 1 and isinstance(cell := table.cells[0], Cell):
        say(f"Wins: {cell.wins:,}  Ties: {cell.ties:,}  Losses: {cell.losses:,}")
