"""Output files: never overwritten unasked, never taken from a writer, and never half written."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from twentyone.engine import UsageError
from twentyone.engine.limits import switch

from ..errors import WriteError, writing
from .locks import require_no_writer, sole_writer
from .paths import hidden_beside, identity, real_path


def sync(descriptor: int) -> None:
    """Waits until all that was written to the file is on the disk."""
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
        import fcntl

        with _unless_unsupported():
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def _unless_unsupported() -> Iterator[None]:
    """Lets through only the errors that mean lost data. Many drives refuse some kinds of sync."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.EIO, errno.ENOSPC):
            raise


def sync_folder(path: Path) -> None:
    """Puts a new file's name on the disk. Windows, shares and hand-in folders do not allow that."""
    with _unless_unsupported():
        folder = os.open(real_path(path).parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


def copy_mode(old: Path, new: Path) -> None:
    """Gives a file the permissions of the one that it replaces, on a drive that has any."""
    with suppress(OSError):
        shutil.copymode(old, new)


def _check_name(path: Path, force: bool, inputs: Iterable[Path]) -> None:
    switch("force", force)
    with writing(path):
        if not os.path.lexists(path):
            path.parent.stat()
        elif not path.is_file():
            raise UsageError(f"{path} exists and is not a file; choose another name")
        elif identity(path) in map(identity, inputs):
            raise UsageError(f"{path} is also being read; choose another name for the output")
        elif not force:
            raise UsageError(
                f"{path} already exists; choose another name, or replace it with --force"
            )
        elif not os.access(path, os.W_OK):
            raise WriteError(f"cannot write {path}: it is read-only; choose another name")


def check_output(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses an output that is taken, before any long work is done for it."""
    _check_name(path, force, inputs)
    require_no_writer(path)


@contextmanager
def claimed(path: Path, *, force: bool) -> Iterator[None]:
    """The right to write the path. Every new output is written inside this."""
    with sole_writer(path):
        _check_name(path, force, ())
        yield


@contextmanager
def replacement(path: Path) -> Iterator[Path]:
    """A scratch file, which takes a claimed path's place once it is whole and on the disk."""
    scratch = hidden_beside(path, "partial")
    with writing(path):
        try:
            if path.exists():
                scratch.touch()
                copy_mode(path, scratch)  # before it holds anything that may be private
            yield scratch
            with scratch.open("ab") as file:
                sync(file.fileno())
            scratch.replace(real_path(path))
            sync_folder(path)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def whole_file(path: Path, *, force: bool) -> Iterator[Path]:
    """A scratch file for a new output, which appears at the path whole or not at all."""
    with claimed(path, force=force), replacement(path) as scratch:
        yield scratch
