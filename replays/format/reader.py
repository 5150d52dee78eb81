"""Walks a log's records, and tells a torn tail from damage."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO, NamedTuple

from twentyone.engine import UsageError
from twentyone.engine.limits import MAX_ROUND
from twentyone.events.codebook import ROUND_ENDS, count_rounds, skip_rounds

from ..disk.paths import version_of
from ..errors import LogError, Status, corrupt
from .header import decode_header
from .records import (
    CHUNK,
    CHUNK_ROUNDS,
    END,
    FRAME_OPENINGS,
    FRAME_SIZE,
    HEADER,
    MAGIC,
    NO_DIGEST,
    TABLES,
    TRAILER_MARK,
    TRAILER_SIZE,
    Cursor,
    Frame,
    Index,
    Opening,
    is_plausible,
    trailer,
    unpack_summary,
    unseal,
)

log = logging.getLogger("twentyone")


BATCH = 8
"""How many chunks one task reads. One alone takes little longer than waking a thread."""


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb", buffering=0) as file:
            yield file
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}; check the path") from error


def starts_like_a_log(path: Path) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113 - never raises
        return False
    with _opened(path) as file:
        return file.read(len(MAGIC)) == MAGIC


class Chunk(NamedTuple):
    """A chunk's place and frame, and which of its rounds are wanted. Its body is not yet read."""

    reader: "Reader"
    at: Cursor
    frame: Frame
    wanted: range

    def fault(self, cause: str) -> LogError:
        return self.reader.fault(f"in that chunk, {cause}", self.frame.first)

    def check_count(self, content: bytes, rounds: int) -> None:
        if count_rounds(content) != rounds or content[-1] >= ROUND_ENDS:
            raise self.fault(f"the events do not make up the {rounds:,} rounds that it declares")

    def read(self) -> bytes:
        """The events of the wanted rounds, after the hashes are checked."""
        frame = self.frame
        # Read by the worker itself, so that the bytes land in the cache of its own core.
        with _opened(self.reader.path) as file:
            file.seek(self.at.offset + FRAME_SIZE)
            body = file.read(frame.length)
        try:
            content = unseal(frame, body, self.at.digest)
        except ValueError as error:
            raise self.fault(str(error)) from None
        if len(self.wanted) == frame.rounds:
            return content
        self.check_count(content, frame.rounds)
        content = content[skip_rounds(content, self.wanted.start - frame.first) :]
        return content[: skip_rounds(content, len(self.wanted))]


class Extent(NamedTuple):
    """Where a log's chunks stop, and its index if it is complete."""

    end: Cursor
    entries: list[Cursor] | None


