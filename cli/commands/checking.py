"""The commands that check something: `audit`, `recover` and `check`."""

from pathlib import Path
from typing import Annotated

from twentyone import replays
from twentyone.engine.basics.phrases import plural

from ..flags import Compress, Force, GameFile, Json, LogPath, Reading, WorkerCount, text
from ..parsing import optional_number
from ..settings import GameFlags
from ..terminal import note, progress_bar, say
from ..views.data import plain, print_json


def audit(
    log: LogPath,
    reading: Reading,
    digest: Annotated[str | None, text("--digest", "HEX", "The digest that it must have.")] = None,
    workers: WorkerCount = None,
    json: Json = False,
) -> int:
    """Check structure, hashes, legality, policies and seed.

    Example: twentyone audit run.t21 --round 5,000,000
    """
    with progress_bar("Auditing", reading.count(log)) as progress:
        found = replays.audit(
            log,
            reading.rounds,
            digest=digest,
            game=reading.kind,
            workers=optional_number("--workers", workers),
            progress=progress,
        )
    if json:
        print_json(plain(found))
    else:
        say(
            f"{found.status}: {plural(found.rounds, 'round')} passed",
            "green" if found else "red",
            bold=True,
        )
        details = {
            "Problem": found.problem,
            "Recorded": found.recorded,
            "Expected": found.expected,
            "Digest": found.digest,
        }
        for name, value in details.items():
            if value:
                say(f"{name + ':':<9} {value}")
    return 0 if found else 1


def recover(
    log: LogPath,
    out: Annotated[Path, text("--out", "NEW", "The new log.")],
    compress: Compress = False,
    force: Force = False,
    game: GameFile = None,
    workers: WorkerCount = None,
    json: Json = False,
) -> None:
    """Copy the intact rounds of a log into a new one.

    Example: twentyone recover damaged.t21 --out saved.t21
    """
    reading = Reading(game=game)
    with progress_bar("Auditing", reading.count(log)) as progress:
        saved = replays.recover(
            reading.open(log),
            out,
            compress=compress,
            force=force,
            workers=optional_number("--workers", workers),
            progress=progress,
        )
    if json:
        print_json(plain(saved))
        return
    if saved.fault:
        note(f"The audit of {log} says {saved.fault}; the rounds before that fault are kept.")
    say(f"Kept {plural(saved.rounds, 'round')} in {out}")
    say(f"Digest: {saved.digest}")


def check(settings: GameFlags, json: Json = False) -> None:
    """Run the conformance suite on a game.

    Example: twentyone check my_game.py:MyGame
    """
    passed = [replays.check_game(game) for game in settings.every()][-1]
    if json:
        print_json({"passed": passed})
    for claim in () if json else passed:
        say(f"ok: {claim}")
