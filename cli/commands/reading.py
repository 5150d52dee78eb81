"""The commands that show what is in a log: `info`, `stats`, `replay`, `review` and others."""

import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from twentyone import replays
from twentyone.engine import UsageError
from twentyone.engine.limits import MAX_ROUND, whole
from twentyone.engine.query import OUTCOME_WORDS
from twentyone.engine.rules import fixed_rules
from twentyone.engine.text import plural
from twentyone.engine.workers import open_workers
from twentyone.replays import Log
from twentyone.replays.analysis.bankrolls import DEFAULT_START, DEFAULT_STRETCH
from twentyone.replays.log import open_logs, require_complete
from twentyone.replays.reading.seed_check import rules_have_changed

from .. import flags, parsing
from ..flags import Reading, Typed, switch, text
from ..parsing import number, optional_number, tidy
from ..terminal import note, paragraph, progress_bar, say
from ..views.bankrolls import show_bankroll
from ..views.data import bankroll_data, info_data, print_csv, print_json, ranking_data, review_data
from ..views.facts import show_info
from ..views.rankings import show_ranking
from ..views.reviews import show_review
from ..views.screens import show_tables
from ..views.stepper import step_through
from ..views.story import show_round
from .comparing import Functions, WhatIf, count_logs

SHOWN_ROUNDS = 1  # on a terminal, of a log from which no rounds are picked
Start = Annotated[str, text("--start", "N", "The stakes that a player starts with.")]
Stretch = Annotated[str, text("--stretch", "N", "The rounds that a player stays for.")]


def info(log: flags.LogPath, json: flags.Json = False, game: flags.GameFile = None) -> None:
    """Say what a log holds, at once.

    Example: twentyone info run.t21
    """
    opened = Reading(game=game).open(log)
    found = replays.info(opened)
    if json:
        print_json(info_data(found))
    else:
        show_info(found)
    require_complete(opened)


def _by_game(logs: list[Log], rounds: range | None) -> list[list[Log]]:
    """The logs in groups that can each stand in one table.

    A log that today's code would not have played stands alone, since its rules are unknown.
    """
    groups: dict[object, list[Log]] = defaultdict(list)
    with open_workers() as pool:
        for log in logs:
            is_alone = len(logs) == 1 or log.file.has_only_payoffs
            is_alone = is_alone or rules_have_changed(log.file, rounds, pool)
            groups[log.path if is_alone else tuple(fixed_rules(log.game).items())].append(log)
    return [*groups.values()]


def stats(
    logs: flags.LogPaths,
    reading: Reading,
    asking: flags.Asking,
    counting: flags.Counting,
    form: flags.TableFormat,
    what_if: WhatIf = False,
    seat: Functions = None,
    full: flags.Full = False,
    workers: flags.WorkerCount = None,
) -> None:
    """Say how often the player wins in a log, or in some of its rounds.

    Example: twentyone stats run.t21 --by player_first --where "dealer_draws>=4"
    """
    opened = open_logs(logs, reading.kind)
    options: dict[str, Any] = asking.parsed() | counting.parsed()
    options["seats"] = flags.seat_policies(seat)
    options |= {"what_if": what_if, "workers": optional_number("--workers", workers)}
    tables = [count_logs(alike, reading, **options) for alike in _by_game(opened, reading.rounds)]
    show_tables(tables, form, full=full)
    require_complete(*opened)


