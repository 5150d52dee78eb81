"""The audit: structure, hashes, legality, policies, and every draw against the seed."""

import logging
import re
import unicodedata
from collections import deque
from contextlib import suppress
from typing import Any

from attrs import asdict, evolve, frozen

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.rules import current_rules, seat_words
from twentyone.engine.run import Seats
from twentyone.engine.text import Tabular
from twentyone.engine.workers import ONE_THREAD, Progress, open_workers
from twentyone.events.codebook import split_rounds

from ..errors import LogError, Status
from ..format.reader import Chunk
from ..format.records import MAX_CHUNK_BYTES, chunk_rounds
from ..log import LogSource, open_log
from ..reading.log_file import LogFile, Rounds
from ..reading.seed_check import checked_chunks

logger = logging.getLogger("twentyone")


@frozen
class Audit(Tabular):
    """What an audit found. It is true only if the status is "ok"."""

    status: Status
    rounds: int
    """How many rounds passed."""
    digest: str | None
    first_bad_round: int | None = None
    problem: str | None = None
    recorded: str | None = None
    expected: str | None = None
    seed_checked: bool = True
    """Whether the draws were compared with a seed. Real dice have none."""
    commitment: str | None = None
    """With a fair seed, the SHA-256 of its secret."""
    word: str | None = None
    """With a fair seed, the player's word."""
    seed_could_be_known: bool = False
    """Whether the word is empty or the table's default, so that one side could know the seed."""
    unchecked_seats: tuple[int, ...] = ()
    """The seats, from 1, whose moves are legal but were not compared with their function."""

    optimal_tables: str | None = None
    """A sentence, if a recorded table of `optimal` moves is not best play or cannot be checked."""

    def __bool__(self) -> bool:
        return self.status == Status.OK

    def rows(self) -> list[dict[str, Any]]:
        seats = " ".join(map(str, self.unchecked_seats))
        return [asdict(self) | {"status": self.status.value, "unchecked_seats": seats}]

    def _caption(self) -> str:
        source = " and comes from the seed" if self.seed_checked else ""
        return self.problem or f"Every round is legal{source}."


def _check_place(log: LogFile, chunk: Chunk, before: Chunk | None) -> None:
    """Where chunks end enters the digest, so a simulation's may end only where the format says."""
    size, longest = chunk_rounds(log.match.codec.longest_bytes), log.match.codec.longest_bytes
    passed = (chunk.frame.first - 1) % size
    starts_well = not passed or chunk.at == log.reader.start
    if not starts_well and size * longest > MAX_CHUNK_BYTES:  # the chunk before it may be full
        first_round = next(split_rounds(chunk.read()))
        starts_well = not before or before.frame.size + len(first_round) > MAX_CHUNK_BYTES
    if passed + chunk.frame.rounds > size or not starts_well:
        raise chunk.fault(f"the rounds are not cut at the multiples of {size:,}")


def _check_digest(log: LogFile, digest: str) -> None:
    if log.digest != digest:
        message = f"{log.path} is sound, but it is not the log that has the given digest"
        raise LogError(Status.DIGEST_MISMATCH, message, None, log.digest, digest)


def _check_fair_seed(log: LogFile, commitment: str | None, word: str | None) -> None:
    fair, path = log.header.fair_seed, log.path
    if fair and fair.seed != log.header.seed:
        message = f"the seed of {path} does not follow from its secret and its word"
        raise LogError(Status.SEED_MISMATCH, message)
    own_commitment, own_word = (fair.commitment, fair.word) if fair else (None, None)
    if commitment and commitment != own_commitment:
        message = f"{path} does not hold the secret that this commitment promised"
        raise LogError(Status.SEED_MISMATCH, message, None, own_commitment, commitment)
    # The recorded word is never tidied: a table that could pad it could try several seeds.
    if word is not None and own_word not in (word, unicodedata.normalize("NFC", word).strip()):
        message = f"the seed of {path} was not made from this word"
        raise LogError(Status.SEED_MISMATCH, message, None, own_word, word)


