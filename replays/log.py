"""A log opened for reading: its rounds, by number or in order."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from pathlib import Path
from typing import TypeVar

from twentyone.engine import Round, UsageError
from twentyone.engine.basics.limits import MAX_ROUND_EVENTS
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.registry import BUILT_IN
from twentyone.engine.plain.recorded import IllegalRoundError
from twentyone.engine.runs.match import Match
from twentyone.events import Event, Outcome, Settled
from twentyone.events.codebook import WIDEST_CODE, UnknownCodeError, split_rounds

from .errors import LogError, Status, unfinished
from .files import PathLike, as_path
from .format.header import Header, match_of
from .format.reader import Chunk, Reader

Value = TypeVar("Value")
Rounds = range | None
"""Round numbers, or `None` for all."""


class MissingRoundError(UsageError, IndexError):
    """A round that the log does not hold."""


class Log:
    """The rounds of one file. `log[n]` is round number n, and `log[-1]` is the last.

    Members that start with an underscore serve the rest of this package, and are not public.
    """

    def __init__(self, path: PathLike, game: type[AnyGame] | None = None) -> None:
        self.path: Path = as_path(path)
        self._game = game
        self._reader = Reader(self.path)

    @property
    def header(self) -> Header:
        return self._reader.header

    @cached_property
    def _match(self) -> Match:
        return match_of(self.path, self.header, self._game)

    @property
    def game(self) -> AnyGame:
        """The rules that the rounds were played by."""
        return self._match.game

    @property
    def numbers(self) -> range:
        """The numbers of the rounds that it holds."""
        return range(self.header.first_round, self._reader.extent.end.round)

    @property
    def complete(self) -> bool:
        """Whether it has its end record. Only an audit shows that all before that is sound."""
        return self._reader.extent.entries is not None

    @property
    def digest(self) -> str:
        """The last digest in its hash chain."""
        return self._reader.extent.end.digest.hex()

    def __repr__(self) -> str:
        return f"Log({str(self.path)!r}, game={self.header.game!r}, seed={self.header.seed})"

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, number: int) -> Round:
        number = operator.index(number)
        number += self.numbers.stop * (number < 0)
        return next(self.rounds(range(number, number + 1)))

    def __reversed__(self) -> Iterator[Round]:
        return map(self.__getitem__, reversed(self.numbers))

    def __iter__(self) -> Iterator[Round]:
        return self.rounds()

    def rounds(
        self, rounds: Rounds = None, *, outcome: Outcome | str | None = None, min_draws: int = 0
    ) -> Iterator[Round]:
        """The rounds that have this outcome and at least so many draws, each checked by the rules.

        On an unfinished log, a `LogError` follows the last intact round.
        """
        if outcome is not None and outcome not in list(Outcome):
            raise UsageError(f"an outcome is win, tie or loss, not {outcome!r}")
        referee = self._match.referee
        ending = referee.codebook.packed[Settled(Outcome(outcome))] if outcome else b""
        for chunk in self._chunks(rounds):
            content = chunk.read()
            chunk.check_count(content, len(chunk.wanted))
            for number, data in zip(chunk.wanted, split_rounds(content), strict=True):
                if not data.endswith(ending) or len(data) <= min_draws:
                    continue  # most of a search ends here, on bytes alone
                found = self._round_from_bytes(number, data)
                if sum(event in referee.draw_of for event in found.events) >= min_draws:
                    yield found
        require_complete(self)

    def fold(self, reducer: Callable[[Value, Event], Value], initial: Value) -> Value:
        """`reducer(value, event)` over every event, in order."""
        return reduce(reducer, (event for each in self for event in each.events), initial)

    def _select(self, rounds: Rounds) -> range | None:
        """The rounds as a range, which the log is sure to claim."""
        if rounds is None:
            return None
        if not isinstance(rounds, range) or not rounds or rounds.step != 1:
            raise UsageError(f"{rounds!r} is no run of round numbers, such as range(1, 101)")
        held = self.numbers
        if rounds.start >= held.start and rounds.stop <= held.stop:
            return rounds
        if rounds.start >= held.start:
            require_complete(self)  # the rounds may be among those that it lost
        lacking = rounds[-1] if rounds.start in held else rounds.start
        holds = f"rounds {held.start:,} to {held[-1]:,}" if held else "no rounds"
        raise MissingRoundError(f"{self.path} has no round {lacking:,}; it holds {holds}")

    def _chunks(self, rounds: Rounds = None) -> Iterator[Chunk]:
        return self._reader.chunks(self._select(rounds))

    def _decode(self, data: bytes) -> tuple[Event, ...]:
        """A round's events. One too long to be legal is cut short, so that it costs no memory."""
        return self._match.referee.codebook.decode(data[: WIDEST_CODE * MAX_ROUND_EVENTS])

    def _round_from_bytes(self, number: int, data: bytes) -> Round:
        match = self._match
        try:
            return match.recorded(self._decode(data)).checked(number)
        except (IllegalRoundError, UnknownCodeError) as error:
            message = f"round {number:,} of {self.path} is illegal: {error}"
            if match.game.name not in BUILT_IN:
                message += f" (or the code of {match.game.name} has changed since it was recorded)"
            raise LogError(Status.ILLEGAL, message, number) from None


LogSource = Log | PathLike


def open_log(log: LogSource, game: type[AnyGame] | None = None) -> Log:
    """The log at this path. A game that is not installed has to be given."""
    return log if isinstance(log, Log) else Log(log, game)


def open_logs(logs: Iterable[LogSource], game: type[AnyGame] | None) -> list[Log]:
    """Each log, and each `.t21` file in each folder. No file may come twice."""
    opened: dict[tuple[int, int], Log] = {}
    for source in logs:
        if not isinstance(source, Log | str | os.PathLike):
            raise UsageError(f"expected a log or its path, not {source!r}; spread a list with *")
        folder = None if isinstance(source, Log) else as_path(source)
        members = sorted(folder.glob("*.t21")) if folder and folder.is_dir() else [source]
        for log in (open_log(member, game) for member in members):
            status = log.path.stat()
            if (status.st_dev, status.st_ino) in opened:
                raise UsageError(f"{log.path} is given twice, so its rounds would be counted twice")
            opened[status.st_dev, status.st_ino] = log
    if not opened:
        raise UsageError("there are no logs to read; give .t21 files, or a folder of them")
    return list(opened.values())


def require_complete(*logs: Log) -> None:
    """Raises `LogError` if one of the logs is unfinished."""
    for log in logs:
        if not log.complete:
            raise unfinished(log.path)
