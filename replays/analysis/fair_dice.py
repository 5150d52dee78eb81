"""Tests whether the dice in a log, or in a file of rolls, are fair."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.inputs import folded, read_text
from twentyone.engine.limits import MAX_SIDES, whole
from twentyone.engine.rules import faces_of
from twentyone.engine.stats import Fairness, SeveralDice
from twentyone.engine.workers import open_workers
from twentyone.events import Rolled

from ..disk.paths import as_path
from ..format.reader import starts_like_a_log
from ..log import Log, LogSource, open_log
from ..reading.log_file import LogFile
from ..reading.scanning import Scanner
from ..reading.seed_check import require_same_rules
from .roll_files import rolls_in


def _of_log(log: LogFile, sides: int | None) -> Fairness:
    die = log.match.backend.die()
    require_same_rules(log, None)
    if sides not in (None, die.sides):
        raise UsageError(f"{log.path} was played with a die of {die.sides} sides, not {sides}")
    scanner, listed = Scanner(log), Counter(sorted(faces_of(die)))
    with open_workers() as pool:
        by_event = scanner.count(None, pool, None)
    if by_event is None or len(listed) < 2:
        raise UsageError(f"{log.path} holds no rolls that could differ")
    counts = dict.fromkeys(listed, 0)
    for event_id, (event, *_) in scanner.scan.parsed_events.items():
        for face in event.faces if isinstance(event, Rolled) else ():
            counts[face] += int(by_event[event_id])
    if not any(counts.values()):
        raise UsageError(f"{log.path} holds no rolls")
    return Fairness(
        counts=counts,
        chances={face: times / die.sides for face, times in listed.items()},
        read_as=f"a log of {'real dice' if log.header.seed is None else 'rolls from a seed'}",
        complete=log.complete,
    )


def _of_die(counts: dict[int, int], read_as: str) -> Fairness:
    return Fairness(counts=counts, chances=dict.fromkeys(counts, 1 / len(counts)), read_as=read_as)


def _as_in_a_heading(name: str) -> str:
    return folded(str(name)).strip()


def _of_file(path: Path, sides: int | None, columns: Sequence[str], by: str | None) -> Fairness:
    text, asked = read_text(path), [_as_in_a_heading(name) for name in columns]
    try:
        counts, read_as = rolls_in(text, sides, asked, None if by is None else _as_in_a_heading(by))
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path} cannot be read as rolls: {error}") from None
    if not counts or not all(any(each.values()) for each in counts.values()):
        raise UsageError(f"{path} holds no rolls of a die: every count is 0")
    dice = {name: _of_die(each, read_as) for name, each in counts.items()}
    if by is None and len(dice) == 1:
        return dice.popitem()[1]
    return SeveralDice.of(dice, read_as)


def fairness(
    source: LogSource,
    sides: int | None = None,
    *,
    game: type[BaseGame] | None = None,
    column: str | Sequence[str] | None = None,
    by: str | None = None,
) -> Fairness:
    """Pearson's test on the dice in a log, a file of rolls, or a table of faces and counts.

    In a file with a heading, `column` names the columns to read, and `by` the one that says which
    die was rolled. The test of each die is then in `groups`.
    """
    sides = None if sides is None else whole("the number of sides", sides, 2, MAX_SIDES)
    columns = [column] if isinstance(column, str) else column or ()
    if not isinstance(source, Log) and not starts_like_a_log(as_path(source)):
        return _of_file(as_path(source), sides, columns, by)
    if columns or by is not None:
        raise UsageError("--column and --by name columns in a file of rolls, and a log has none")
    return _of_log(open_log(source, game).file, sides)
