"""On macOS, a sync has to reach past the drive's own cache."""

import errno
import fcntl
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from twentyone.engine import Dice
from twentyone.replays import WriteError, audit, record, recover

F_FULLFSYNC = 51


def on_macos(monkeypatch, full_sync):
    real = fcntl.fcntl

    def control(descriptor, command, *more):
        return full_sync(descriptor) if command == F_FULLFSYNC else real(descriptor, command, *more)

    monkeypatch.setattr("twentyone.replays.disk.outputs.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)


def failing_with(code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    return fail


def test_logs_and_whole_outputs_are_flushed_to_their_last_byte(monkeypatch):
    flushed = []
    on_macos(monkeypatch, lambda descriptor: flushed.append(os.fstat(descriptor)))
    record("run.t21", Dice(), 9)
    recover("run.t21", "copy.t21")
    for status in (Path("run.t21").stat(), Path("copy.t21").stat()):
        assert (status.st_ino, status.st_size) in [(s.st_ino, s.st_size) for s in flushed]


def test_a_drive_that_cannot_flush_takes_a_log(monkeypatch):
    on_macos(monkeypatch, failing_with(errno.ENOTSUP))
    assert audit("run.t21", digest=record("run.t21", Dice(), 9).digest)


def test_a_flush_that_fails_is_an_error(monkeypatch):
    on_macos(monkeypatch, failing_with(errno.EIO))
    with pytest.raises(WriteError):
        record("run.t21", Dice(), 9)
