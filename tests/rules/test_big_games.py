"""A game without a graph: its quick loop, its processes and its cluster."""

import os
import signal
import time
from concurrent.futures import wait
from pathlib import Path

import psutil
import pytest
from forge import Forgery
from gain_games import Fee, Tolls
from odd_games import ROOT
from odd_rules import wavering
from program import start

from twentyone.engine import (
    Blackjack,
    ClusterError,
    Dice,
    GameError,
    Pig,
    UsageError,
    simulate,
    sweep,
)
from twentyone.engine.backends.any_rules import graphs, without_graph
from twentyone.engine.games.registry import find_game
from twentyone.engine.play.plain_kernels import PlainKernels
from twentyone.engine.run.seating import match_for
from twentyone.engine.workers import pools
from twentyone.engine.workers.workers import Workers
from twentyone.replays import audit, open_log, play, record

FARKLE = f"{ROOT}/docs/examples/farkle.py:Farkle"
WALK = """
import os
import threading
from functools import cache
from attrs import frozen
from twentyone.engine import Die, Over, Rules, ToMove

HELD = {held}

@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

@frozen
class Walk(Rules):
    name = "walk"
    moves = {{"roll": Die(6)}}

    def initial(self):
        return ()

    def turn(self, state):
        if len(state) < 12:
            return ToMove(0, ["roll"])
        if HELD is None and os.getpid() != {parent}:
            open({mark!r}, "w").close()
            assert {in_workers}
        return Over([fibonacci(state[0]) + sum(state)])

    def evolve(self, state, event):
        return state + event.drawn
"""


def walk(held=None, in_workers=True):
    """A game from a file that no worker has. It leaves a mark if another process plays it."""
    mark = str(Path("elsewhere").resolve())
    text = WALK.format(held=held, parent=os.getpid(), mark=mark, in_workers=in_workers)
    Path("walk.py").write_text(text)
    game = find_game("walk.py:Walk")()
    Path("walk.py").unlink()
    return game


def was_played_elsewhere():
    found = Path("elsewhere").exists()
    Path("elsewhere").unlink(missing_ok=True)
    return found


@pytest.fixture
def eager_processes(monkeypatch):
    """Every task goes to a process, however short the run is."""
    monkeypatch.setattr(pools, "SECONDS_ALONE", 0)
    monkeypatch.setattr(pools.Processes, "_is_ready", lambda _, task: bool(wait([task])))


@pytest.mark.parametrize("blocks", [1, 32])
@pytest.mark.parametrize(
    ("game", "seats"),
    [
        (Pig(20, 3), [8, "random", wavering]),
        (Tolls(), ["random"]),
        (Fee(), ["random"]),
        (find_game(FARKLE)(goal=1000), [300, "random"]),
    ],
    ids=["pig", "tolls", "fee", "farkle"],
)
def test_the_quick_loop_plays_the_steppers_rounds(monkeypatch, game, seats, blocks):
    monkeypatch.setattr(without_graph, "BATCH_BLOCKS", blocks)
    match, rounds = match_for(game, seats=seats), range(2**32 - 70, 2**32 + 70)
    quick, plain = without_graph.WithoutGraph(match).simulator(), PlainKernels(match).simulator()
    assert quick.write(2**64 - 1, rounds) == plain.write(2**64 - 1, rounds)


def test_farkle_is_explored_once_and_only_briefly(monkeypatch):
    explored, explore = [], graphs.explore

    def watched(referee, watch, **options):
        explored.append(0)

        def note(states, edges):
            explored[-1] = edges
            watch(states, edges)

        return explore(referee, note, **options)

    monkeypatch.setattr(graphs, "explore", watched)
    simulate(find_game(FARKLE)(), 300, seed=1, workers=1)
    assert len(explored) == 1 and explored[0] < 21_000


def test_a_small_run_starts_no_process(monkeypatch):
    monkeypatch.setattr(pools, "perf_counter", lambda: 0)
    monkeypatch.setattr(pools.Processes, "_send", lambda *_: pytest.fail("a pool was started"))
    assert simulate(walk(), 600, seed=1, workers=2).cell().rounds == 600
    monkeypatch.setattr(pools, "SECONDS_ALONE", 0)
    assert simulate(Dice(), 90, seed=1, workers=2).cell().rounds == 90


def check_same_results_elsewhere(**workers):
    game = walk()
    alone = record("alone.t21", game, 900, seed=1, workers=1)
    assert not was_played_elsewhere()
    assert record("shared.t21", game, 900, seed=1, **workers) == alone and was_played_elsewhere()
    assert audit("alone.t21", game=game, digest=alone.digest, **workers) and was_played_elsewhere()
    assert sweep(game, 900, seed=1, **workers).cells == alone.cells and was_played_elsewhere()
    asked = {"seed": 1, "by": "payoff"}
    assert simulate(game, 900, **asked, **workers) == simulate(game, 900, **asked, workers=1)

    forgery = Forgery.of("alone.t21")
    forgery.chunks[0][700] = forgery.chunks[0][0]
    found = audit(forgery.write(), game=game, **workers)
    assert (found.status, found.first_bad_round) == ("seed-mismatch", 701)
    with pytest.raises(GameError, match=r"walk fails in the state .* AssertionError"):
        simulate(walk(in_workers=False), 900, seed=1, **workers)


