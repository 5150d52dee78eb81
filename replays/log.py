"""A log opened for reading: its rounds, by number or in order."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import TypeVar, overload

from attrs import evolve

from twentyone.engine import BaseGame, Cell, Round, Table, UsageError
from twentyone.engine.errors import require
from twentyone.engine.limits import MAX_ROUND
from twentyone.engine.play import Match
from twentyone.engine.query import (
    ALL_DRAWS,
    Condition,
    Count,
    Question,
    Where,
    outcome_field,
    reducer_field,
)
from twentyone.engine.run import Seats, measured_table
from twentyone.engine.workers import Progress, open_workers
from twentyone.events import Event, Outcome

from .disk.paths import PathLike, as_path, identity, logs_in
from .format.header import Header
from .reading.log_file import LogFile, Rounds
from .reading.rows import Per, Rows
from .reading.scanning import Scanner
from .reading.seed_check import rules_have_changed

Value = TypeVar("Value")


def _sliced(numbers: range, wanted: slice) -> range:
    """The round numbers within a slice's ends. A negative end counts back from the last round."""

    def place(end: int | None) -> int | None:
        if end is None or operator.index(end) < 0:
            return end
        before_the_first = -len(numbers) - 1
        return end - numbers.start if end >= numbers.start else before_the_first

    return numbers[place(wanted.start) : place(wanted.stop) : wanted.step]