def replay(
    log: flags.LogPath,
    reading: Reading,
    step: Annotated[bool, switch("--step", "Move through the events by key.")] = False,
    outcome: Annotated[Typed, text("--outcome", "WHICH", "Only win, tie or loss.")] = None,
    min_draws: Annotated[str, text("--min-draws", "N", "Only rounds of N draws or more.")] = "0",
    where: flags.Conditions = None,
    count: flags.CardCount = None,
    limit: Annotated[Typed, text("--limit", "N", "Stop after N rounds.")] = None,
    full: flags.Full = False,
    json: flags.Json = False,
) -> None:
    """Show recorded rounds, event by event.

    Example: twentyone replay run.t21 --where "player_draws>=10" --limit 3
    """
    opened, wanted = reading.open(log), reading.rounds
    draws = whole("--min-draws", number("--min-draws", min_draws), 0, MAX_ROUND)
    most = None if limit is None else whole("--limit", number("--limit", limit), 1, MAX_ROUND)
    word = None if outcome is None else tidy(outcome).lower()
    word = OUTCOME_WORDS.get(word or "", word)
    found = opened.rounds(wanted, outcome=word, min_draws=draws, where=where, count=count)
    single = wanted is not None and len(wanted) <= 1
    if step and json:
        raise UsageError("--step is for a screen, and has no JSON form; leave one of them out")
    is_glance = sys.stdout.isatty() and not (wanted or most or full or json)
    shown = 0
    for shown, played in enumerate(islice(found, most), 1):
        if is_glance and shown > SHOWN_ROUNDS:
            paragraph("There are more: --limit 5 shows five, --full all, and --step one at a time.")
            break
        if step:
            step_through(opened, wanted if wanted and not single else opened.numbers, played.number)
            break
        show_round(opened.match, played, json=json, pictures=single)
    if not shown:
        note("No round fits, so there is nothing to show.")
    require_complete(opened)


def review(
    logs: flags.LogPaths,
    reading: Reading,
    form: flags.TableFormat,
    indices: flags.IndexSets = None,
    count: flags.CardCount = None,
    full: flags.Full = False,
) -> None:
    """Grade a game: its mistakes, and what they cost.

    Example: twentyone review ada.t21 ben.t21
    """
    opened = open_logs(logs, reading.kind)
    with progress_bar("Reviewing", sum(map(reading.count, opened))) as progress:
        ranking = replays.rank(
            *opened, rounds=reading.rounds, indices=indices, count=count, progress=progress
        )
    people = sorted(ranking.groups[0], key=lambda each: each.seat)  # if there is just one log
    if form.csv:
        print_csv(ranking.rows())
    elif form.json and len(opened) > 1:
        print_json(ranking_data(ranking))
    elif form.json:
        first, *others = map(review_data, people)
        print_json(first | {"other_people": others} if others else first)
    elif len(opened) > 1:
        show_ranking(ranking, {log.path: log.match for log in opened}, full=full)
    else:
        for each in people:
            if each is not people[0]:
                say()
            show_review(each, opened[0].match, reading.game, full=full)
    require_complete(*opened)


def bankroll(
    log: flags.LogPath,
    reading: Reading,
    counting: flags.Counting,
    start: Start = str(DEFAULT_START),
    stretch: Stretch = str(DEFAULT_STRETCH),
    risk: Annotated[
        Typed, text("--risk", "CHANCE", "Give the bankroll that keeps ruin to this, such as 5%.")
    ] = None,
    workers: flags.WorkerCount = None,
    json: flags.Json = False,
) -> None:
    """Give the risk of losing everything, and the longest streaks.

    Example: twentyone bankroll run.t21 --start 20 --stretch 500
    """
    opened, sizes = reading.open(log), (number("--start", start), number("--stretch", stretch))
    options: dict[str, Any] = counting.parsed() | {"workers": optional_number("--workers", workers)}
    options["risk"] = None if risk is None else parsing.risk(risk)
    with progress_bar("Reading", reading.count(opened)) as options["progress"]:
        found = replays.bankroll(opened, *sizes, rounds=reading.rounds, **options)
    if json:
        print_json(bankroll_data(found))
    else:
        show_bankroll(found, opened.game)
    require_complete(opened)


def export(
    log: flags.LogPath,
    reading: Reading,
    out: Annotated[Path, text("--out", "FILE", "A .jsonl, .csv or .parquet file.")],
    per: Annotated[str, text("--per", "WHAT", "One row an event, or a round.")] = "event",
    where: flags.Conditions = None,
    count: flags.CardCount = None,
    force: flags.Force = False,
    json: flags.Json = False,
) -> None:
    """Write a log as JSON Lines, CSV or Parquet.

    Example: twentyone export run.t21 --per round --out rounds.parquet
    """
    opened = reading.open(log)
    options: dict[str, Any] = {"per": tidy(per).lower().removesuffix("s"), "force": force}
    options |= {"rounds": reading.rounds, "where": where, "count": count}
    with progress_bar("Exporting", reading.count(opened)) as options["progress"]:
        done = replays.export(opened, out, **options)
    if json:
        print_json({"rows": done.rows, "complete": done.complete})
    else:
        say(f"Wrote {plural(done.rows, 'row')} to {out}")
    require_complete(opened)
