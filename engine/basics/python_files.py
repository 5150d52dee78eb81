"""Runs the Python file in which a user keeps a game, a policy or a reducer."""

import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import USER_FAULTS, GameError, UsageError
from .given import user_path


@cache
def _run_file(path: Path, source: bytes) -> ModuleType:
    module = ModuleType(f"twentyone_file_{abs(hash((path, source)))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # attrs resolves annotations through this
    sys.path += {str(path.parent)} - {*sys.path}  # as for a script, modules beside it import
    exec(compile(source, path, "exec"), vars(module))
    return module


def load_from_file(reference: str) -> Any:
    """The object that `FILE.py:NAME` names. This runs the file, so a log never gets to call it."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise UsageError(
            f"write {reference!r} as FILE.py:NAME, with the name that the file defines"
        )
    path = user_path(file).resolve()
    try:
        module = _run_file(path, path.read_bytes())
    except USER_FAULTS as error:
        raise GameError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise UsageError(f"{file} defines no {name}; check the name after the colon")
    return getattr(module, name)
