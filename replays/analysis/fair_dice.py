"""Are these dice fair? For a log, or for a file of rolls."""

from collections import Counter
from pathlib import Path

from twentyone.engine import UsageError
from twentyone.engine.basics.limits import MAX_SIDES, whole
from twentyone.engine.games.game import BaseGame
from twentyone.engine.games.sources import faces_of
from twentyone.engine.plain.real_dice import die_of
from twentyone.engine.runs.workers import open_workers
from twentyone.engine.statistics.fairness import Fairness
from twentyone.events import Rolled

from ..disk.paths import as_path
from ..format.reader import starts_like_a_log
from ..log import Log, LogSource, file_of
from ..reading.log_file import LogFile
from .roll_files import read_rolls


def _of_log(log: LogFile, sides: int | None) -> Fairness:
    from ..reading.scanning import Scanner

    die = die_of(log.match.game)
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


def _of_file(path: Path, sides: int | None) -> Fairness:
    counts, read_as = read_rolls(path, sides)
    return Fairness(counts=counts, chances=dict.fromkeys(counts, 1 / len(counts)), read_as=read_as)


def fairness(
    source: LogSource, sides: int | None = None, *, game: type[BaseGame] | None = None
) -> Fairness:
    """Pearson's test on the dice in a log, a file of rolls, or a table of faces and counts."""
    sides = None if sides is None else whole("the number of sides", sides, 2, MAX_SIDES)
    if isinstance(source, Log) or starts_like_a_log(as_path(source)):
        return _of_log(file_of(source, game), sides)
    return _of_file(as_path(source), sides)
