"""Lets one program at a time write a file. A lock ends with its process, however that ends.

A writer locks a hidden file beside its output. That guards the name while files are renamed, and
on Windows, where a lock stops readers too, it leaves the output readable. Elsewhere a log is locked
itself as well, which guards it under any other name that it has or is given.

A drive without locks gets filelock's soft lock: a second hidden file that names its process. The
next writer on the same computer removes it if that process has died.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import WriteError, writing
from .paths import hidden_beside

LOCKS_STOP_READERS = os.name == "nt"
TRIES, PAUSE = 10, 0.02  # a program that only looks for a lock holds it for a moment


def in_use(path: Path) -> WriteError:
    return WriteError(f"another program is writing {path}; wait for it, or choose another name")


def _lock(descriptor: int) -> bool:
    """Takes the lock, unless someone else holds it. A drive without locks raises `OSError`."""
    from filelock import lock_descriptor  # slow to import, and most readers never need it

    for _ in range(TRIES):
        if lock_descriptor(descriptor, blocking=False):
            return True
        time.sleep(PAUSE)
    return False


@contextmanager
def _soft_lock(path: Path) -> Iterator[None]:
    from filelock import SoftFileLock, Timeout

    marker = hidden_beside(path, "writer")
    lock = SoftFileLock(marker, thread_local=False)
    try:
        lock.acquire(timeout=TRIES * PAUSE, poll_interval=PAUSE)
    except Timeout:
        # Only the computer that ran a writer can tell that it has died.
        raise WriteError(
            f"{in_use(path)}. If it was killed on another computer, delete {marker}"
        ) from None
    try:
        yield
    finally:
        lock.release()


def unlock_and_close(descriptor: int) -> None:
    """Unlocks first, since closing alone would leave the lock to any forked child."""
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
    except OSError:
        return False
    finally:
        unlock_and_close(descriptor)


def _log_is_locked(path: Path) -> bool:
    return not LOCKS_STOP_READERS and _is_locked(path)


def require_no_writer(path: Path) -> None:
    """Raises `WriteError` if another program is writing the path."""
    if _is_locked(hidden_beside(path, "lock")) or _log_is_locked(path):
        raise in_use(path)
    if os.path.lexists(hidden_beside(path, "writer")):
        with writing(path), _soft_lock(path):
            pass  # Taking the lock succeeds only if its last holder has died.


def is_being_written(path: Path) -> bool:
    try:
        require_no_writer(path)
    except WriteError:
        return True
    return False


def lock_log(path: Path, descriptor: int) -> None:
    """Locks an open log until `unlock_and_close`."""
    try:
        is_free = LOCKS_STOP_READERS or _lock(descriptor)
    except OSError:  # The drive has no locks, so `sole_writer` holds a soft one.
        return
    if not is_free:
        raise in_use(path)


def _take(path: Path, lock_file: Path) -> int | None:
    """The descriptor of the locked lock file, or `None` on a drive without locks."""
    while True:
        descriptor = os.open(lock_file, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            is_free = _lock(descriptor)
        except OSError:
            os.close(descriptor)
            lock_file.unlink(missing_ok=True)
            return None
        if not is_free:
            os.close(descriptor)
            raise in_use(path)
        with suppress(FileNotFoundError):  # Its last holder may have removed it meanwhile.
            if os.path.samestat(os.fstat(descriptor), lock_file.stat()):
                return descriptor
        unlock_and_close(descriptor)


def _release(lock_file: Path, descriptor: int) -> None:
    # The file is removed while it is held, so that no other writer can have it. Windows removes
    # only a file that nobody has open, which is as safe.
    with suppress(OSError):
        lock_file.unlink()
    unlock_and_close(descriptor)
    if LOCKS_STOP_READERS:
        with suppress(OSError):
            lock_file.unlink()


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps every other writer away from the path, or refuses if one is there already."""
    lock_file = hidden_beside(path, "lock")
    with ExitStack() as held:
        with writing(path):
            if (descriptor := _take(path, lock_file)) is None:
                held.enter_context(_soft_lock(path))
            else:
                held.callback(_release, lock_file, descriptor)
            if _log_is_locked(path):
                raise in_use(path)
            hidden_beside(path, "partial").unlink(missing_ok=True)  # A killed writer left it.
        yield
