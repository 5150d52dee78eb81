"""`serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from twentyone.engine import UsageError
from twentyone.engine.errors import require
from twentyone.engine.limits import whole
from twentyone.replays.disk.paths import as_path

from ..flags import (
    CardCount,
    DealerPolicy,
    IndexSets,
    SeatPolicy,
    one_policy,
    seat_policies,
    switch,
    text,
)
from ..parsing import number
from ..settings import OptionalGameFlags
from ..terminal import note, say
from ..web.limits import IDLE_MINUTES

MOST_IDLE_MINUTES = 7 * 24 * 60
Host = Annotated[str, text("--host", "ADDRESS", "0.0.0.0 lets phones on your network in.")]
Hints = Annotated[bool, switch("--hints/--no-hints", "Whether players may ask for hints.")]
Idle = Annotated[str, text("--idle", "MINUTES", "Close a game that is left for so long.")]


def _idle_seconds(typed: str) -> float:
    with suppress(ValueError):
        if 0 < (minutes := float(typed.replace(",", "."))) <= MOST_IDLE_MINUTES:
            return 60 * minutes
    raise UsageError(f"--idle takes minutes, up to {MOST_IDLE_MINUTES:,}, not {typed!r:.60}")


def serve(
    settings: OptionalGameFlags,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the logs go.")] = Path(),
    host: Host = "127.0.0.1",
    port: Annotated[str, text("--port", "N", "0 picks a free one.")] = "8021",
    dealer: DealerPolicy = None,
    seat: SeatPolicy = None,
    hints: Hints = True,
    indices: IndexSets = None,
    count: CardCount = None,
    idle: Idle = str(IDLE_MINUTES),
) -> None:
    """Open a table in the browser, for one player or a class.

    Example: twentyone serve class-7b --host 0.0.0.0 --game dice --no-hints
    """
    require("web", "the web table")

    from ..web import server
    from ..web.classroom import Classroom
    from ..web.offers import offers_for, with_counting

    offers = offers_for(settings.one_or_none(), one_policy("dealer", dealer), seat_policies(seat))
    offers = with_counting(offers, indices, count)
    seconds, logs = _idle_seconds(idle), as_path(folder).absolute()

    def announce(players: str, teacher: str) -> None:
        say(f"Players: {players}")
        say(f"Teacher: {teacher}")
        note(f"Every round goes to a log in {logs}. Ctrl-C stops the table.")

    host = host.strip().strip("[]")  # a link has an IPv6 address in brackets
    with server.listen(host, whole("the port", number("--port", port), 0, 65535)) as listener:
        classroom = Classroom(logs, offers, allows_hints=hints, idle_seconds=seconds)
        server.serve(classroom, host, listener, announce)
