"""Statistics from logs alone."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from twentyone.engine import Cell, Table, UsageError
from twentyone.engine.games.game import AnyGame
from twentyone.engine.runs.lineup import fixed_rules
from twentyone.engine.runs.match import Match
from twentyone.engine.runs.solving import with_exact_values
from twentyone.engine.runs.workers import Progress, open_workers
from twentyone.engine.statistics.cells import Key
from twentyone.engine.statistics.pairing import Paired

from ..log import LogSource, file_of, open_logs
from ..reading.log_file import LogFile, Rounds
from .earlier_stops import earlier_stops


def check_same_rules(logs: Sequence[LogFile]) -> None:
    """Refuses logs whose rules differ in more than the swept setting."""
    first = fixed_rules(logs[0].match.game)
    for log in logs:
        for name, value in fixed_rules(log.match.game).items():
            if value != first.get(name):
                raise UsageError(
                    f"{logs[0].path} and {log.path} have different rules ({name} {first.get(name)}"
                    f" and {value}), so they cannot be mixed; count them separately"
                )


def _match_by_cell(plans: dict[LogFile, list[list[Match]]], rounds: Rounds) -> dict[Key, Match]:
    """Each cell's match, once it is sure that no cell mixes policies or counts a round twice."""
    matches: dict[Key, Match] = {}
    runs: dict[object, list[tuple[range, LogFile]]] = defaultdict(list)
    for log, lineup in plans.items():
        numbers = log.select(rounds) or log.numbers
        for match in (match for variant in lineup for match in variant):
            if matches.setdefault(match.matchup.key, match) != match:
                raise UsageError(
                    f"{log.path} and an earlier log have different policies of the same name,"
                    " so they cannot be mixed; count them separately"
                )
            if numbers and not log.header.live:
                runs[log.header.seed, evolve(match, name=None)].append((numbers, log))
            elif numbers and match.name:  # a copy; two unnamed players may really have played alike
                runs[log.digest, match].append((numbers, log))
    for run in runs.values():
        for (early, one), (late, other) in pairwise(sorted(run, key=lambda part: part[0].start)):
            if late.start < early.stop:
                raise UsageError(
                    f"{one.path} and {other.path} overlap: from the same seed, both give round"
                    f" {late.start:,} to one cell, where it would be counted twice; leave one out"
                )
    return matches


def stats(
    *logs: LogSource,
    rounds: Rounds = None,
    what_if: bool = False,
    game: type[AnyGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """The table of these logs, or of the logs in these folders.

    A corrupt log raises `LogError`. An unfinished one counts its intact rounds, and the table's
    `complete` is then false. `what_if` adds every earlier stop that the recorded draws decide.
    """
    opened = [file_of(log) for log in open_logs(logs, game)]
    check_same_rules(opened)
    plans = {log: earlier_stops(log) if what_if else [[log.match]] for log in opened}
    matches = _match_by_cell(plans, rounds)

    from ..reading.scanning import Scanner
    from .what_if import rejudge

    cells: dict[Key, Cell] = {}
    pairs: list[Paired] = []
    with open_workers(workers) as pool:
        for log, lineup in plans.items():
            if what_if:
                counted, paired = rejudge(log, lineup, rounds, pool, progress)
                pairs += paired
            else:
                counted = [Scanner(log).fold(rounds, pool, progress)]
            for cell in counted:
                if cell.rounds:
                    cells[cell.key] = cells[cell.key] + cell if cell.key in cells else cell
    measured = with_exact_values(list(cells.values()), [matches[key] for key in cells])
    table = Table.of(opened[0].match.game, measured, pairs)
    return evolve(table, complete=all(log.complete for log in opened))
