"""Appends records to a log, so that a crash at any moment leaves every whole one readable."""

import logging
import os
from pathlib import Path
from typing import Self

from ..disk.locks import lock_log, unlock_and_close
from ..disk.outputs import sync, sync_folder
from ..errors import writing
from .index import Index, Summary
from .reader import Reader
from .records import (
    CHUNK,
    END,
    HEADER,
    MAGIC,
    NO_DIGEST,
    TABLES,
    Cursor,
    Opening,
    Sealed,
    seal,
    trailer,
)

log = logging.getLogger("twentyone")


class Writer:
    """Writes a log whose path is already claimed. It changes nothing until it writes."""

    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        """The bytes go to `scratch` if there is one. Errors name `path` all the same."""
        self.path, self._file = path, scratch or path
        self.cursor = Cursor(0, 0, NO_DIGEST)
        self.is_finished = False
        self._descriptor = -1
        self._first_round = 0
        self._index = Index()
        self._at_cursor = False

    def __enter__(self) -> Self:
        with writing(self.path):
            flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self._file, flags, 0o666)
        return self

    def __exit__(self, *_: object) -> None:
        descriptor, self._descriptor = self._descriptor, -1  # soon another file has its number
        with writing(self.path):
            unlock_and_close(descriptor)

    @property
    def rounds(self) -> int:
        return self.cursor.round - self._first_round

    def begin(self, opening: Opening, first_round: int) -> None:
        """Starts a new log."""
        lock_log(self.path, self._descriptor)
        data, digest = MAGIC, NO_DIGEST
        for kind, content in zip((HEADER, TABLES), filter(None, opening), strict=False):
            frame = seal(content).frame(kind, 0, digest)
            data, digest = data + frame.pack() + content, frame.digest
        self._write(data)
        self.cursor = Cursor(first_round, len(data), digest)
        self._first_round = first_round

    def continue_from(self, reader: Reader, number: int) -> None:
        """Moves past every chunk that ends before that round. The next write replaces the rest."""
        self.cursor, self._first_round = reader.start, reader.start.round
        for at, frame in reader.frames(reader.start):
            if at.past(frame).round <= number:
                self._index.add(at)
                self.cursor = at.past(frame)
        lock_log(self.path, self._descriptor)  # only now: on a Windows share it would stop reading

    def _write(self, *parts: bytes) -> None:
        with writing(self.path):
            if not self._at_cursor:  # drop a torn tail or an old end record
                os.ftruncate(self._descriptor, self.cursor.offset)
                os.lseek(self._descriptor, self.cursor.offset, os.SEEK_SET)
            self._at_cursor = False
            for part in parts:
                rest = memoryview(part)
                while rest:
                    rest = rest[os.write(self._descriptor, rest) :]
            self._at_cursor = True

    def append(self, chunk: Sealed) -> None:
        """Writes the next chunk."""
        at = self.cursor
        frame = chunk.frame(CHUNK, at.round, at.digest)
        self._write(frame.pack(), chunk.body)
        self._index.add(at)
        self.cursor = at.past(frame)
        rounds = range(at.round, self.cursor.round)
        log.debug("chunk", extra={"rounds": rounds, "bytes": frame.length})

    def sync(self) -> None:
        """Waits until all that was written is on the disk."""
        with writing(self.path):
            sync(self._descriptor)
            sync_folder(self.path)

    def finish(self) -> str:
        """Completes and syncs the log, and returns its digest."""
        at = self.cursor
        # Ctrl-C can fall between noting a chunk and moving past it.
        entries = [entry for entry in self._index.entries if entry.round < at.round]
        summary = seal(Summary(self.rounds, [*entries]).encode())
        self._at_cursor = False
        self.sync()  # the chunks first, so that no end record on the disk speaks for missing ones
        frame = summary.frame(END, at.round, at.digest)
        self._write(frame.pack() + summary.body + trailer(at.offset))
        self.sync()
        self.is_finished = True
        return at.digest.hex()
