"""The commands that check something: `audit`, `recover` and `check`."""

from pathlib import Path
from typing import Annotated, Any

from twentyone import replays
from twentyone.engine import UsageError
from twentyone.engine.text import plural
from twentyone.replays import Audit, Status
from twentyone.replays.log import logs_among

from .. import flags
from ..flags import Reading, Typed, text
from ..parsing import optional_number
from ..settings import GameFlags
from ..terminal import note, paragraph, progress_bar, say
from ..views.data import plain, print_csv, print_json


def _show_audit(found: Audit, prefix: str = "") -> None:
    verdict = f"{prefix}{found.status}: {plural(found.rounds, 'round')} passed"
    say(verdict, "green" if found else "red", bold=True)
    details = {"Problem": found.problem, "Recorded": found.recorded, "Expected": found.expected}
    for name, value in (details if prefix else details | {"Digest": found.digest}).items():
        if value:
            say(f"{name + ':':<9} {value}")
    if found and found.commitment and not prefix:
        word = f'the word "{found.word}"' if found.word else "an empty word"
        paragraph(f"Its seed follows from {word}, and from the secret with this SHA-256:")
        say(found.commitment)
    if found.seed_could_be_known and found.word:
        paragraph(
            f'The seed is not proven fair: "{found.word}" is the table\'s default word, so the'
            " table could have chosen its secret to suit."
        )
    elif found.seed_could_be_known:
        paragraph(
            "Without a word the seed is the start of the commitment, so the player could have"
            " known every draw beforehand."
        )
    if found and found.unchecked_seats:
        seats = " and ".join(f"seat {seat}" for seat in found.unchecked_seats)
        paragraph(
            f"No log holds a function, so the moves of {seats} were only checked to be legal. To"
            " hold them to it, give each seat's policy again, from the first on: --seat for each,"
            " with FILE.py:NAME for a function."
        )
    paragraph(found.optimal_tables or "")
    if not found.seed_checked:
        say("It was played with real dice, so no seed can vouch for the rolls.")


def _show_audits(audits: dict[str, Audit], *, json: bool) -> None:
    if json:
        worst = next((found.status for found in audits.values() if not found), Status.OK)
        logs = [{"log": log} | plain(found) for log, found in audits.items()]
        print_json({"status": worst, "rounds": sum(log["rounds"] for log in logs), "logs": logs})
        return
    for log, found in audits.items():
        _show_audit(found, f"{log}: ")
    say(f"{sum(map(bool, audits.values())):,} of {plural(len(audits), 'log')} passed.", bold=True)


def audit(
    logs: flags.LogPaths,
    reading: Reading,
    form: flags.TableFormat,
    digest: Annotated[Typed, text("--digest", "HEX", "The digest that it must have.")] = None,
    commitment: Annotated[
        Typed, text("--commitment", "HEX", "What the player was shown before the game.")
    ] = None,
    word: Annotated[Typed, text("--word", "TEXT", "The word that the player gave.")] = None,
    seat: flags.SeatPolicy = None,
    workers: flags.WorkerCount = None,
    scheduler: flags.Scheduler = None,
) -> int:
    """Check structure, hashes, legality, policies and seed.

    Example: twentyone audit run.t21 --round 5,000,000
    """
    paths = [Path(str(log)) for log in logs_among(logs)]
    claims = {"digest": digest, "commitment": commitment, "word": word}
    for name, given in claims.items():
        if given and paths[1:]:
            raise UsageError(f"a {name} belongs to one log; give --{name} with that log alone")
    options: dict[str, Any] = {**claims, "game": reading.kind, "seats": flags.seat_policies(seat)}
    options |= {"workers": optional_number("--workers", workers), "scheduler": scheduler}
    with progress_bar("Auditing", sum(map(reading.count, paths))) as options["progress"]:
        audits = {str(path): replays.audit(path, reading.rounds, **options) for path in paths}
    if form.csv:
        print_csv([{"log": log} | found.rows()[0] for log, found in audits.items()])
    elif paths != logs or paths[1:]:
        _show_audits(audits, json=form.json)
    elif form.json:
        print_json(plain(*audits.values()))
    else:
        _show_audit(audits[str(logs[0])])
    return 0 if all(audits.values()) else 1


def recover(
    log: flags.LogPath,
    out: Annotated[Path, text("--out", "NEW", "The new log.")],
    compress: flags.Compress = False,
    force: flags.Force = False,
    game: flags.GameFile = None,
    workers: flags.WorkerCount = None,
    json: flags.Json = False,
) -> None:
    """Copy the intact rounds of a log into a new one.

    Example: twentyone recover damaged.t21 --out saved.t21
    """
    reading = Reading(game=game)
    opened, threads = reading.open(log), optional_number("--workers", workers)
    with progress_bar("Auditing", reading.count(opened)) as progress:
        saved = replays.recover(
            opened, out, compress=compress, force=force, workers=threads, progress=progress
        )
    if json:
        print_json(plain(saved))
        return
    if saved.fault:
        note(f"The audit of {log} says {saved.fault}; the rounds before that fault are kept.")
    say(f"Kept {plural(saved.rounds, 'round')} in {out}")
    say(f"Digest: {saved.digest}")


def check(settings: GameFlags, json: flags.Json = False) -> None:
    """Run the conformance suite on a game.

    Example: twentyone check my_game.py:MyGame
    """
    skipped: dict[str, str] = {}
    runs = [replays.check_game(game, on_skip=skipped.__setitem__) for game in settings.every()]
    passed = [claim for claim in runs[-1] if claim not in skipped]
    if json:
        print_json({"passed": passed, "skipped": skipped})
        return
    for claim in passed:
        say(f"ok: {claim}")
    for claim, reason in skipped.items():
        paragraph(f"not checked: {claim}, since {reason}")