class Log:
    """The rounds of one file. `log[n]` is round number n, and `log[-1]` is the last.

    A slice goes by those numbers too: `log[1:3]` is a list of rounds 1 and 2. On an unfinished
    log, a slice that depends on where the log ends raises `LogError`.

    It follows its file: once that has grown, the next call sees the new rounds.
    """

    def __init__(self, path: PathLike, game: type[BaseGame] | None = None) -> None:
        self.path: Path = as_path(path)
        self._opened = LogFile(self.path, game)

    @property
    def file(self) -> LogFile:
        """The log as it is on the disk now. It is opened again if the file has changed."""
        if self._opened.reader.is_outdated:
            self._opened = self._opened.reopened()
        return self._opened

    @property
    def match(self) -> Match:
        """The game and the policies that the rounds were played by."""
        return self.file.match

    @property
    def header(self) -> Header:
        return self.file.header

    @property
    def game(self) -> BaseGame:
        """The rules that the rounds were played by."""
        return self.file.match.game

    @property
    def numbers(self) -> range:
        """The numbers of the rounds that it holds."""
        return self.file.numbers

    @property
    def complete(self) -> bool:
        """Whether it has its end record. Only an audit shows that all before that is sound."""
        return self.file.complete

    @property
    def digest(self) -> str:
        """The last digest in its hash chain."""
        return self.file.digest

    def __repr__(self) -> str:
        return f"Log({str(self.path)!r}, game={self.header.game!r})"

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, number: int) -> Round: ...
    @overload
    def __getitem__(self, number: slice) -> list[Round]: ...
    def __getitem__(self, number: int | slice) -> Round | list[Round]:
        if isinstance(number, slice):
            wanted = _sliced(self.numbers, number)
            if wanted != _sliced(range(self.numbers.start, MAX_ROUND + 1), number):
                self.file.require_complete()  # Lost rounds would change what the slice holds.
            if wanted and wanted.step == 1:
                return list(islice(self.rounds(wanted), len(wanted)))
            return [self[each] for each in wanted]
        number = operator.index(number)
        if number < 0:
            number += self.numbers.stop
        return next(self.rounds(range(number, number + 1)))

    def __reversed__(self) -> Iterator[Round]:
        self.file.require_complete()
        return map(self.__getitem__, reversed(self.numbers))

    def __iter__(self) -> Iterator[Round]:
        return self.rounds()

    def rounds(
        self,
        rounds: Rounds = None,
        *,
        outcome: Outcome | str | None = None,
        min_draws: int = 0,
        where: Where = None,
        count: Count = None,
    ) -> Iterator[Round]:
        """The rounds that have this outcome, at least so many draws, and meet these conditions.

        Each is checked by the rules. An unfinished log raises `LogError` after its last one.
        """
        if outcome is not None and outcome not in list(Outcome):
            raise UsageError(f"an outcome is win, tie or loss, not {outcome!r}")
        file = self.file
        conditions = [*file.match.question(None, where, count).where]
        if outcome:
            conditions.append(Condition(outcome_field(file.match.scoring), "=", outcome))
        if min_draws:
            conditions.append(Condition(ALL_DRAWS, ">=", min_draws))
        yield from Scanner(file, question=Question(where=tuple(conditions))).rounds(rounds)

    def fold(
        self,
        reducer: Callable[[Value, Event], Value],
        initial: Value,
        *,
        rounds: Rounds = None,
        progress: Progress | None = None,
    ) -> Value:
        """The value that is left after `reducer(value, event)` has seen every event in order."""
        for events, done in Scanner(self.file).events(rounds):
            initial = reduce(reducer, events, initial)
            if progress:
                progress(done)
        return initial

    def tally(
        self,
        reducer: Callable[[Value, Event], Value],
        initial: Value,
        *,
        rounds: Rounds = None,
        where: Where = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Table[Cell]:
        """Folds each round from `initial`, and groups the rounds by the final value.

        The reducer must be pure and its values hashable: it is called only for each new pair of a
        value and an event, and a kernel does the rest.
        """
        file = self.file
        question = file.match.question(reducer_field(reducer, initial), where)
        with open_workers(workers) as pool:
            changed = rules_have_changed(file, rounds, pool)
            cell = Scanner(file, question=question).fold(rounds, pool, progress)
        table = measured_table([file.match], [cell], question, rules_changed=changed)
        return evolve(table, complete=file.complete)

    def to_arrow(
        self, per: Per = "round", *, rounds: Rounds = None, where: Where = None, count: Count = None
    ) -> Rows:
        """The rows of `export`, for DuckDB, Polars and pandas to read with no file between.

        An unfinished log raises `LogError`, unless `rounds` asks only for rounds that it holds.
        """
        require("parquet", "Arrow")
        if rounds is None:  # Within a query, the engine would turn this error into one of its own.
            self.file.require_complete()
        return Rows(self.file, per, rounds, where, count)


LogSource = Log | PathLike


def open_log(log: LogSource, game: type[BaseGame] | None = None) -> Log:
    """The log at this path. A game that is not installed has to be given."""
    return log if isinstance(log, Log) else Log(log, game)


def with_seats(log: Log, seats: Seats) -> Log:
    """The same log, with the functions that its seats played by."""
    (given := copy(log))._opened = log.file.reopened(seats)
    return given


def logs_among(sources: Iterable[LogSource]) -> list[LogSource]:
    """Each log, and each `.t21` file in each folder."""
    found: list[LogSource] = []
    for source in sources:
        if not isinstance(source, Log | str | os.PathLike):
            raise UsageError(f"expected a log or its path, not {source!r}; spread a list with *")
        folder = None if isinstance(source, Log) else as_path(source)
        found += logs_in(folder) if folder and os.path.isdir(folder) else [source]  # noqa: PTH112 - never raises
    if not found:
        raise UsageError("there are no logs to read; give .t21 files, or a folder of them")
    return found


def open_logs(sources: Iterable[LogSource], game: type[BaseGame] | None) -> list[Log]:
    """The logs among these files and folders. No file may come twice."""
    opened: dict[object, Log] = {}
    for log in (open_log(source, game) for source in logs_among(sources)):
        if (file := identity(log.path)) in opened:
            raise UsageError(f"{log.path} is given twice, so its rounds would be counted twice")
        opened[file] = log
    return list(opened.values())


def require_complete(*logs: Log) -> None:
    """Raises `LogError` if one of the logs is unfinished."""
    for log in logs:
        log.file.require_complete()
