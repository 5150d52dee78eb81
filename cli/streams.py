"""Makes the standard streams behave alike on every system."""

import errno
import io
import os
import sys
from contextlib import suppress


def prepare_streams() -> None:
    """Any line end splits the input, and a character that a stream lacks is spelled out."""
    sys.stdin = sys.stdin or io.StringIO()  # a closed input is one that has ended
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives files and pipes its code page, where other systems give them UTF-8.
            encoding = "utf-8" if sys.platform == "win32" and not stream.isatty() else None
            with suppress(io.UnsupportedOperation):  # an input that was read from stays as it is
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
                if stream is sys.stdin:
                    stream.reconfigure(newline=None)
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # the classic console obeys colours only when asked


def is_closed_pipe(error: OSError) -> bool:
    """Whether the output's reader has left. Windows calls that an invalid argument."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def discard_output() -> None:
    """Leaves Python nothing to flush into an output that has failed."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
