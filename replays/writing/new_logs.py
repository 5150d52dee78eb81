"""Starts a log that grows in place, and keeps the file that it replaces until it is complete."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..disk.outputs import claimed, copy_mode
from ..disk.paths import real_path
from ..errors import WriteError, writing
from ..format.records import Opening
from ..format.writer import Writer


def _spare_name(file: Path) -> Path:
    names = (file.with_name(f"{file.name[:200]}.old{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _settle(writer: Writer, file: Path, old: Path | None) -> bool:
    """Removes whichever of the two files is of no more use. True if both are left."""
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
                moved = _settle(writer, file, old)
            if old and not writer.is_finished:
                where = f"The old file is kept as {old}" if moved else f"{path} is as it was"
                if isinstance(error, WriteError):
                    raise WriteError(f"{error}. {where}") from error
                error.add_note(f"{where}.")
            raise
        with writing(path):
            _settle(writer, file, old)
