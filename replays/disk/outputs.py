"""Output files: never overwritten unasked, and never left half written."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from twentyone.engine import UsageError

from ..errors import WriteError

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on an unknown user


def already_exists(path: Path) -> UsageError:
    return UsageError(f"{path} already exists; choose another name, or replace it with --force")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failed write into a `WriteError`."""
    try:
        yield
    except OSError as error:
        raise WriteError(
            f"cannot write {path}: {error.strerror or error}; check the folder and its free space"
        ) from error


def sync_folder(path: Path) -> None:
    """Puts a new file's name on the disk. Windows neither needs nor allows that."""
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def check_output(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses an output that is in use, before any long work is done for it."""
    with writing(path):
        if not path.exists():
            path.parent.stat()
        elif any(path.samefile(source) for source in inputs):
            raise UsageError(f"{path} is also being read; choose another name for the output")
        elif not path.is_file():
            raise UsageError(f"{path} exists and is not a file; choose another name")
        elif not force:
            raise already_exists(path)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch file, which takes the path's place once it is whole."""
    scratch = path.with_name(f".{secrets.token_hex(8)}.partial")
    with writing(path):
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