def _hexadecimal(what: str, given: object) -> str | None:
    text = given.strip().lower() if isinstance(given, str) else ""
    if given is not None and not re.fullmatch("[0-9a-f]{64}", text):
        raise UsageError(f"a {what} is text of 64 hexadecimal digits; copy the whole of it")
    return text or None


def _failed(fault: LogError, passed: int = 0, digest: str | None = None) -> Audit:
    logger.info("fault", extra={"status": fault.status.value, "round": fault.round})
    details = (fault.round, fault.message, fault.recorded, fault.expected)
    return Audit(fault.status, passed, digest, *details)


def _doubt_about_tables(log: LogFile) -> str | None:
    """Solves the game again, since a log may call any table of moves optimal."""
    try:
        losses = log.match.solver.table_losses() if log.match.matchup.recorded_tables else {}
    except UsageError as refusal:
        return f"Its table of optimal moves cannot be checked: {refusal}."
    doubts = [
        f"The table that {seat_words(seat)} plays as optimal is not best play: it gives away"
        f" {loss:.3g} a round."
        for seat, loss in losses.items()
        if loss
    ]
    return " ".join(doubts) or None


def audit_file(
    log: LogFile,
    rounds: Rounds = None,
    digest: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    commitment: str | None = None,
    word: str | None = None,
    scheduler: str | None = None,
) -> Audit:
    passed, start, before = 0, log.header.first_round, None
    try:
        _check_fair_seed(log, commitment, word)
        wanted = log.select(rounds)
        start = wanted.start if wanted else start
        with open_workers(workers, scheduler) as pool:
            for chunk in checked_chunks(log, wanted, pool):
                if not log.header.live:
                    _check_place(log, chunk, before)
                passed, before = passed + len(chunk.wanted), chunk
                if progress:
                    progress(len(chunk.wanted))
            if digest and wanted:  # a digest vouches for nothing until the whole chain is hashed
                deque((ONE_THREAD if pool.is_remote else pool).map(Chunk.read, log.chunks()), 0)
        log.require_complete()
        if digest:
            _check_digest(log, digest)
    except LogError as fault:
        if fault.round and fault.status in (Status.ILLEGAL, Status.SEED_MISMATCH):
            passed = fault.round - start
        found = None
        if fault.status in (Status.UNFINISHED, Status.DIGEST_MISMATCH):  # so the chain holds
            with suppress(LogError):
                found = log.digest
        return _failed(fault, passed, found)
    return Audit(Status.OK, passed, log.digest)


@current_rules()
def audit(
    log: LogSource,
    rounds: Rounds = None,
    *,
    digest: str | None = None,
    commitment: str | None = None,
    word: str | None = None,
    game: type[BaseGame] | None = None,
    seats: Seats = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Checks a whole log, or some rounds. A fault is the result, and is not raised.

    `commitment` is what a player was shown before a game with a fair seed, and `word` is what
    they then gave. `seats` gives again any function that a seat of a `Rules` game played by.
    """
    digest, commitment = _hexadecimal("digest", digest), _hexadecimal("commitment", commitment)
    if not isinstance(word, str | None):
        raise UsageError(f"a word is text, not {word!r:.60}")
    try:
        opened = open_log(log, game).file.reopened(seats)
    except LogError as fault:
        return _failed(fault)
    found = audit_file(opened, rounds, digest, workers, progress, commitment, word, scheduler)
    if found.rounds:
        found = evolve(found, unchecked_seats=tuple(s + 1 for s in opened.match.unchecked_seats))
    if found:
        found = evolve(found, optimal_tables=_doubt_about_tables(opened))
    if fair := opened.header.fair_seed:
        found = evolve(found, commitment=fair.commitment, word=fair.word)
        return evolve(found, seed_could_be_known=fair.could_be_known)
    return evolve(found, seed_checked=opened.header.seed is not None)