class Reader:
    """The structure of one log file. It holds the file open only while it reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 - never raise
            raise UsageError(f"{path} is not a file; give the path of a log")
        self._version = version_of(path)
        with _opened(self.path) as file:
            self.size = os.fstat(file.fileno()).st_size
            if file.read(len(MAGIC)) != MAGIC:
                raise UsageError(f"{path} is not a twentyone log; give a file that it recorded")
            header, at = self._opening_record(file, Cursor(0, len(MAGIC), NO_DIGEST), HEADER)
            self.header, tables = decode_header(path, header), b""
            if self.header.seats is not None:
                tables, at = self._opening_record(file, at, TABLES)
        self.opening = Opening(header, tables)
        self.start = at._replace(round=self.header.first_round)

    def _opening_record(self, file: BinaryIO, at: Cursor, kind: bytes) -> tuple[bytes, Cursor]:
        """The content of the header or of the tables, and the place after that record."""
        if (frame := self._frame(file, at, (kind,))) is None:
            message = f"{self.path} is unfinished: it stops inside its header, so start it again"
            raise LogError(Status.UNFINISHED, message)
        try:
            return unseal(frame, file.read(frame.length), at.digest), at.past(frame)
        except ValueError as error:
            raise corrupt(self.path, f"in its header, {error}") from None

    @property
    def is_outdated(self) -> bool:
        """Whether the file has changed since it was opened."""
        return version_of(self.path) not in (self._version, None)

    def fault(self, cause: str, number: int | None) -> LogError:
        """The error for bytes that do not fit: damage, unless a writer has just changed them."""
        if self.is_outdated:
            message = f"{self.path} is unfinished: it changed while it was read, so try again"
            return LogError(Status.UNFINISHED, message)
        return corrupt(self.path, cause, number)

    def _last_bytes(self, file: BinaryIO) -> bytes:
        file.seek(max(0, self.size - TRAILER_SIZE))
        return file.read(TRAILER_SIZE)

    def _frame(self, file: BinaryIO, at: Cursor, kinds: tuple[bytes, ...]) -> Frame | None:
        """The frame of the whole record at the cursor, or `None` where writing stopped."""
        number = at.round or None
        file.seek(at.offset)
        data = file.read(min(FRAME_SIZE, self.size - at.offset))
        if len(data) < FRAME_SIZE:
            if not any(opening[: len(data)] == data[: len(opening)] for opening in FRAME_OPENINGS):
                raise self.fault("it ends in bytes that start no record", number)
        elif not (frame := Frame.unpack(data)):
            raise self.fault("the frame of a record does not match its checksum", number)
        elif frame.kind not in kinds or frame.first != at.round:
            raise self.fault("a record is missing, repeated or out of order", number)
        elif not is_plausible(frame) or frame.first + frame.rounds > MAX_ROUND + 1:
            raise self.fault("a record declares a size that no log has", number)
        elif frame.rounds > 1 and self.header.live:
            raise self.fault("a live game has a chunk of several rounds", number)
        elif at.past(frame).offset + (TRAILER_SIZE if frame.kind == END else 0) <= self.size:
            return frame
        if self._last_bytes(file).endswith(TRAILER_MARK):
            raise self.fault("bytes are missing from the middle", number)
        return None

    def _index(self, file: BinaryIO, at: Cursor, frame: Frame) -> list[Cursor]:
        """The index in the end record, whose frame was just read."""
        try:
            rounds, index = unpack_summary(unseal(frame, file.read(frame.length), at.digest))
        except ValueError as error:
            raise self.fault(f"in its end record, {error}", at.round) from None
        if file.read(TRAILER_SIZE + 1) != trailer(at.offset):
            raise self.fault("its trailer is wrong, or more bytes follow it", at.round)
        if rounds != at.round - self.start.round or rounds < 0:
            raise self.fault("its end record has the wrong round count", at.round)
        return index

    def frames(self, at: Cursor) -> Iterator[tuple[Cursor, Frame]]:
        """The place and frame of each chunk from the cursor on. No body is read."""
        with _opened(self.path) as file:
            while (frame := self._frame(file, at, (CHUNK, END))) and frame.kind == CHUNK:
                yield at, frame
                at = at.past(frame)
            if frame:
                self._index(file, at, frame)

    @cached_property
    def _claimed_extent(self) -> Extent | None:
        """The extent that the end record claims, if the trailer leads to a sound one."""
        with _opened(self.path) as file, suppress(LogError):
            offset = int.from_bytes(self._last_bytes(file)[2:10])
            if self.start.offset <= offset <= self.size - FRAME_SIZE:
                file.seek(offset)
                if claim := Frame.unpack(file.read(FRAME_SIZE)):
                    end = Cursor(claim.first, offset, claim.digest)
                    room = offset // FRAME_SIZE * CHUNK_ROUNDS
                    if end.round - self.start.round <= room and self._frame(file, end, (END,)):
                        return Extent(end, self._index(file, end, claim))
        return None

    @cached_property
    def extent(self) -> Extent:
        """Where the chunks stop. Without an end record every frame is read, which may raise."""
        if self._claimed_extent:
            return self._claimed_extent
        end = self.start
        for at, frame in self.frames(end):
            end = at.past(frame)
        return Extent(end, None)

    def _seek(self, number: int) -> Cursor:
        """The last indexed place at or before that round."""
        end, index = self._claimed_extent or (self.start, None)
        places = (p for p in index or () if self.start.offset <= p.offset < end.offset)
        return max((p for p in places if self.start.round < p.round <= number), default=self.start)

    def chunks(self, rounds: range | None = None) -> Iterator[Chunk]:
        """The chunks that hold these rounds. Reading all of them also checks the index."""
        index = Index()
        end = self._seek(rounds.start) if rounds else self.start
        for at, frame in self.frames(end):
            index.add(at)
            end = at.past(frame)
            wanted = range(frame.first, end.round)
            if rounds:
                wanted = range(max(rounds.start, frame.first), min(rounds.stop, end.round))
            if wanted:
                log.debug("chunk", extra={"rounds": wanted, "bytes": frame.length})
                yield Chunk(self, at, frame, wanted)
            if rounds and end.round >= rounds.stop:
                return
        if self.extent.end != end:
            raise self.fault("its chunks do not lead to its end record", end.round)
        if rounds is None and self.extent.entries is not None:
            self._check_index(self.extent.entries, index.entries)

    def _check_index(self, recorded: list[Cursor], expected: list[Cursor]) -> None:
        def words(at: Cursor | None) -> str:
            if at is None:
                return "no entry"
            return f"round {at.round} at byte {at.offset} after {at.digest.hex()[:64]}"

        for found, right in zip_longest(recorded, expected):
            if found != right:
                number = right.round if right else self.extent.end.round
                message = (
                    f"{self.path} is corrupt: its index is false at round {number:,}."
                    " `twentyone recover` copies the rounds and builds a new one"
                )
                raise LogError(Status.CORRUPT, message, number, words(found), words(right))
