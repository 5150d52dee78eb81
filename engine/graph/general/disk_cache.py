"""Keeps large arrays between runs, in the user's cache folder. It is always safe to delete."""

import inspect
import os
import sys
import sysconfig
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from ...rules import Rules

MOST_BYTES = 2**30
LAYOUT = 1  # goes up when the arrays change their meaning

Arrays = dict[str, Any]


def _folder() -> Path:
    return user_cache_path("twentyone", appauthor=False) / "graphs"


@lru_cache(maxsize=16)
def source_hash(kind: type) -> str | None:
    """A hash of the files that define a game, and of those of the user's that they import.

    A class that is made in a notebook or inside a function has none, and so is never cached.
    """
    modules = {sys.modules.get(base.__module__) for base in kind.__mro__ if issubclass(base, Rules)}
    files = {getattr(module, "__file__", None) for module in modules}
    if None in files or "<locals>" in kind.__qualname__:
        return None
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib"))
    used = (inspect.getmodule(value) for module in modules for value in vars(module).values())
    files |= {
        f for each in used if (f := getattr(each, "__file__", None)) and not f.startswith(libraries)
    }
    try:
        hashes = sorted(sha256(Path(str(file)).read_bytes()).hexdigest() for file in files)
    except OSError:
        return None
    return f"{LAYOUT} {kind.__qualname__} {' '.join(hashes)}"


def _path(key: str) -> Path:
    return _folder() / f"{sha256(key.encode()).hexdigest()[:40]}.npz"


def load(key: str | None) -> Arrays | None:
    if key is None:
        return None
    try:
        with np.load(_path(key), allow_pickle=False) as file:
            arrays = dict(file)
        os.utime(_path(key))
    except Exception:  # a missing or damaged file; zipfile and numpy share no base class for those
        return None
    return arrays


def save(key: str | None, arrays: Arrays) -> None:
    """Then drops the files that were used longest ago, until the rest fit the limit."""
    if key is None:
        return
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=_folder(), suffix=".partial", delete=False) as file:
            np.savez(file, **arrays)
        Path(file.name).replace(_path(key))
        room = MOST_BYTES
        for path in sorted(_folder().iterdir(), key=lambda each: -each.stat().st_mtime):
            if (room := room - path.stat().st_size) < 0:
                path.unlink()
