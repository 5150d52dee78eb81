"""Paths as people give them, and what tells one file from another."""

import errno
import os
import zlib
from pathlib import Path

from twentyone.engine import UsageError
from twentyone.engine.inputs import user_path

PathLike = str | os.PathLike[str]


def as_path(given: PathLike) -> Path:
    """The path with `~` expanded, if a file could have it."""
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"expected a path, not {given!r:.60}")
    try:
        path = user_path(given)
        path.stat()
    except ValueError as error:
        raise UsageError(f"{os.fspath(given)!r:.60} cannot be a path: {error}") from error
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise UsageError(f"the path {path!s:.60}... is too long; use a shorter one") from error
    return path


def real_path(path: Path) -> Path:
    """Where the path leads once every link is followed."""
    return Path(os.path.realpath(path))


def logs_in(folder: Path) -> list[Path]:
    """The folder's `.t21` files in order, in capitals or not."""
    return sorted(folder.glob("*.[tT]21"))


def identity(path: Path) -> object:
    """A value that is equal for two paths to one file. Some network drives number every file 0."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(real_path(path))


def version_of(path: Path) -> object:
    """A value that changes whenever the file does, or `None` if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def hidden_beside(path: Path, suffix: str) -> Path:
    """The hidden file that belongs to this one. Its name is short, however long the other is."""
    real = real_path(path)
    mark = zlib.crc32(os.fsencode(os.path.normcase(real.name)))
    return real.with_name(f".{real.name[:40]}.{mark:08x}.{suffix}")
