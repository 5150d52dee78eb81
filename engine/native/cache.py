"""Where compiled kernels are kept.

This uses private parts of numba, so pyproject.toml allows no version newer than was tested.
"""

import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

from .fingerprints import arguments_fingerprint, code_fingerprint

PYTHON = f"py{sys.version_info.major}{sys.version_info.minor}{getattr(sys, 'abiflags', '')}"


class KernelCache(FunctionCache):
    """numba's cache, but with fingerprints in its files' names, and never a cause of failure.

    numba writes an index first, and the code afterwards under a name that it has used before. If
    that second write failed, the new index would point to the old code.
    """

    def __init__(self, kernel: Any) -> None:
        function = kernel.py_func
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._kernel = kernel
        self._title = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"

    @cached_property
    def _prefix(self) -> str:
        """Worked out at the first call, when all that the kernel uses has been defined."""
        return f"{self._title}-{code_fingerprint(self._kernel)}"

    def _choose_files(self, types: Any) -> None:
        name = f"{self._prefix}-{arguments_fingerprint(types)}.{PYTHON}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, name)  # type: ignore[no-untyped-call]

    def _remove_outdated_files(self) -> None:
        for file in Path(self.cache_path).glob(f"{self._title}-*.{PYTHON}.*"):
            if not file.name.startswith(self._prefix):
                file.unlink(missing_ok=True)

    def has_files(self) -> bool:
        return any(Path(self.cache_path).glob(f"{self._prefix}-*.{PYTHON}.nbi"))

    def load_overload(self, types: Any, context: Any) -> Any:
        try:
            self._choose_files(types)
            return super().load_overload(types, context)  # type: ignore[no-untyped-call]
        except Exception:  # a damaged file can raise anything when it is unpickled
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, types: Any, compiled: Any) -> None:
        with suppress(Exception):
            self._choose_files(types)
            super().save_overload(types, compiled)  # type: ignore[no-untyped-call]
            self._remove_outdated_files()
