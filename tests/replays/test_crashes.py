import errno
import os
import signal
import time
from itertools import count, islice
from pathlib import Path

import program
import pytest
from mishaps import failing

from twentyone.engine import Blackjack, Dice, Move, Solitaire, UsageError
from twentyone.replays import LogError, WriteError, audit, open_log, play, record, recover
from twentyone.replays.format import reader

LOG = Path("run.t21")


def hold(_):
    return Move.HOLD


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "compress"), [(Dice(), False), (Dice(), True), (Blackjack(1), False)]
)
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_simulation_resumes_to_the_same_bytes_whichever_write_fails(
    small_chunks, monkeypatch, game, compress, error
):
    run = {"seed": 1, "compress": compress, "workers": 1}
    whole = record("whole.t21", game, 30, **run)
    for nth in count(1):
        done = []
        with monkeypatch.context() as patch:
            failing(patch, nth, error)
            try:
                record(LOG, game, 30, progress=done.append, **run)
                break
            except (WriteError, KeyboardInterrupt):
                pass
        if LOG.exists():
            found = audit(LOG)
            assert found.status in ("ok", "unfinished") and found.rounds >= sum(done)
        assert record(LOG, game, 30, resume=LOG.exists(), **run) == whole
        assert LOG.read_bytes() == Path("whole.t21").read_bytes()
        LOG.unlink()
    assert nth > 12


def test_a_live_game_keeps_every_announced_round_whichever_write_fails(monkeypatch):
    for nth in count(3):
        with monkeypatch.context() as patch:
            failing(patch, nth, OSError(errno.ENOSPC, "No space left"))
            try:
                with play(LOG, Dice(), seed=1, force=True) as live:
                    for _ in range(3):
                        live.play_round(hold)
                break
            except WriteError:
                pass
        if live.score.total():
            found = audit(LOG)
            assert found.status in ("ok", "unfinished") and found.rounds >= live.score.total()
    assert nth > 12


def test_success_means_that_the_last_byte_was_synced(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor)))
    record(LOG, Dice(), 100)
    recover(LOG, "copy.t21")
    with play("live.t21", Dice()) as live:
        live.play_round(hold)
        assert Path("live.t21").stat().st_size in [status.st_size for status in synced]
    for path in (LOG, Path("copy.t21"), Path("live.t21"), Path()):
        assert (path.stat().st_ino, path.stat().st_size) in [(s.st_ino, s.st_size) for s in synced]


@pytest.mark.slow
@pytest.mark.parametrize(("blow", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_simulation_resumes_to_the_digest_of_an_unbroken_run(cli, blow, code):
    with program.start(
        f"simulate dice --player 18 --rounds 1e12 --seed 7 --out {LOG} --workers 1"
    ) as process:
        while process.poll() is None and not (LOG.exists() and LOG.stat().st_size > 2_000_000):
            time.sleep(0.002)
        process.send_signal(blow)
        assert "Traceback" not in process.communicate()[1] and process.returncode == code
    found = audit(LOG)
    assert found.status == "unfinished" and found.rounds >= 2 * 65_536
    total = found.rounds + 100_000
    resumed = cli(f"simulate dice --resume --out {LOG} --rounds {total} --json")
    assert (
        resumed.json
        == cli(f"simulate dice --player 18 --seed 7 --out b.t21 --rounds {total} --json").json
    )


@pytest.mark.parametrize(
    ("blow", "status"), [(signal.SIGKILL, "unfinished"), (signal.SIGINT, "ok")]
)
def test_a_killed_live_game_keeps_its_rounds_and_resumes(cli, blow, status):
    with program.start(f"play dice --dice 2 --name Ada --seed 7 --out {LOG}") as process:
        process.stdin.write("h\nh\n")
        process.stdin.flush()
        list(islice((line for line in process.stdout if line.startswith("Round ")), 3))
        second = cli(f"play dice --resume --out {LOG}")
        assert second.code == 1 and "another program is writing" in second.err
        assert cli(f"simulate dice --rounds 1 --force --out {LOG}").code == 1
        process.send_signal(blow)
        process.wait()
    assert (audit(LOG).status, audit(LOG).rounds) == (status, 2)
    resumed = cli(f"play dice --resume --out {LOG} --rounds 4", typed="h\n" * 9)
    unbroken = cli("play dice --dice 2 --name Ada --seed 7 --out b.t21 --rounds 4", typed="h\n" * 9)
    assert resumed.out.splitlines()[-1] == unbroken.out.splitlines()[-1]  # the final score
    assert LOG.read_bytes() == Path("b.t21").read_bytes()


@pytest.mark.parametrize("first", [1, 5])
def test_a_complete_log_grows_to_a_new_total(small_chunks, first):
    record(LOG, Solitaire(17), 2, seed=1, first_round=first)
    for total in (2, 3, 12, 16, 30):
        whole = record("whole.t21", Solitaire(17), total, seed=1, first_round=first, force=True)
        assert record(LOG, Solitaire(17), total, resume=True) == whole


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"player": 19}, "player 17, not 19"),
        ({"game": Dice(sides=8)}, "sides 6, not 8"),
        ({"game": Solitaire(17)}, "not of solitaire"),
        ({"first_round": 2}, "first round 1, not 2"),
        ({"rounds": 5}, "already holds 20 rounds"),
    ],
)
def test_resume_leaves_a_log_with_other_settings_alone(change, cause):
    record(LOG, Dice(), 20, seed=1)
    before = LOG.read_bytes()
    with pytest.raises(UsageError, match=cause):
        record(LOG, **({"game": Dice(), "rounds": 50, "resume": True} | change))
    with pytest.raises(UsageError, match="is a simulation"), play(LOG, Dice(), resume=True):
        pass
    assert LOG.read_bytes() == before


