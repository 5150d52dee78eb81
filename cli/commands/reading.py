"""The commands that show what is in a log: `info`, `replay`, `review` and `export`."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from twentyone import replays
from twentyone.engine import UsageError
from twentyone.engine.basics.limits import MAX_ROUND, whole
from twentyone.engine.basics.phrases import plural
from twentyone.replays.log import open_logs, require_complete

from ..flags import Force, GameFile, Json, LogPath, LogPaths, Reading, TableFormat, switch, text
from ..parsing import number, tidy
from ..terminal import note, progress_bar, say
from ..views.data import info_data, print_csv, print_json, ranking_data, review_data
from ..views.reviews import show_ranking, show_review
from ..views.sheets import settings_words
from ..views.stepper import step_through
from ..views.story import show_round

OUTCOMES = {"wins": "win", "won": "win", "ties": "tie", "push": "tie"} | dict.fromkeys(
    ("losses", "lose", "lost"), "loss"
)


def info(log: LogPath, json: Json = False, game: GameFile = None) -> None:
    """Say what a log holds, at once.

    Example: twentyone info run.t21
    """
    opened = Reading(game=game).open(log)
    data = info_data(replays.info(opened))
    if json:
        print_json(data)
    else:
        data["rules"] = settings_words(data["rules"])
        for name in ("live", "hints"):
            data[name] = "yes" if data[name] else None
        if data.pop("being_written"):
            data["seed"] = "withheld while the log is being written"
        data["complete"] = "yes" if data["complete"] else "no"
        hashes = "its hashes hold" if data["checked"] else "only its header and end record"
        data["checked"] = f"{hashes}; `twentyone audit` checks every round"
        data["size"], data["rounds"] = f"{data['size']:,} bytes", f"{data['rounds']:,}"
        for name, value in data.items():
            if value is not None:
                say(f"{name.replace('_', ' ').capitalize():<12} {value}")
    require_complete(opened)


def replay(
    log: LogPath,
    reading: Reading,
    step: Annotated[bool, switch("--step", "Move through the events by key.")] = False,
    outcome: Annotated[str | None, text("--outcome", "WHICH", "Only win, tie or loss.")] = None,
    min_draws: Annotated[str, text("--min-draws", "N", "Only rounds of N draws or more.")] = "0",
    limit: Annotated[str | None, text("--limit", "N", "Stop after N rounds.")] = None,
    json: Json = False,
) -> None:
    """Show recorded rounds, event by event.

    Example: twentyone replay run.t21 --outcome loss --min-draws 15 --limit 3
    """
    opened, wanted = reading.open(log), reading.rounds
    draws = whole("--min-draws", number("--min-draws", min_draws), 0, MAX_ROUND)
    most = None if limit is None else whole("--limit", number("--limit", limit), 1, MAX_ROUND)
    word = None if outcome is None else tidy(outcome).lower()
    found = islice(
        opened.rounds(wanted, outcome=OUTCOMES.get(word or "", word), min_draws=draws), most
    )
    single = wanted is not None and not wanted[1:]
    if step and json:
        raise UsageError("--step is for a screen, and has no JSON form; leave one of them out")
    shown = False
    for played in found:
        shown = True
        if step:
            step_through(opened, wanted if wanted and not single else opened.numbers, played.number)
            break
        show_round(opened.game, played, json=json, pictures=single)
    if not shown:
        note("No round fits.")
    require_complete(opened)


def review(logs: LogPaths, reading: Reading, form: TableFormat) -> None:
    """Say what each decision cost, and how lucky each draw was.

    Example: twentyone review ada.t21 ben.t21
    """
    opened = open_logs(logs, reading.kind)
    with progress_bar("Reviewing", sum(map(reading.count, opened))) as progress:
        ranking = replays.rank(*opened, rounds=reading.rounds, progress=progress)
    first = ranking.groups[0][0]
    if form.csv:
        print_csv(ranking.rows())
    elif form.json:
        print_json(ranking_data(ranking) if opened[1:] else review_data(first))
    elif opened[1:]:
        show_ranking(ranking)
    else:
        show_review(first, reading.game)
    require_complete(*opened)


def export(
    log: LogPath,
    reading: Reading,
    out: Annotated[Path, text("--out", "FILE", "A .jsonl, .csv or .parquet file.")],
    per: Annotated[str, text("--per", "WHAT", "One row an event, or a round.")] = "event",
    force: Force = False,
    json: Json = False,
) -> None:
    """Write a log as JSON Lines, CSV or Parquet.

    Example: twentyone export run.t21 --per round --out rounds.parquet
    """
    opened = reading.open(log)
    unit: Any = tidy(per).lower().removesuffix("s")
    with progress_bar("Exporting", reading.count(opened)) as progress:
        done = replays.export(
            opened, out, per=unit, rounds=reading.rounds, force=force, progress=progress
        )
    if json:
        print_json({"rows": done.rows, "complete": done.complete})
    else:
        say(f"Wrote {plural(done.rows, 'row')} to {out}")
    require_complete(opened)
