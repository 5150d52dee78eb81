"""A small job compiles nothing, and gives what the kernels would have given."""

from collections import defaultdict
from pathlib import Path

import program
import pytest

from twentyone.engine import Blackjack, Dice, Pig, Solitaire
from twentyone.engine.backends.blackjack.shoe_solver import ShoeSolver
from twentyone.engine.backends.draw_or_hold.backend import GameKernels
from twentyone.engine.play import seeded as choosing
from twentyone.engine.play.kernels import Job
from twentyone.engine.run.seating import match_for
from twentyone.replays import record, stats


def first_run(line):
    empty = str(Path("empty").absolute())
    ran = program.run(line, env={"NUMBA_CACHE_DIR": empty, "XDG_CACHE_HOME": empty})
    assert ran.returncode == 0, ran.stderr
    return ran


@pytest.mark.parametrize(
    ("flags", "game", "rounds"),
    [
        ("dice", Dice(), 1000),
        pytest.param("solitaire --lower-bound 17", Solitaire(17), 1000, marks=pytest.mark.slow),
        pytest.param("pig --rule goal=30", Pig(30), 100, marks=pytest.mark.slow),
        pytest.param("blackjack --player 17", Blackjack(), 1000, marks=pytest.mark.slow),
    ],
)
def test_a_small_first_run_compiles_nothing_and_writes_the_same_log(
    flags, game, rounds, always_kernels
):
    lines = f"simulate {flags} --rounds {rounds} --seed 1 --out a.t21", "audit a.t21", "stats a.t21"
    runs = [*map(first_run, lines)]
    assert [ran.stderr for ran in runs] == [""] * 3 and not [*Path("empty").rglob("*.nbi")]
    record("b.t21", game, rounds, seed=1, player=17 if "--player" in flags else None)
    assert Path("a.t21").read_bytes() == Path("b.t21").read_bytes()
    assert f"{stats('b.t21').cell().win:.1%}"[:-2] in runs[-1].stdout


def test_a_screen_says_how_to_get_an_exact_value_that_would_keep_it_waiting(cli, monkeypatch):
    record("run.t21", Blackjack(), 50, seed=1)
    assert "+0.406%" in cli("stats run.t21").out
    monkeypatch.setattr(ShoeSolver, "is_ready", False)
    brief = cli("stats run.t21").words
    assert "+0.406%" not in brief and "which --full or --json does" in brief
    assert "+0.406%" in cli("stats run.t21 --full").out
    assert cli("stats run.t21 --json").json["cells"][0]["exact"]["edge"] == pytest.approx(
        0.00406, abs=1e-5
    )


def test_the_rule_goes_by_size_by_what_is_compiled_and_by_earlier_small_jobs(monkeypatch):
    monkeypatch.setattr(choosing, "_given_to_reducers", defaultdict(float))
    match = match_for(Dice())

    def needs_kernels(rounds, are_ready):
        monkeypatch.setattr(GameKernels, "are_ready", lambda *_: are_ready)
        return choosing.needs_kernels(match, rounds, Job.PLAY)

    assert needs_kernels(10**6, False) and needs_kernels(3000, True) and not needs_kernels(50, True)
    assert [needs_kernels(3000, False) for _ in range(4)] == [False, False, False, True]


@pytest.mark.slow
def test_each_wait_says_once_what_it_is_for():
    waits = first_run("simulate blackjack --rounds 20k").stderr.splitlines()
    assert [line.split(".")[0] for line in waits] == [
        "First run: compiling kernels to work out exact values",
        "First run: compiling kernels to play rounds fast",
    ]
    assert first_run("simulate blackjack --rounds 2k").stderr == ""
