"""A log as the rest of this package reads it. `Log` is its public face."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from twentyone.engine import BaseGame, Round, UsageError
from twentyone.engine.errors import MisfitTableError
from twentyone.engine.limits import MAX_ROUND_EVENTS
from twentyone.engine.play import CarryOver, EncodedRounds, IllegalRoundError, Match, RecordedRound
from twentyone.engine.rules import (
    Function,
    Payoffs,
    as_named_in_log,
    is_built_in,
    label,
    seat_words,
)
from twentyone.engine.run import Seats, by_seat, match_for
from twentyone.engine.workers import Progress, Workers
from twentyone.events import Event
from twentyone.events.codebook import UnknownCodeError, skip_rounds, split_rounds

from ..errors import LogError, Status, corrupt, or_changed_code, unfinished
from ..format.header import ends_on_payoffs
from ..format.header_match import MissingGameError, has_other_fingerprint, match_of
from ..format.payoffs import count_payoffs
from ..format.reader import BATCH, Chunk, Reader

Value = TypeVar("Value")
TRIED_ROUNDS = 50
"""How many rounds are played again from the seed, to see that a game's code is as it was."""
Rounds = range | None
"""Round numbers, or `None` for all."""


class MissingRoundError(UsageError, IndexError):
    """A round that the log does not hold."""


