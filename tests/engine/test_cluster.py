import os
import shutil
import signal
import socket

import pytest
from distributed import Client, LocalCluster
from odd_games import PIG, ROOT

from twentyone.engine import ClusterError, Dice, simulate, sweep
from twentyone.replays import record


@pytest.mark.slow
def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster, cli):
    address = cluster.scheduler_address
    assert sweep(Dice(), 140_000, seed=1) == sweep(Dice(), 140_000, seed=1, scheduler=address)

    asked = {"seed": 1, "by": "player_first", "where": "dealer_draws>4"}
    assert simulate(Dice(), 70_000, **asked) == simulate(Dice(), 70_000, scheduler=address, **asked)

    line = f"simulate {PIG} --rounds 200k --seed 2 --json --compress --out"
    assert cli(line, "here.t21").json == cli(line, "there.t21", "--scheduler", address).json

    line = "simulate blackjack --rounds 140k --seed 2 --bets 2:4 --json --force --out"
    assert cli(line, "here.t21").json == cli(line, "there.t21", "--scheduler", address).json

    with Client(address, set_as_default=False) as client:
        victims = list(client.run(os.getpid).values())[:1]

    def kill_a_worker(_):
        while victims:
            os.kill(victims.pop(), signal.SIGKILL)

    remote = record(
        "remote.t21", Dice(), 2_000_000, seed=3, scheduler=address, progress=kill_a_worker
    )
    assert not victims and remote == record("local.t21", Dice(), 2_000_000, seed=3)


@pytest.mark.slow
def test_an_unreachable_scheduler_is_a_clear_error(cli, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        ran = cli(f"simulate dice --rounds 10 --out run.t21 --scheduler {address}")
    assert ran.code == 2 and f"cannot reach a Dask scheduler at '{address}'" in ran.err
    assert not (tmp_path / "run.t21").exists()


@pytest.mark.slow
def test_a_cluster_that_loses_its_last_worker_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("twentyone.engine.workers.cluster.WORKER_SECONDS", 0.2)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as own,
        pytest.raises(ClusterError, match=r"no workers|gave up"),
    ):
        simulate(Dice(), 10**12, scheduler=own.scheduler_address, progress=lambda _: own.scale(0))


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused_also_if_it_joins_late(tmp_path, monkeypatch):
    for package in ("events", "engine", "replays"):
        skipped = shutil.ignore_patterns("*.nb?")
        shutil.copytree(ROOT / package, tmp_path / "twentyone" / package, ignore=skipped)
    with (tmp_path / "twentyone/events/codebook.py").open("a") as file:
        file.write("ANOTHER_RELEASE = True\n")
    monkeypatch.syspath_prepend(tmp_path)  # a new worker imports the copy
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as own:
        with pytest.raises(ClusterError, match=r"the worker at tcp.* version of twentyone"):
            record("run.t21", Dice(), 1000, scheduler=own.scheduler_address)
        monkeypatch.setattr("twentyone.engine.workers.cluster._refuse_other_code", lambda _: None)
        with pytest.raises(ClusterError, match=r"a worker does not have .* version of twentyone"):
            record("run.t21", Dice(), 1000, scheduler=own.scheduler_address)
    assert not (tmp_path / "run.t21").exists()
