"""Every command that writes, against a log that exists or is being written, under each mishap."""

import errno
import fcntl
import multiprocessing
import os
import shutil
import signal
import stat
from itertools import count
from pathlib import Path

import program
import pytest
from mishaps import failing, killed_at

from twentyone.engine import Dice, Move, UsageError
from twentyone.replays import WriteError, audit, export, open_log, play, record, recover
from twentyone.replays.disk.locks import is_being_written

SWEPT = "dice-player-17-dealer-17.t21"
SWEEP = "sweep dice --player 17 --dealer 17 --rounds 20 --seed 2 --workers 1"
REPLACERS = {
    "simulate dice --rounds 20 --seed 2 --workers 1 --force --out": "out.t21",
    "play dice --rounds 2 --seed 2 --force --out": "out.t21",
    f"{SWEEP} --force --out .": SWEPT,
    "recover source.t21 --workers 1 --force --out": "out.t21",
    "export source.t21 --force --out": "out.csv",
    "export source.t21 --per round --force --out": "out.parquet",
    "report source.t21 --workers 1 --force --out": "out.html",
    f"{SWEEP} --force --report": "out.html",
    "solve dice --player 17 --dealer 17 --force --report": "out.html",
}
RESUMERS = {
    "simulate dice --rounds 30 --workers 1 --resume --out": "out.t21",
    "play dice --rounds 5 --resume --out": "out.t21",
    "play dice --rounds 5 --hints --resume --out": "out.t21",
    f"{SWEEP} --resume --out .": SWEPT,
}
MISHAPS = [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt(), "kill"]


def hold(_):
    return Move.HOLD


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def restore(saved):
    for path in Path().iterdir():
        path.unlink()
    for name, data in saved.items():
        Path(name).write_bytes(data)


def whole_line(line, target):
    return line if line.endswith(" .") else f"{line} {target}"


def attempts(cli, monkeypatch, line, mishap):
    """Runs the command on today's files once for each of its writes, which meets the mishap.

    Each attempt gives what the user was told, or `None` after a kill.
    """
    saved = files()
    cli(line, typed="h\n" * 9)  # so that no attempt has to import or compile
    for nth in count(1):
        restore(saved)
        if mishap == "kill":
            if not killed_at(monkeypatch, nth, lambda: cli(line, typed="h\n" * 9)):
                break
            yield None
            continue
        with monkeypatch.context() as patch:
            failing(patch, nth, mishap)
            ran = cli(line, typed="h\n" * 9)
        if ran.code == 0:
            break
        assert ran.code == (1 if isinstance(mishap, OSError) else 130)
        assert not [name for name in files() if name.startswith(".")]
        yield ran.err
    assert nth > 2


@pytest.fixture(autouse=True)
def _source(small_chunks, _in_a_scratch_folder, monkeypatch):
    monkeypatch.setattr("twentyone.cli.views.report.charts_of", lambda *_: {})  # they are slow
    record("source.t21", Dice(), 20, seed=3)


@pytest.mark.slow
@pytest.mark.parametrize("mishap", MISHAPS, ids=repr)
@pytest.mark.parametrize("line", REPLACERS)
def test_an_old_log_survives_until_what_replaces_it_is_complete(cli, monkeypatch, line, mishap):
    target = Path(REPLACERS[line])
    line = whole_line(line, target)
    record(target, Dice(), 11, seed=1)
    old = target.read_bytes()
    assert cli(line, typed="h\n" * 9).code == 0
    new = target.read_bytes()
    target.write_bytes(old)
    for told in attempts(cli, monkeypatch, line, mishap):
        places = [name for name, data in files().items() if data == old]
        if not places:
            assert target.read_bytes() == new or (line.startswith("play") and audit(target))
        elif told and places != [target.name]:
            assert f"The old file is kept as {Path(places[0]).resolve()}" in told
        assert cli(line, typed="h\n" * 9).code == 0 and target.read_bytes() == new
        assert not [name for name in files() if name.startswith(".")]
        assert all(files()[name] == old for name in places if name != target.name)
    assert set(files()) == {"source.t21", target.name}


@pytest.mark.slow
@pytest.mark.parametrize("mishap", MISHAPS, ids=repr)
@pytest.mark.parametrize("line", RESUMERS)
def test_resuming_loses_no_finished_round(cli, monkeypatch, line, mishap):
    target = Path(RESUMERS[line])
    if line.startswith("play"):
        cli(f"play dice --rounds 3 --seed 2 --out {target}", typed="h\n" * 9)
    else:
        record(target, Dice(), 11, seed=2)  # its last chunk is short
    held, line = list(open_log(target)), whole_line(line, target)
    resumed = set()
    for _ in attempts(cli, monkeypatch, line, mishap):
        assert audit(target, workers=1).status in ("ok", "unfinished")
        assert [open_log(target)[each.number] for each in held] == held
        assert cli(line, typed="h\n" * 9).code == 0
        resumed.add(target.read_bytes())
    assert resumed == {target.read_bytes()} and set(files()) == {"source.t21", target.name}


@pytest.mark.parametrize("alias", [None, os.symlink, os.link, os.rename])
@pytest.mark.parametrize("line", REPLACERS | RESUMERS)
def test_no_command_writes_a_log_that_is_being_written(cli, monkeypatch, line, alias):
    monkeypatch.setattr("twentyone.replays.disk.locks.PAUSE", 0)
    target = (REPLACERS | RESUMERS)[line]
    with play("live" if alias else target, Dice(), seed=2) as live:
        live.play_round(hold)
        if alias:
            alias("live", target)
        before = files()
        ran = cli(whole_line(line, target))
        assert ran.code == 1 and "another program is writing" in ran.err and files() == before
        live.play_round(hold)
    assert audit(target, digest=live.digest).rounds == 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_keep_a_finished_log_locked():
    forking = multiprocessing.get_context("fork")
    may_end = forking.Event()
    child = forking.Process(target=may_end.wait)
    with play("live.t21", Dice(), seed=2) as live:
        live.play_round(hold)
        child.start()
    try:
        with play("live.t21", Dice(), resume=True) as live:
            live.play_round(hold)
    finally:
        may_end.set()
        child.join()
    assert audit("live.t21").rounds == 2


