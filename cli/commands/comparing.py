"""The commands that give a table of stopping rules: `stats`, `sweep`, `solve` and `report`."""

from pathlib import Path
from typing import Annotated, Any

from attrs import asdict

from twentyone import engine, replays
from twentyone.engine import Cell, Table
from twentyone.engine.run import AUTO, DEFAULT_ROUNDS, line_up
from twentyone.replays import Log
from twentyone.replays.analysis.bankrolls import DEFAULT_STRETCH
from twentyone.replays.disk.paths import as_path
from twentyone.replays.log import open_logs, require_complete
from twentyone.replays.writing.sweep_logs import size_words, started_logs

from .. import flags
from ..flags import Reading, switch, text
from ..parsing import number, optional_number, tidy
from ..settings import GameFlags
from ..terminal import note, progress_bar, say
from ..views.report import check_report, write_report
from ..views.reproduce import command, log_command, table_commands
from ..views.settings import show_result

WhatIf = Annotated[bool, switch("--what-if", "Try other stopping rules on the same draws.")]
Functions = Annotated[
    list[str] | None,
    text("--seat", "POLICY", "The next seat's policy again, if one in the log is a function."),
]
Report = Annotated[Path | None, text("--report", "FILE.html", "Also write a page of charts.")]
Brief = Annotated[bool, switch("--brief", "Print the answer alone.")]
SHOWN_LOGS = 12


def count_logs(logs: list[Log], reading: Reading, **options: Any) -> Table[Cell]:
    """`stats` of these logs, with a progress bar."""
    with progress_bar("Reading", sum(map(reading.count, logs))) as progress:
        return replays.stats(*logs, rounds=reading.rounds, progress=progress, **options)


def report(
    logs: flags.LogPaths,
    reading: Reading,
    asking: flags.Asking,
    counting: flags.Counting,
    out: Annotated[Path, text("--out", "FILE.html", "The page to write.")],
    what_if: WhatIf = False,
    seat: Functions = None,
    force: flags.Force = False,
    workers: flags.WorkerCount = None,
) -> None:
    """Write one self-contained page of tables and charts.

    Example: twentyone report run.t21 --what-if --out run.html
    """
    opened = open_logs(logs, reading.kind)
    check_report(as_path(out), force=force, inputs=[log.path for log in opened])
    question, threads = asking.parsed() | counting.parsed(), optional_number("--workers", workers)
    seats = flags.seat_policies(seat)
    table = count_logs(opened, reading, **question, what_if=what_if, seats=seats, workers=threads)
    commands = [log_command(log, reading.game) for log in opened[:SHOWN_LOGS]]
    if more := len(opened[SHOWN_LOGS:]):
        commands.append(f"# and {more:,} more logs: `twentyone info` has each seed")
    typed = asdict(reading) | {"what_if": what_if, "seat": seat} | asdict(asking) | asdict(counting)
    commands.append(command("report", *logs, **typed, out=out))
    money, by_count, chart = None, None, None
    is_as_recorded = not (
        asking.where or asking.of or (what_if and opened[0].match.backend.pairs_by_seed)
    )
    if len(opened) == 1 and is_as_recorded and table.scoring.payoffs_are == "stakes":
        stretch = max(1, min(DEFAULT_STRETCH, reading.count(opened[0])))
        money = replays.bankroll(
            opened[0], stretch=stretch, rounds=reading.rounds, workers=threads, **counting.parsed()
        )
    if len(table.cells) == 1:
        match = opened[0].match
        if by := match.backend.count_field(counting.count):
            question |= {"of": None, "by": by, "bets": None, "bet_spread": None}
            by_count = count_logs(opened, reading, **question, workers=threads)
        chart = match.view.chart()
    write_report(
        table, out, commands=commands, bankroll=money, chart=chart, by_count=by_count, force=force
    )
    say(f"Wrote {out}")
    require_complete(*opened)


def _cell_count(games: list[Any], seats: dict[str, Any], *, solving: bool = False) -> int:
    return sum(map(len, line_up(games, **seats, solving=solving)))


def sweep(
    settings: GameFlags,
    policies: flags.PolicyLists,
    asking: flags.Asking,
    writing: flags.Writing,
    form: flags.TableFormat,
    rounds: Annotated[
        str, text("--rounds", "N", "Rounds for each cell, or auto.")
    ] = f"{DEFAULT_ROUNDS:,}",
    indices: flags.IndexSets = None,
    count: flags.CardCount = None,
    seed: flags.Seed = None,
    out: Annotated[Path | None, text("--out", "DIR", "Record one log for each cell here.")] = None,
    report: Report = None,
    brief: Brief = False,
    full: flags.Full = False,
    workers: flags.WorkerCount = None,
    scheduler: flags.Scheduler = None,
) -> None:
    """Compare every stopping rule on the same draws.

    Example: twentyone sweep dice --dice 2 --dealer 15-21 --report sweep.html
    """
    begun = started_logs(as_path(out)) if out and writing.resume else []
    games = settings.every(begun[0] if begun else None)
    seats, is_auto = policies.parsed(), tidy(rounds).lower() == AUTO
    each: Any = AUTO if is_auto else number("--rounds", rounds)
    options = writing.options(out)
    if report:
        check_report(as_path(report), force=writing.force)
    run: dict[str, Any] = {
        "seed": optional_number("--seed", seed),
        "workers": optional_number("--workers", workers),
        "scheduler": scheduler,
        "indices": indices,
        "count": count,
        **asking.parsed(),
    }

    def announce(size: int) -> None:
        note(f"The logs will take about {size_words(size)} of disk in {out}.")

    total = None if is_auto else each * _cell_count(games, seats)
    with progress_bar("Sweeping", total) as run["progress"]:
        if out is None:
            table = engine.sweep(games, each, **seats, **run)
        else:
            table = replays.record_sweep(
                out, games, each, **seats, **run, **options, on_estimate=announce
            )
    if form.csv and seed is None:
        note(f"Seed: {table.seed}")
    if report:
        more = asdict(asking) | {"indices": indices, "count": count}
        commands = table_commands("sweep", settings.game, table, policies, **more)
        write_report(table, report, commands=commands, force=writing.force)
    show_result(table, form, brief=brief, full=full)


def solve(
    settings: GameFlags,
    policies: flags.PolicyLists,
    asking: flags.Asking,
    form: flags.TableFormat,
    report: Report = None,
    force: flags.Force = False,
    brief: Brief = False,
    full: flags.Full = False,
) -> None:
    """Give the same table as sweep, exactly.

    Example: twentyone solve solitaire --lower-bound 17-21
    """
    games, seats = settings.every(), policies.parsed()
    if report:
        check_report(as_path(report), force=force)
    with progress_bar("Solving", _cell_count(games, seats, solving=True)) as progress:
        table = engine.solve(games, **seats, **asking.parsed(), progress=progress)
    if report:
        commands = table_commands("solve", settings.game, table, policies, **asdict(asking))
        write_report(table, report, commands=commands, force=force)
    show_result(table, form, brief=brief, full=full)
