"""Keeps a built-in game's large arrays between runs, in the user's cache folder.

A user's game is never kept there, since nobody can tell what its code reads.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from ...source_digest import code_digest

MOST_BYTES = 2**30
Arrays = dict[str, Any]


def _path(key: str) -> Path:
    """The file for this key and this source code. Without a home folder it raises RuntimeError."""
    name = sha256(f"{code_digest()} {key}".encode()).hexdigest()[:40]
    return user_cache_path("twentyone", appauthor=False) / "graphs" / f"{name}.npz"


def load(key: str | None) -> Arrays | None:
    if key is None:
        return None
    try:
        with _path(key).open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        os.utime(_path(key))
    except Exception:  # a missing or damaged file; zipfile and numpy share no base class for those
        return None
    return arrays


def save(key: str | None, arrays: Arrays) -> None:
    """Saves the arrays if it can, and drops the files used longest ago until the rest fit."""
    if key is None:
        return
    with suppress(OSError, RuntimeError):
        (folder := _path(key).parent).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            np.savez(written := Path(scratch, "arrays.npz"), **arrays)
            written.replace(_path(key))
        room = MOST_BYTES
        for path in sorted(folder.rglob("*.*"), key=lambda each: -each.stat().st_mtime):
            if (room := room - path.stat().st_size) < 0:
                path.unlink()