@pytest.mark.parametrize("line", REPLACERS)
def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_is_refused(cli, monkeypatch, line):
    target = Path(REPLACERS[line])
    line = whole_line(line, target)
    target.write_bytes(b"old")
    target.chmod(0o400)
    with monkeypatch.context() as patch:  # as for any user but root, who may write every file
        patch.setattr(
            os, "access", lambda file, way: not way & os.W_OK or Path(file).stat().st_mode & 0o200
        )
        ran = cli(line, typed="h\n" * 9)
    assert ran.code == 1 and "it is read-only" in ran.err and target.read_bytes() == b"old"
    target.chmod(0o600)
    assert cli(line, typed="h\n" * 9).code == 0 and target.read_bytes() != b"old"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_a_log_cannot_be_started_where_an_export_is_under_way():
    def intrude(_):
        with pytest.raises(WriteError, match="another program is writing"):
            record("out.csv", Dice(), 5)

    assert export("source.t21", "out.csv", per="round", progress=intrude).rows == 20


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=str)
def test_a_signal_to_stop_leaves_only_whole_files(cli, monkeypatch, blow):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(blow))
    assert cli("export source.t21 --out rows.csv").code == 128 + blow
    assert set(files()) == {"source.t21"} and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_real_limit_on_file_size_spares_the_old_log(no_bytecode):
    import resource

    before = files()
    ran = program.run(
        "simulate dice --rounds 1M --force --out source.t21",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
    )
    assert ran.returncode == 1 and "source.t21 is as it was" in ran.stderr and files() == before


@pytest.mark.parametrize("out", ["new.t21", "source.t21 --force"])
def test_quitting_before_any_round_changes_no_file(cli, out):
    before = files()
    ran = cli(f"play dice --out {out}", typed="q\n")
    assert ran.code == 0 and "nothing was recorded" in ran.out and files() == before


@pytest.fixture
def no_locks(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)


@pytest.mark.usefixtures("no_locks")
@pytest.mark.parametrize("line", REPLACERS | RESUMERS)
def test_a_drive_without_locks_has_one_writer_too(cli, monkeypatch, line):
    monkeypatch.setattr("twentyone.replays.disk.locks.PAUSE", 0)
    target = (REPLACERS | RESUMERS)[line]
    with play(target, Dice(), seed=2) as live:
        live.play_round(hold)
        before = files()
        ran = cli(whole_line(line, target))
        assert ran.code == 1 and "another program is writing" in ran.err and files() == before
        assert is_being_written(Path(target))
        live.play_round(hold)
    assert audit(target, digest=live.digest).rounds == 2


@pytest.mark.usefixtures("no_locks")
def test_a_killed_writer_on_a_drive_without_locks_does_not_block_resuming(cli, monkeypatch):
    def play_and_die():
        with play("run.t21", Dice(), seed=2) as live:
            live.play_round(hold)
            os.kill(os.getpid(), signal.SIGKILL)

    assert killed_at(monkeypatch, 10**6, play_and_die) and [*Path().glob(".*.writer")]
    assert cli("play dice --resume --rounds 2 --out run.t21", typed="h\n" * 9).code == 0
    assert audit("run.t21").rounds >= 2 and set(files()) == {"source.t21", "run.t21"}


@pytest.mark.usefixtures("no_locks")
def test_a_drive_without_locks_records():
    assert audit("run.t21", digest=record("run.t21", Dice(), 5).digest)
    assert set(files()) == {"source.t21", "run.t21"}


@pytest.mark.parametrize(("call", "code"), [("open", errno.EACCES), ("fsync", errno.EINVAL)])
def test_a_folder_that_cannot_be_synced_takes_a_log(monkeypatch, call, code):
    real = getattr(os, call)

    def refuse_folders(file, *more):
        if os.path.exists(file) and stat.S_ISDIR(os.stat(file).st_mode):  # noqa: PTH110, PTH116
            raise OSError(code, os.strerror(code))
        return real(file, *more)

    monkeypatch.setattr(os, call, refuse_folders)
    assert audit("run.t21", digest=record("run.t21", Dice(), 5).digest)


def test_files_that_a_share_numbers_alike_are_told_apart(cli, monkeypatch):
    real = Path.stat

    def without_numbers(path, **options):
        status = real(path, **options)
        return status if path.name[:1] == "." else os.stat_result((status[0], 0, *status[2:]))

    record("other.t21", Dice(), 20, seed=4)
    shutil.copy("other.t21", "copy.t21")
    monkeypatch.setattr(Path, "stat", without_numbers)
    assert cli("stats source.t21 other.t21").code == 0
    assert cli("recover source.t21 --force --out copy.t21").code == 0
    assert "given twice" in cli("stats source.t21 ./source.t21").err


@pytest.mark.parametrize("option", ["force", "resume", "compress"])
def test_a_word_is_not_taken_for_true(option):
    before = files()
    calls = [lambda **given: record("source.t21", Dice(), 30, **given)]
    calls += [lambda **given: play("source.t21", Dice(), **given).__enter__()]
    if option != "resume":
        calls += [lambda **given: recover("source.t21", "new.t21", **given)]
    for call in calls:
        with pytest.raises(UsageError, match=f"{option} must be True or False"):
            call(**{option: "no"})
    assert files() == before
