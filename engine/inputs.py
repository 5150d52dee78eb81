"""What people hand to the library: typed words, lists, text files and Python files."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import USER_FAULTS, GameError, LimitError, UsageError

MAX_TEXT_BYTES = 2**26


def folded(text: str) -> str:
    """The text in lower case, with plain digits, spaces and dashes."""
    return re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text)).lower()


def as_list(given: Any) -> list[Any]:
    """A list of what is given, which may be several values, one value, or `None` for none."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if is_many else [] if given is None else [given]


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def read_text(path: Path) -> str:
    """The file as UTF-8, with or without a byte order mark, and with any line ends."""
    try:
        if not path.is_file():
            raise UsageError(f"there is no file {path}; check the path")
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise LimitError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 2**20} MiB")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise UsageError(f'{path} is not UTF-8 text; save it as "CSV UTF-8"') from None


def user_path(given: str | os.PathLike[str]) -> Path:
    """The path with `~` expanded. Without such a home folder it stays as it is."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path's own method raises then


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


def readable_again(given: Any) -> Any:
    """An iterator as a list, and anything else as it is."""
    return [*given] if isinstance(given, Iterator) else given