@pytest.mark.slow
@pytest.mark.usefixtures("eager_processes")
def test_processes_give_the_results_of_one_core():
    check_same_results_elsewhere(workers=2)


@pytest.mark.slow
def test_a_cluster_gives_the_results_of_one_core(cluster):
    check_same_results_elsewhere(scheduler=cluster.scheduler_address)


@pytest.mark.slow
@pytest.mark.usefixtures("eager_processes")
@pytest.mark.parametrize(
    ("held", "cause"),
    [
        ("threading.Lock()", "cannot pickle"),
        ("type('Odd', (), {'__reduce__': lambda _: (int, ('odd',))})()", "invalid literal"),
    ],
)
def test_a_game_that_cannot_be_sent_says_why(cluster, held, cause):
    game = walk(held)
    with pytest.warns(UserWarning, match=f"runs on one core, since .* cannot be sent .*{cause}"):
        assert simulate(game, 600, seed=1, workers=2) == simulate(game, 600, seed=1, workers=1)
    with pytest.raises(ClusterError, match=f"cannot be sent .*{cause}"):
        record("run.t21", game, 600, scheduler=cluster.scheduler_address)
    assert not Path("run.t21").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("eager_processes", "small_chunks")
@pytest.mark.parametrize("error", [ClusterError, KeyboardInterrupt])
def test_a_run_resumes_after_a_dead_worker_or_ctrl_c(error):
    game, others, workers = walk(), {*psutil.Process().children()}, []

    def stop(_):
        if not workers:
            started = {*psutil.Process().children()} - others
            workers.extend(each for each in started if "LokyProcess" in " ".join(each.cmdline()))
            for worker in workers:
                worker.send_signal(signal.SIGINT if error is KeyboardInterrupt else signal.SIGKILL)
            if error is KeyboardInterrupt:
                raise KeyboardInterrupt

    with pytest.raises(error):
        record("run.t21", game, 10**5, seed=1, workers=2, progress=stop)
    assert len(workers) == 2 and not any(worker.is_running() for worker in workers)
    rounds = len(open_log("run.t21", game)) + 20
    resumed = record("run.t21", game, rounds, resume=True, workers=1)
    assert resumed.digest == record("whole.t21", game, rounds, seed=1, workers=1).digest


@pytest.mark.slow
@pytest.mark.usefixtures("kernels")
def test_a_large_graph_goes_to_a_cluster_once(cluster, monkeypatch):
    from twentyone.engine.workers import cluster as remote

    jobs, submit = [], remote._CheckingExecutor.submit

    def noting(executor, run, job, items):
        jobs.append(job)
        return submit(executor, run, job, items)

    monkeypatch.setattr(remote._CheckingExecutor, "submit", noting)
    there = record("there.t21", Pig(40), 40_000, seed=1, scheduler=cluster.scheduler_address)
    assert len(jobs) == 5 and len({job.key for job in jobs}) == 1
    assert there == record("here.t21", Pig(40), 40_000, seed=1)
    assert audit("here.t21", scheduler=cluster.scheduler_address)


@pytest.mark.slow
def test_even_a_small_run_uses_the_cluster(cluster, monkeypatch):
    runs = [
        (Dice(), {"player": "optimal"}),
        (Blackjack(), {"indices": "i18"}),
        (Pig(5), {"seats": ["optimal"]}),
    ]
    here = [record("here.t21", game, 20, seed=1, force=True, **more) for game, more in runs]
    monkeypatch.setattr(Workers, "map", lambda *_: pytest.fail("it ran here"))
    for (game, more), expected in zip(runs, here, strict=True):
        there = {"scheduler": cluster.scheduler_address}
        assert record("there.t21", game, 20, seed=1, force=True, **more, **there) == expected
        assert audit("there.t21", range(3, 9), **there)


@pytest.mark.slow
def test_a_cluster_refuses_to_audit_a_persons_moves(cluster):
    with play("live.t21", Pig(5), seed=1) as live:
        live.play_round(lambda _: live.legal_moves()[0])
    with pytest.raises(UsageError, match="audit it without --scheduler"):
        audit("live.t21", scheduler=cluster.scheduler_address)


@pytest.mark.slow
def test_no_worker_outlives_a_killed_run():
    with start(f"simulate {FARKLE} --rounds 30k --workers 2") as run:
        workers = []
        while len(workers) < 2:
            assert run.poll() is None
            time.sleep(0.1)
            children = psutil.Process(run.pid).children()
            workers = [each for each in children if "LokyProcess" in " ".join(each.cmdline())]
        run.kill()
        run.wait()
        run.communicate(timeout=100)  # The pipes stay open for as long as any worker lives.
