"""The small text files that people hand to the library."""

from pathlib import Path

from .errors import LimitError, UsageError

MAX_TEXT_BYTES = 2**26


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