def test_resume_leaves_a_corrupt_log_alone(cli):
    cli(f"play dice --out {LOG}", typed="h\nh\n")
    record("sim.t21", Dice(), 20, seed=1)
    for path, command in ((LOG, "play"), (Path("sim.t21"), "simulate")):
        data = bytearray(path.read_bytes())
        data[open_log(path).file.reader.start.offset + 111] ^= 1
        path.write_bytes(data)
        assert cli(f"{command} dice --resume --rounds 50 --out {path}").code == 1
        assert path.read_bytes() == data


def test_iterating_an_unfinished_log_gives_its_rounds_and_then_says_so(small_chunks):
    record(LOG, Dice(), 20, seed=1)
    LOG.write_bytes(LOG.read_bytes()[:-5])
    rounds = iter(open_log(LOG))
    assert [each.number for each in islice(rounds, 20)] == list(range(1, 21))
    with pytest.raises(LogError, match="unfinished"):
        next(rounds)


def test_a_game_that_is_over_writes_nowhere():
    with play(LOG, Dice(), seed=1) as live:
        pass
    with Path("thesis.txt").open("w"), pytest.raises(UsageError, match="game is over"):
        live.play_round(hold)
    assert Path("thesis.txt").read_text() == ""


@pytest.mark.slow
def test_a_sweep_resumes_with_its_recorded_settings_or_touches_nothing(cli):
    lists = "--player 17 --dealer 17-18 --out logs --json"
    cli(f"sweep dice --dice 2 --rounds 50 --seed 1 {lists}")
    Path("logs/dice-player-17-dealer-18.t21").write_bytes(b"")
    assert cli("sweep dice --dice 1 --rounds 99 --resume --out logs").code == 2
    assert len(list(Path("logs").iterdir())) == 2
    resumed = cli(f"sweep dice --rounds 99 --resume {lists}").json
    assert resumed == cli(f"sweep dice --dice 2 --rounds 99 --seed 1 --force {lists}").json


def test_a_log_that_is_kept_open_follows_its_file(small_chunks):
    record(LOG, Dice(), 11, seed=1)
    log = open_log(LOG)
    assert len(log) == 11
    digest = record(LOG, Dice(), 30, resume=True).digest
    assert (audit(log, digest=digest).status, len(log), log[-1].number) == ("ok", 30, 30)


@pytest.mark.parametrize("held", [11, 16])
def test_a_log_that_is_extended_during_its_audit_is_never_called_corrupt(
    small_chunks, monkeypatch, held
):
    def audit_while_extended_at(nth):
        reads, real = count(1), reader._opened

        def opened(path):
            if next(reads) == nth:
                record(LOG, Dice(), 30, resume=True, workers=1)
            return real(path)

        record(LOG, Dice(), held, seed=1, force=True)
        with monkeypatch.context() as patch:
            patch.setattr(reader, "_opened", opened)
            return audit(LOG, workers=1).status

    assert {audit_while_extended_at(nth) for nth in range(1, 9)} == {"ok", "unfinished"}


def test_the_seed_is_withheld_while_the_game_is_played(cli):
    with play(LOG, Dice(), seed=987654321) as live:
        live.play_round(hold)
        shown = [
            cli(f"{line} {LOG}").out for line in ("info", "info --json", "report --out a.html")
        ]
        assert "withheld" in shown[0] and '"seed": null' in shown[1]
        assert "987654321" not in "".join([*shown, Path("a.html").read_text(), repr(open_log(LOG))])
    assert cli(f"info {LOG} --json").json["seed"] == 987654321
