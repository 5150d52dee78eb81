"""Appends records to a log, so that a crash at any moment leaves every whole one readable."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from twentyone.engine import UsageError

from ..disk.outputs import already_exists, sync_folder, writing
from ..errors import WriteError
from .index import Index, Summary
from .reader import Reader
from .records import CHUNK, END, HEADER, MAGIC, NO_DIGEST, Cursor, Sealed, seal, trailer

log = logging.getLogger("twentyone")


def _lock(descriptor: int) -> None:
    """Takes a lock that ends with the process, however that ends."""
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, 2**62, os.SEEK_SET)  # far past the data: these locks stop readers too
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Writer:
    """The only writer of one log. It changes nothing until it is given something to write."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = path
        self.cursor = Cursor(0, 0, NO_DIGEST)
        self._descriptor = descriptor
        self._first_round = 0
        self._index = Index()
        self._at_cursor = False
        self._displaced = b""

    @classmethod
    @contextmanager
    def _locked(cls, path: Path, flags: int) -> Iterator[Self]:
        with writing(path):
            try:
                descriptor = os.open(path, os.O_WRONLY | flags | getattr(os, "O_BINARY", 0), 0o666)
            except FileExistsError:
                raise already_exists(path) from None
        writer = cls(path, descriptor)
        try:
            try:
                _lock(descriptor)
            except OSError as error:
                message = f"another program is writing {path}; wait for it, or choose another name"
                raise WriteError(message) from error
            yield writer
        finally:
            writer._descriptor = -1  # its number will soon stand for some other file
            os.close(descriptor)

    @classmethod
    @contextmanager
    def create(cls, path: Path, header: bytes, first_round: int, *, force: bool) -> Iterator[Self]:
        """A new log that holds its header."""
        is_new = not os.path.lexists(path)
        if not is_new and not path.is_file():
            raise UsageError(f"{path} exists and is not a file; choose another name for the log")
        with cls._locked(path, os.O_CREAT | (0 if force else os.O_EXCL)) as writer:
            frame = seal(header).frame(HEADER, 0, NO_DIGEST)
            opening = MAGIC + frame.pack() + header
            try:
                writer._write(opening)
            except BaseException:
                if is_new:  # half a header is of no use, and would be in the way of a second try
                    path.unlink()
                raise
            writer.cursor = Cursor(first_round, len(opening), frame.digest)
            writer._first_round = first_round
            yield writer

    @classmethod
    @contextmanager
    def reopen(cls, path: Path) -> Iterator[Self]:
        """An existing log, locked so that it can be checked before `continue_from`."""
        if not path.is_file():
            raise UsageError(f"there is no log at {path} to resume; check the path")
        with cls._locked(path, 0) as writer:
            yield writer

    def continue_from(self, reader: Reader, number: int) -> None:
        """Moves past every chunk that ends before that round. The next write replaces the rest."""
        self.cursor, self._first_round = reader.start, reader.start.round
        for at, frame in reader.frames(reader.start):
            if at.past(frame).round <= number:
                self._index.add(at)
                self.cursor = at.past(frame)
        with writing(self.path), self.path.open("rb") as file:
            file.seek(self.cursor.offset)
            self._displaced = file.read(reader.extent.end.offset - self.cursor.offset)

    def _write(self, *parts: bytes) -> None:
        with writing(self.path):
            if not self._at_cursor:  # drop a torn tail, an old end record or an old file
                os.ftruncate(self._descriptor, self.cursor.offset)
                os.lseek(self._descriptor, self.cursor.offset, os.SEEK_SET)
            self._at_cursor = False
            for part in parts:
                rest = memoryview(part)
                while rest:
                    rest = rest[os.write(self._descriptor, rest) :]
            self._at_cursor = True

    def append(self, chunk: Sealed) -> None:
        """Writes the next chunk. If that fails, any chunk that it was to replace is put back."""
        at = self.cursor
        frame = chunk.frame(CHUNK, at.round, at.digest)
        displaced, self._displaced = self._displaced, b""
        try:
            self._write(frame.pack(), chunk.body)
        except BaseException:
            if displaced:
                self._write(displaced)
            raise
        self._index.add(at)
        self.cursor = at.past(frame)
        log.debug(
            "chunk", extra={"rounds": range(at.round, self.cursor.round), "bytes": frame.length}
        )

    def sync(self) -> None:
        """Waits until all that was written is on the disk."""
        with writing(self.path):
            os.fsync(self._descriptor)
            sync_folder(self.path)

    def finish(self) -> str:
        """Completes and syncs the log, and returns its digest."""
        at = self.cursor
        # Ctrl-C can fall between noting a chunk and moving past it.
        entries: list[tuple[int, int, bytes]] = [
            e for e in self._index.entries if e.round < at.round
        ]
        summary = seal(Summary(at.round - self._first_round, entries).encode())
        self._at_cursor = False
        self.sync()  # the chunks first, so that no end record on the disk speaks for missing ones
        self._write(
            summary.frame(END, at.round, at.digest).pack() + summary.body + trailer(at.offset)
        )
        self.sync()
        return at.digest.hex()
