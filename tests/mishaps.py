"""Makes the nth change to the disk fail, or kills the process in the middle of it."""

import os
import signal
import warnings
from itertools import count

CHANGES = ("write", "fsync", "ftruncate", "rename", "replace")


def _interfering(monkeypatch, nth, act):
    calls = count(1)

    def patch(name):
        real = getattr(os, name)

        def call(file, *arguments):
            if next(calls) == nth:
                if name == "write":  # it gets halfway first
                    real(file, arguments[0][: len(arguments[0]) // 2])
                act()
            return real(file, *arguments)

        monkeypatch.setattr(os, name, call)

    for name in CHANGES:
        patch(name)


def failing(monkeypatch, nth, error):
    def fail():
        raise type(error)(*error.args)

    _interfering(monkeypatch, nth, fail)


def killed_at(monkeypatch, nth, work):
    """Does the work in a child process. True if that got as far as the nth change, and died."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            _interfering(monkeypatch, nth, lambda: os.kill(os.getpid(), signal.SIGKILL))
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])