class LogFile:
    """A log's records, together with the match that gives them their meaning."""

    def __init__(self, path: Path, game: type[BaseGame] | None, seats: Seats = None) -> None:
        """`seats` gives the functions that seats played by, since a log has only their names."""
        kind: Any = type(game) if isinstance(game, BaseGame) else game
        if not (kind is None or (isinstance(kind, type) and issubclass(kind, BaseGame))):
            raise UsageError(f"game= takes a game or its class, not {game!r:.60}")
        self.path, self.given_game, self._seats = path, kind, seats
        self.reader = Reader(path)
        self.header = self.reader.header
        self.replayed: list[Rounds] = []
        """The runs of rounds that have been played again in full, to see if the code changed."""
        self._remembered: tuple[int, CarryOver] = 0, None

    def reopened(self, seats: Seats = None) -> "LogFile":
        """The same log, as its file is now."""
        return LogFile(self.path, self.given_game, self._seats if seats is None else seats)

    @cached_property
    def match(self) -> Match:
        match = match_of(self.path, self.header, self.reader.opening.tables, self.given_game)
        if self._seats is None:
            return match
        pairs = zip(by_seat(match.game, None, None, self._seats), match.policies, strict=True)
        seats = [old if given is None else as_named_in_log(given, old) for given, old in pairs]
        asked = match_for(match.game, seats=seats, live=self.header.live)
        for seat, (new, old) in enumerate(zip(asked.policies, match.policies, strict=True)):
            if label(new) != label(old):
                raise UsageError(
                    f"{seat_words(seat)} of {self.path} played by {label(old)}, not {label(new)}"
                )
            if isinstance(old, Function) and isinstance(new, Function):
                match = match.with_policy(seat, new)
        return match

    @cached_property
    def has_only_payoffs(self) -> bool:
        """Whether its game is missing, so that nothing can be read but each round's payoffs."""
        try:
            _ = self.match
        except MissingGameError:
            return ends_on_payoffs(self.header)
        return False

    @property
    def seed(self) -> int:
        """The seed of a log that is known to have one, as every simulation does."""
        assert self.header.seed is not None
        return self.header.seed

    @property
    def numbers(self) -> range:
        return range(self.header.first_round, self.reader.extent.end.round)

    @property
    def estimated_numbers(self) -> range:
        """The numbers of its rounds. If damage hides where it ends, as many as could fit."""
        try:
            return self.numbers
        except LogError:
            return range(self.header.first_round, self.header.first_round + self.reader.size)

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
        """The same rounds, once it is checked that the log holds them."""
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
        """The chunks that hold these rounds. It warns if the game's code has changed."""
        if self.code_has_changed:
            message = f"{self.changed_code_words}. No exact value is given for them"
            warnings.warn(message, stacklevel=2)
        return self.reader.chunks(self.select(rounds))

    def from_seed(self, one: EncodedRounds) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
        """A round's events as recorded, and as the seed gives them with the same human moves."""
        recorded: tuple[Event, ...] = ()
        with suppress(UnknownCodeError):
            recorded = self.match.codec.decode(one.content)
        draws = self.match.stepper.seed_draws(self.seed, one.rounds.start, one.carried)
        played = RecordedRound(self.match.stepper, recorded, one.carried).played_with(draws)
        most = len(recorded) + MAX_ROUND_EVENTS  # with moves made up, it might go on for ever
        with self.checking_tables():
            return recorded, tuple(moment.event for moment in islice(played, most))

    @cached_property
    def code_has_changed(self) -> bool:
        """Whether the game is a user's own, and has been seen to differ from this log's.

        This goes by the first rounds. `seed_check.py` sets it once it finds a later difference.
        """
        if self.header.seed is None or self.has_only_payoffs or is_built_in(self.match.game):
            return False
        if has_other_fingerprint(self.header, self.match):
            return True
        with suppress(LogError):  # damage is for the reader to report, when it gets there
            for chunk in self.reader.chunks(self.numbers[:TRIED_ROUNDS]):
                rounds = map(self.from_seed, self.one_by_one(self.encoded(chunk)))
                if any(recorded != expected for recorded, expected in rounds):
                    return True
        return False

    @property
    def changed_code_words(self) -> str:
        return (
            f"the code of {self.match.game.name} seems to have changed since {self.path} was"
            " recorded, as it now plays other rounds"
        )

    def changed_code_error(self) -> UsageError:
        return UsageError(f"{self.changed_code_words}; use the code that recorded it")

    @contextmanager
    def checking_tables(self) -> Iterator[None]:
        """Reports a table of best moves that does not fit as damage. Only its use shows that."""
        try:
            yield
        except MisfitTableError as error:
            raise corrupt(self.path, f"{error}{or_changed_code(self.match.game)}") from error

    def carried_into(self, number: int) -> CarryOver:
        """What the block's earlier rounds leave to this one. They are read if they have to be."""
        codec, (known, carried) = self.match.codec, self._remembered
        if not (start := codec.block_start(number)) <= known <= number:
            known, carried = start, None
        for chunk in self.reader.chunks(range(known, number)) if known < number else ():
            carried = codec.carried_after(EncodedRounds(chunk.read(), chunk.wanted, carried))
        return carried

    def encoded(self, chunk: Chunk) -> EncodedRounds:
        """The chunk's wanted rounds, after its hashes are checked."""
        rounds = chunk.wanted
        encoded = EncodedRounds(chunk.read(), rounds, self.carried_into(rounds.start))
        if self.match.codec.block_start(rounds.stop) < rounds.stop:
            self._remembered = rounds.stop, self.match.codec.carried_after(encoded)
        return encoded

    def map(
        self, job: Callable[[Chunk], Value], rounds: Rounds, workers: Workers
    ) -> Iterator[Value]:
        """The result of `job` for each chunk, in order. Live chunks are too small to share."""
        chunks = self.chunks(rounds)
        return map(job, chunks) if self.header.live else workers.map(job, chunks, BATCH)

    def count_payoffs(
        self, rounds: Rounds, workers: Workers, progress: Progress | None
    ) -> Counter[Payoffs]:
        """How many rounds end on each list of payoffs. Their moves are left to the audit."""
        total = Counter[Payoffs]()
        for counts in self.map(count_payoffs, rounds, workers):
            total.update(counts)
            if progress:
                progress(counts.total())
        return Counter(dict(sorted(total.items())))

    def one_by_one(self, encoded: EncodedRounds, skip: int = 0) -> Iterator[EncodedRounds]:
        """Each whole round on its own, leaving out the first `skip`."""
        start, carried = skip_rounds(encoded.content, skip), encoded.carried
        if skip:
            skipped = EncodedRounds(encoded.content[:start], encoded.rounds[:skip], carried)
            carried = self.match.codec.carried_after(skipped)
        each_round = split_rounds(encoded.content[start:])
        for number, data in zip(encoded.rounds[skip:], each_round, strict=False):
            yield (one := EncodedRounds(data, range(number, number + 1), carried))
            carried = self.match.codec.carried_after(one)

    def checked_round(self, one: EncodedRounds, *, strict: bool = False) -> Round:
        """One encoded round, checked by the reducers."""
        match, number = self.match, one.rounds.start
        try:
            events = match.codec.decode(one.content)
            return RecordedRound(match.stepper, events, one.carried, strict=strict).checked(number)
        except (IllegalRoundError, UnknownCodeError) as error:
            message = f"round {number:,} of {self.path} is illegal: {error}"
            raise LogError(Status.ILLEGAL, message + or_changed_code(match.game), number) from None

    def plain_rounds(self, chunk: Chunk) -> Iterator[Round]:
        """The chunk's wanted rounds, each checked by the reducers."""
        chunk.check_count((encoded := self.encoded(chunk)).content, len(chunk.wanted))
        return map(self.checked_round, self.one_by_one(encoded))
