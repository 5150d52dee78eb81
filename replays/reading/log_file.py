"""A log as the rest of this package reads it. `Log` is its public face."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from twentyone.engine import Round, UsageError
from twentyone.engine.basics.limits import MAX_ROUND_EVENTS
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.registry import BUILT_IN
from twentyone.engine.plain.recorded import IllegalRoundError
from twentyone.engine.runs.match import Match
from twentyone.events import Event
from twentyone.events.codebook import WIDEST_CODE, UnknownCodeError, split_rounds

from ..errors import LogError, Status, unfinished
from ..format.header import match_of
from ..format.reader import Chunk, Reader

Rounds = range | None
"""Round numbers, or `None` for all."""


class MissingRoundError(UsageError, IndexError):
    """A round that the log does not hold."""


class LogFile:
    """A log's records, together with the match that gives them their meaning."""

    def __init__(self, path: Path, game: type[AnyGame] | None) -> None:
        self.path, self.given_game = path, game
        self.reader = Reader(path)
        self.header = self.reader.header

    @cached_property
    def match(self) -> Match:
        return match_of(self.path, self.header, self.given_game)

    @property
    def numbers(self) -> range:
        return range(self.header.first_round, self.reader.extent.end.round)

    @property
    def complete(self) -> bool:
        return self.reader.extent.entries is not None

    @property
    def digest(self) -> str:
        return self.reader.extent.end.digest.hex()

    def require_complete(self) -> None:
        if not self.complete:
            raise unfinished(self.path)

    def select(self, rounds: Rounds) -> range | None:
        """The rounds as a range, which the log is sure to claim."""
        if rounds is None:
            return None
        if not isinstance(rounds, range) or not rounds or rounds.step != 1:
            raise UsageError(f"{rounds!r} is no run of round numbers, such as range(1, 101)")
        held = self.numbers
        if rounds.start >= held.start and rounds.stop <= held.stop:
            return rounds
        if rounds.start >= held.start:
            self.require_complete()  # the rounds may be among those that it lost
        lacking = rounds[-1] if rounds.start in held else rounds.start
        which = f"round {lacking:,}" if abs(lacking) < 10**60 else "round of such a long number"
        holds = f"rounds {held.start:,} to {held[-1]:,}" if held else "no rounds"
        raise MissingRoundError(f"{self.path} has no {which}; it holds {holds}")

    def chunks(self, rounds: Rounds = None) -> Iterator[Chunk]:
        return self.reader.chunks(self.select(rounds))

    def decode(self, data: bytes) -> tuple[Event, ...]:
        """A round's events. One too long to be legal is cut short, so that it costs no memory."""
        return self.match.referee.codebook.decode(data[: WIDEST_CODE * MAX_ROUND_EVENTS])

    def round_from_bytes(self, number: int, data: bytes) -> Round:
        match = self.match
        try:
            return match.recorded(self.decode(data)).checked(number)
        except (IllegalRoundError, UnknownCodeError) as error:
            message = f"round {number:,} of {self.path} is illegal: {error}"
            if match.game.name not in BUILT_IN:
                message += f" (or the code of {match.game.name} has changed since it was recorded)"
            raise LogError(Status.ILLEGAL, message, number) from None

    def plain_rounds(self, chunk: Chunk) -> Iterator[Round]:
        """The chunk's wanted rounds, each checked by the reducers."""
        chunk.check_count(content := chunk.read(), len(chunk.wanted))
        return map(self.round_from_bytes, chunk.wanted, split_rounds(content))
