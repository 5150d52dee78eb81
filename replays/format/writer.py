"""Writes logs so that a crash at any moment leaves every whole record, and any old file."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Self

from ..disk.locks import lock_log, unlock_and_close
from ..disk.outputs import claimed, copy_mode, replacement, sync, sync_folder
from ..disk.paths import real_path
from ..errors import WriteError, writing
from .reader import Reader
from .records import (
    CHUNK,
    END,
    HEADER,
    MAGIC,
    NO_DIGEST,
    TABLES,
    Cursor,
    Index,
    Opening,
    Sealed,
    pack_summary,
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
        summary = seal(pack_summary(self.rounds, entries))
        self._at_cursor = False
        self.sync()  # the chunks first, so that no end record on the disk speaks for missing ones
        frame = summary.frame(END, at.round, at.digest)
        self._write(frame.pack() + summary.body + trailer(at.offset))
        self.sync()
        self.is_finished = True
        return at.digest.hex()


def _spare_name(file: Path) -> Path:
    names = (file.with_name(f"{file.name[:200]}.old{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _remove_spare_file(writer: Writer, file: Path, old: Path | None) -> bool:
    """Removes the old file or the new one, whichever is of no use. Returns whether both stay."""
    if old and not old.exists():  # it was never moved, so the new log was never begun
        return False
    if writer.is_finished:
        if old:
            old.unlink()
    elif writer.rounds:
        return old is not None
    elif old:
        old.replace(file)
    else:
        file.unlink(missing_ok=True)
    return False


@contextmanager
def new_log(path: Path, opening: Opening, first_round: int, *, force: bool) -> Iterator[Writer]:
    """The writer of a new log. One that is left without rounds or an end record is taken back.

    The new log has the path from the start, so that it can be read and resumed. An old file waits
    under another name.
    """
    with claimed(path, force=force):
        file, writer = real_path(path), Writer(path)
        old = _spare_name(file) if file.exists() else None
        try:
            with writing(path):
                if old:
                    file.rename(old)
            with writer:
                if old:
                    copy_mode(old, file)
                writer.begin(opening, first_round)
                yield writer
        except BaseException as error:
            with writing(path):
                moved = _remove_spare_file(writer, file, old)
            if old and not writer.is_finished:
                where = f"The old file is kept as {old}" if moved else f"{path} is as it was"
                if isinstance(error, WriteError):
                    raise WriteError(f"{error}. {where}") from error
                error.add_note(f"{where}.")
            raise
        with writing(path):
            _remove_spare_file(writer, file, old)


@contextmanager
def rewriting(path: Path) -> Iterator[Writer]:
    """The writer of a copy of the log, which takes its place in one step once it is whole."""
    with replacement(path) as scratch:
        shutil.copy(path, scratch)
        with Writer(path, scratch) as writer:
            yield writer
