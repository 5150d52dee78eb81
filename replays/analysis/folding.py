"""Statistics from logs alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from attrs import evolve

from twentyone.engine import BaseGame, Cell, Table, UsageError
from twentyone.engine.inputs import readable_again
from twentyone.engine.limits import switch
from twentyone.engine.play import Match
from twentyone.engine.query import Bets, By, Count, Of, Where
from twentyone.engine.rules import HUMAN, OPTIMAL, Function, current_rules, fixed_rules
from twentyone.engine.run import Seats, backend_of, measured_table
from twentyone.engine.stats import Key, Paired
from twentyone.engine.workers import Progress, open_workers

from ..format.header import ends_on_payoffs, policies_in
from ..log import LogSource, open_logs
from ..reading.log_file import LogFile, Rounds
from ..reading.scanning import Scanner
from ..reading.seed_check import rules_have_changed, rules_may_mislead
from .payoffs import table_without_game
from .what_if import what_if_cells

SOLVED_ANEW = "The optimal seat was solved anew for each rule, and may move unlike in the log."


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


def _as_logged(match: Match) -> Match:
    """The match with just the name of each function, however often that was given again."""
    names = (Function(each.name) if isinstance(each, Function) else each for each in match.policies)
    return evolve(match, policies=tuple(names))


def _match_by_cell(plans: dict[LogFile, Any], rounds: Rounds) -> dict[Key, Match]:
    """Each cell's match, once it is sure that no cell mixes policies or counts a round twice."""
    matches: dict[Key, Match] = {}
    runs: dict[object, list[tuple[range, LogFile]]] = defaultdict(list)
    for log, lineup in plans.items():
        numbers = log.select(rounds) or log.numbers
        for match in (match for variant in lineup for match in variant):
            # People pool whatever indices they meant to follow.
            played = (
                evolve(match, backend=backend_of(match.game)) if HUMAN in match.policies else match
            )
            if _as_logged(matches.setdefault(match.matchup.key, played)) != _as_logged(played):
                raise UsageError(
                    f"{log.path} and an earlier log have different policies of the same name,"
                    " so they cannot be mixed; count them separately"
                )
            # Computers play the same rounds from a seed, whoever is named beside them.
            if numbers and HUMAN not in policies_in(log.header) and log.header.seed is not None:
                who = match.name if log.header.live else None
                runs[log.header.seed, evolve(_as_logged(match), name=who)].append((numbers, log))
    for run in runs.values():
        for (early, one), (late, other) in pairwise(sorted(run, key=lambda part: part[0].start)):
            if late.start < early.stop:
                raise UsageError(
                    f"{one.path} and {other.path} overlap: from the same seed, both give round"
                    f" {late.start:,} to one cell, where it would be counted twice; leave one out"
                )
    return matches


def _check_no_copies(logs: Sequence[LogFile]) -> None:
    """Refuses a person's game beside a copy of it, even one that was made before it went on."""
    played = [log for log in logs if HUMAN in policies_in(log.header) and log.numbers]
    by_digest: dict[str, LogFile] = {}
    seeds = Counter(log.header.seed for log in played)
    for log in sorted(played, key=lambda log: len(log.numbers)):
        for chunk in log.chunks() if seeds[log.header.seed] > 1 else ():
            if copy := by_digest.get(chunk.frame.digest.hex()):
                raise UsageError(
                    f"{log.path} holds the very rounds of {copy.path}, which would be counted"
                    " twice; leave one out, or give each player a name"
                )
        by_digest[log.digest] = log


@current_rules()
def stats(
    *logs: LogSource,
    rounds: Rounds = None,
    what_if: bool = False,
    seats: Seats = None,
    of: Of = None,
    by: By = None,
    where: Where = None,
    count: Count = None,
    bets: Bets = None,
    bet_spread: int | None = None,
    game: type[BaseGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """The table of these logs, or of the logs in these folders.

    A corrupt log raises `LogError`. An unfinished one counts its intact rounds, and the table's
    `complete` is then false. `what_if` adds other stopping rules on the same draws, for which
    `seats` gives any function again. `of` describes a field.
    `by` groups each cell's rounds, and with `where` only the rounds that meet it count.
    In blackjack, `count` says how cards are counted, by default as the log's player did.
    `bets` adds each cell's `betting`, and so does `bet_spread`, for the best ramp up to that stake.
    """
    by, where, count, seats = map(readable_again, (by, where, count, seats))
    opened = [log.file for log in open_logs(logs, game)]
    opened = [log.reopened(seats) for log in opened] if seats else opened
    is_plain = (
        all(part is None for part in (of, by, where, count, bets, bet_spread)) and not what_if
    )
    by_payoffs = is_plain and len(opened) == 1 and ends_on_payoffs(opened[0].header)
    if by_payoffs and opened[0].has_only_payoffs:
        with open_workers(workers) as pool:
            return table_without_game(opened[0], rounds, pool, progress)
    question = opened[0].match.question(by, where, count, bets, bet_spread, of)
    if switch("what_if", what_if) and question:
        raise UsageError(
            "a what-if judges rounds that were never played, so it takes no --of, --by or --where;"
            " use simulate with the rule in question"
        )
    check_same_rules(opened)
    _check_no_copies(opened)
    plans: dict[LogFile, Any] = {
        log: log.match.kernels.earlier_stops() if what_if else [[log.match]] for log in opened
    }
    matches = _match_by_cell(plans, rounds)

    cells: dict[Key, Cell] = {}
    pairs: list[Paired] = []
    with open_workers(workers) as pool:
        differs = rules_may_mislead if by_payoffs else rules_have_changed
        changed = [log for log in opened if differs(log, rounds, pool)]
        if changed and len(opened) > 1:
            raise UsageError(
                f"{changed[0].changed_code_words}, so it cannot be mixed with other logs; count it"
                " separately"
            )
        for log, lineup in plans.items():
            if what_if:
                counted, paired = what_if_cells(log, lineup, rounds, pool, progress)
                pairs += paired
            else:
                own = log.match.question(by, where, count, bets, bet_spread, of)
                counted = [Scanner(log, question=own).fold(rounds, pool, progress)]
            for cell in counted:
                if cell.rounds or cell.left_out:
                    cells[cell.key] = cells[cell.key] + cell if cell.key in cells else cell
    question.check_group_count(max((len(cell.groups) for cell in cells.values()), default=0))
    their_matches = [matches[key] for key in cells] or [opened[0].match]
    table = measured_table(
        their_matches, [*cells.values()], question, pairs, rules_changed=bool(changed)
    )
    if what_if and opened[0].match.backend.pairs_by_seed and OPTIMAL in their_matches[0].policies:
        table = evolve(table, remarks=(*table.remarks, SOLVED_ANEW))
    return evolve(table, complete=all(log.complete for log in opened))
