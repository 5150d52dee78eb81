"""Statistics of logs that may be of several games, with one table for each game."""

from collections.abc import Sequence

from twentyone.engine import BaseGame, Cell, Table

from ..flags import TableFormat
from ..terminal import say
from .data import print_csv, print_json, table_data
from .screens import show_table


def show_tables(
    tables: Sequence[tuple[BaseGame, Table[Cell]]], form: TableFormat, *, full: bool
) -> None:
    """Several tables still make one JSON object, or one CSV with a column for the game."""
    if len(tables) > 1 and form.json:
        print_json({"tables": [table_data(table) for _, table in tables]})
    elif len(tables) > 1 and form.csv:
        print_csv([{"game": game.in_words()} | row for game, each in tables for row in each.rows()])
    else:
        for number, (_, table) in enumerate(tables):
            if number:
                say()
            show_table(table, form, full=full)
