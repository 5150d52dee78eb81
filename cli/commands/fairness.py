"""`fairness`."""

from pathlib import Path
from typing import Annotated

import typer

from twentyone import replays
from twentyone.replays.log import require_complete

from ..flags import GameFile, Reading, TableFormat, Typed, text
from ..parsing import optional_number
from ..views.data import fairness_data, print_csv, print_json
from ..views.fairness import show_fairness


def fairness(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A log, or a text file of rolls.")],
    form: TableFormat,
    sides: Annotated[Typed, text("--sides", "N", "The sides of the die (6).")] = None,
    column: Annotated[
        list[str] | None, text("--column", "NAME", "A column of rolls. Repeat it for more.")
    ] = None,
    by: Annotated[
        Typed, text("--by", "NAME", "Test each die that this column names apart.")
    ] = None,
    game: GameFile = None,
) -> None:
    """Say whether dice are fair, from a log or a file of rolls.

    Example: twentyone fairness rolls.txt --sides 20
    """
    reading = Reading(game=game)
    columns = [name for typed in column or () for name in typed.split(",")]
    die_sides = optional_number("--sides", sides)
    found = replays.fairness(file, die_sides, game=reading.kind, column=columns, by=by)
    if form.json:
        print_json(fairness_data(found))
    elif form.csv:
        print_csv(found.rows())
    else:
        show_fairness(found)
    if not found.complete:
        require_complete(reading.open(file))
