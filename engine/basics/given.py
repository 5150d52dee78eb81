"""What people hand to the library: typed words, lists, and small text files."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import LimitError, UsageError

MAX_TEXT_BYTES = 2**26


def folded(text: str) -> str:
    """In lower case, with plain digits, spaces and dashes."""
    return re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text)).lower()


def as_list(given: Any) -> list[Any]:
    """Several values, one, or `None` for none."""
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
