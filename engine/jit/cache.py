"""Keeps compiled kernels between runs, in numba's own cache.

numba notices a change only in the file that defines a kernel, and not in the functions and
constants that it takes from other files. So the cache's folder is named after all our source.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

from ..source_digest import code_digest

KEPT_FOLDERS = 4  # several installs or Pythons may share one place
CONFIG: Any = numba.config


def _places() -> Iterator[Path]:
    """Where the kernels may be kept, in numba's order of preference."""
    if CONFIG.CACHE_DIR:
        yield Path(CONFIG.CACHE_DIR, "twentyone")
    yield Path(__file__).with_name("__pycache__") / "kernels"
    with suppress(RuntimeError):  # the user has no home folder
        yield user_cache_path("twentyone", appauthor=False) / "kernels"


@cache
def kernel_folder() -> Path | None:
    """The first folder that can be written, if any. Making a new one deletes the oldest others."""
    versions = sys.implementation.cache_tag, numba.__version__, np.__version__
    name = "-".join([code_digest()[:16], *versions])
    for place in _places():
        with suppress(OSError):
            if not (folder := place / name).exists():
                folder.mkdir(parents=True, exist_ok=True)
                newest_first = sorted(place.iterdir(), key=lambda each: -each.lstat().st_mtime)
                for old in newest_first[KEPT_FOLDERS:]:
                    shutil.rmtree(old, ignore_errors=True)
            TemporaryFile(dir=folder).close()
            return folder
    return None


@cache
def _load_numba_without_blas() -> None:
    """numba imports scipy.linalg just to see if it is there, which takes a tenth of a second."""
    blas, modules = "scipy.linalg.cython_blas", cast("dict[str, Any]", sys.modules)
    if modules.setdefault(blas, None) is None:  # Python takes None for a module that is missing
        try:
            import_module("numba.np.arraymath")
        finally:
            del modules[blas]


class _ForgivingCache(FunctionCache):
    """numba's cache, except that a damaged file or a full disk only costs a compile."""

    def load_overload(self, types: Any, context: Any) -> Any:
        _load_numba_without_blas()
        try:
            found = super().load_overload(types, context)  # type: ignore[no-untyped-call]
        except Exception:  # a damaged file can raise anything when it is unpickled
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None
        # Two processes that save at once can leave the index pointing at the other's code.
        return found if found and found.signature.args == tuple(types) else None

    def save_overload(self, types: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(types, compiled)  # type: ignore[no-untyped-call]


def enable_cache(kernel: Any) -> None:
    """Does what `cache=True` does, but in our folder. The user's own setting is put back."""
    if (folder := kernel_folder()) is None:
        return
    users_folder, CONFIG.CACHE_DIR = CONFIG.CACHE_DIR, str(folder)
    try:
        with suppress(RuntimeError):  # numba found no folder that it can write
            found = _ForgivingCache(kernel.py_func)  # type: ignore[no-untyped-call]
            if Path(found.cache_path).is_relative_to(folder):
                kernel._cache = found
    finally:
        CONFIG.CACHE_DIR = users_folder


def is_ready(kernel: Any, *, given_none: bool = False) -> bool:
    """Whether a kernel is loaded or cached, so that calling it will compile nothing.

    A kernel is compiled once more for calls in which an argument is `None`.
    """
    signatures = [*kernel.signatures]
    with suppress(Exception):  # the kernel may have no cache, and its index may be damaged
        folder, index = Path(kernel.stats.cache_path), kernel._cache._cache_file._load_index()
        signatures += [types for (types, *_), file in index.items() if (folder / file).exists()]
    return any((numba.none in types) == given_none for types in signatures)
