"""Keeps large arrays between runs, in the user's cache folder. It is always safe to delete."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import ModuleType
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from ...basics import STARTED
from ...rules import Rules

MOST_BYTES = 2**30
LAYOUT = 1  # goes up when the arrays change their meaning

Arrays = dict[str, Any]


def _folder() -> Path:
    return user_cache_path("twentyone", appauthor=False) / "graphs"


def _imported_by(module: ModuleType, source: bytes) -> Iterator[ModuleType]:
    """The loaded modules that its import statements name."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.__package__)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return filter(None, map(sys.modules.get, names))


@lru_cache(maxsize=16)
def source_hash(kind: type) -> str | None:
    """A hash of the files that define a game, and of all the user's own that they import.

    There is none for a class that is made in a notebook or inside a function, or if one of the
    files has changed since the program started. Such a game is never cached.
    """
    bases = [base for base in kind.__mro__ if issubclass(base, Rules)]
    modules = [*{sys.modules.get(base.__module__) for base in bases}]
    if "<locals>" in kind.__qualname__ or not all(hasattr(each, "__file__") for each in modules):
        return None
    libraries, hashes = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))), []
    try:
        for module in filter(None, modules):  # the list grows meanwhile
            source = (path := Path(str(module.__file__))).read_bytes()
            if path.stat().st_mtime > STARTED:
                return None
            hashes.append(sha256(source).hexdigest())
            if path.suffix != ".py" or module.__name__.startswith("twentyone."):
                continue
            for each in _imported_by(module, source):
                file = getattr(each, "__file__", None)
                if file and not file.startswith(libraries) and each not in modules:
                    modules.append(each)
    except (OSError, ImportError, SyntaxError):
        return None
    return f"{LAYOUT} {kind.__qualname__} {' '.join(sorted(hashes))}"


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
