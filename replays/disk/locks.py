"""One writer to a file. A lock ends with its process, however that ends.

A writer locks a hidden file beside its output. That guards the name while files are renamed, and
on Windows, where a lock stops readers too, it leaves the output readable. Elsewhere a log is locked
itself as well, which guards it under any other name that it has or is given.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import WriteError, writing
from .paths import hidden_beside

LOCKS_STOP_READERS = os.name == "nt"
TRIES, PAUSE = 10, 0.02  # a program that only looks for a lock holds it for a moment


def in_use(path: Path) -> WriteError:
    return WriteError(f"another program is writing {path}; wait for it, or choose another name")


def _lock(descriptor: int) -> bool:
    """False if someone else holds the lock. On a drive without locks, nobody does."""
    from filelock import lock_descriptor  # slow to import, and most readers never need it

    for _ in range(TRIES):
        try:
            if lock_descriptor(descriptor, blocking=False):
                return True
        except OSError:
            return True
        time.sleep(PAUSE)
    return False


def unlock_and_close(descriptor: int) -> None:
    """Closing alone would leave the lock to any forked child, which has the descriptor too."""
    from filelock import unlock_descriptor

    with suppress(OSError):  # it was not locked, or the drive has no locks
        unlock_descriptor(descriptor)
    os.close(descriptor)


def _is_locked(file: Path) -> bool:
    try:
        descriptor = os.open(file, os.O_RDWR if os.access(file, os.W_OK) else os.O_RDONLY)
    except OSError:
        return False
    try:
        return not _lock(descriptor)
    finally:
        unlock_and_close(descriptor)


def _log_is_locked(path: Path) -> bool:
    return not LOCKS_STOP_READERS and _is_locked(path)


def is_being_written(path: Path) -> bool:
    return _is_locked(hidden_beside(path, "lock")) or _log_is_locked(path)


def lock_log(path: Path, descriptor: int) -> None:
    """Locks an open log until `unlock_and_close`."""
    if not (LOCKS_STOP_READERS or _lock(descriptor)):
        raise in_use(path)


def _take(path: Path, lock_file: Path) -> int:
    while True:
        descriptor = os.open(lock_file, os.O_RDWR | os.O_CREAT, 0o666)
        if not _lock(descriptor):
            os.close(descriptor)
            raise in_use(path)
        with suppress(FileNotFoundError):  # its last holder may have removed it meanwhile
            if os.path.samestat(os.fstat(descriptor), lock_file.stat()):
                return descriptor
        unlock_and_close(descriptor)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps every other writer away from the path, or refuses if one is there already."""
    lock_file = hidden_beside(path, "lock")
    with writing(path):
        descriptor = _take(path, lock_file)
    try:
        if _log_is_locked(path):
            raise in_use(path)
        with writing(path):
            hidden_beside(path, "partial").unlink(missing_ok=True)  # left by a killed writer
        yield
    finally:
        # Removed while it is held, so that no other writer can have it. Windows removes only a
        # file that nobody has open, which is as safe.
        with suppress(OSError):
            lock_file.unlink()
        unlock_and_close(descriptor)
        if LOCKS_STOP_READERS:
            with suppress(OSError):
                lock_file.unlink()
