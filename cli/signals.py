"""Makes a request to stop end a command as Ctrl-C does, with its files in order."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


class Stopped(KeyboardInterrupt):
    """Its argument is the number of the signal."""


def exit_code(interrupt: KeyboardInterrupt) -> int:
    """What a shell reports for a program that this signal has ended."""
    return 128 + int(interrupt.args[0] if isinstance(interrupt, Stopped) else signal.SIGINT)


def _stop(number: int, _: object) -> None:
    raise Stopped(number)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Handles, for one command, the stop signals that nobody else handles or ignores."""
    allowed = threading.current_thread() is threading.main_thread()
    free = [each for each in STOP_SIGNALS if allowed and signal.getsignal(each) == signal.SIG_DFL]
    for each in free:
        signal.signal(each, _stop)
    try:
        yield
    finally:
        for each in free:
            signal.signal(each, signal.SIG_DFL)
