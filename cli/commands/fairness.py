"""`fairness`."""

from pathlib import Path
from typing import Annotated

import typer

from twentyone import replays
from twentyone.replays.log import require_complete

from ..flags import (
    GameFile,
    Reading,
    TableFormat,
    text,
)
from ..parsing import optional_number
from ..views.data import print_csv, print_json
from ..views.fairness import fairness_data, show_fairness


def fairness(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A log, or a text file of rolls.")],
    form: TableFormat,
    sides: Annotated[str | None, text("--sides", "N", "The sides of the die (6).")] = None,
    game: GameFile = None,
) -> None:
    """Say whether dice are fair, from a log or a file of rolls.

    Example: twentyone fairness rolls.txt --sides 20
    """
    reading = Reading(game=game)
    found = replays.fairness(file, optional_number("--sides", sides), game=reading.kind)
    if form.json:
        print_json(fairness_data(found))
    elif form.csv:
        print_csv(found.rows())
    else:
        show_fairness(found)
    if not found.complete:
        require_complete(reading.open(file))
