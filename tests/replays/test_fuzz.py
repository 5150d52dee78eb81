"""Structure-aware mutations that keep every checksum valid, so they reach parser and kernels.

`make test-slow` runs more cases, and `make fuzz` many more. FUZZ_SEED picks other ones.
"""

import copy
import os
import random
import subprocess
import sys
from contextlib import suppress

import pytest
from forge import Forgery
from odd_games import ROOT

from twentyone.engine import Blackjack, Dice, Move, Pig, Solitaire, TwentyOneError
from twentyone.engine.backends.any_rules import backend as general
from twentyone.engine.play import seeded as choosing
from twentyone.replays import (
    audit,
    bankroll,
    export,
    info,
    open_log,
    play,
    record,
    recover,
    review,
    stats,
)
from twentyone.replays.analysis import reviews

CASES = int(os.environ.get("FUZZ_CASES", "20"))
SHOE_KERNEL_TESTS = (
    "kernels_equal_the_reducers",
    "checking_kernel_and_the_reducers_refuse_the_same_changes",
)
VALUES = [
    *(None, True, -1, 0, 1, 2, 3, 21, 101, 65_537, 2**32, 10**15, 2**63, 2**64 - 1, -(2**63), 1.5),
    *(
        "",
        "human",
        "optimal",
        "chase",
        "dice",
        "solitaire",
        "x.py:Game",
        "\x1b[31m",
        b"\xff",
        [],
        {},
        [[1]],
    ),
    *(
        {"name": "x", "moves": "dh"},
        {"name": "", "moves": "h" * 20},
        {"name": "x", "moves": "d?" * 10},
    ),
    *("random", {"function": "x"}, {"function": ""}, [20], ["optimal", "optimal"]),
]


def live(path):
    with play(path, Dice(), seed=1, name="Ada") as game:
        for _ in range(4):
            game.play_round(lambda state: Move.HOLD if state.player > 12 else Move.DRAW)


def live_shoe(path):
    with play(path, Blackjack(1, 0.2), seed=1) as game:
        for _ in range(5):
            game.play_round(lambda _: game.legal_moves()[-1])


def live_rules(path):
    with play(path, Pig(8), seats=["random", "human"], seed=1) as game:
        for _ in range(4):
            game.play_round(lambda _: "hold")


def odd_totals(state):
    return Move.HOLD if state.player % 2 else Move.DRAW


ORIGINALS = {
    "dice": lambda path: record(path, Dice(), 20, player=odd_totals, seed=1),
    "wide": lambda path: record(path, Dice(dice=3, target=6), 20, seed=1, compress=True),
    "cards": lambda path: record(path, Solitaire(14), 20, seed=1),
    "live": live,
    "shoe": lambda path: record(path, Blackjack(1, 0.9), 20, player=20, dealer=21, seed=1),
    "counted shoe": lambda path: record(path, Blackjack(1, 0.9), 20, indices="i18", seed=1),
    "live shoe": live_shoe,
    "rules": lambda path: record(path, Pig(8), 20, seats=["optimal", 4], seed=1),
    "rules by chance": lambda path: record(path, Pig(5, 3), 20, seats=["random"], seed=1),
    "live rules": live_rules,
}


def mutate_tree(rng, tree):
    key = rng.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if isinstance(tree[key], dict | list) and tree[key] and rng.random() < 0.8:
        mutate_tree(rng, tree[key])
    elif rng.random() < 0.15:
        del tree[key]
    else:
        tree[key] = rng.choice(VALUES)
    return tree


def mutate_bytes(rng, data):
    start = rng.randrange(len(data) + 1)
    byte = rng.choice([rng.randrange(256), rng.randrange(20), 0xCC, 0xCD])
    new = rng.choice(
        [b"", bytes([byte]), bytes([byte]) * 300, data[start // 2 :][:20], rng.randbytes(5)]
    )
    return data[:start] + new + data[start + rng.choice([0, 1, 1, 9, len(data)]) :]


def mutant(rng, forgery):
    victim = rng.randrange(len(forgery.chunks))

    def tamper(number, fields):
        if number == victim and rng.random() < 0.75:
            fields["content"] = mutate_bytes(rng, fields["content"])
        elif number == victim:
            name = rng.choice(["first", "rounds", "size", "length", "codec"])
            fields[name] = rng.choice([0, 1, 2, 7, 9, 255] + [2**32 - 1] * (name != "codec"))

    match rng.randrange(6):
        case 0 | 1:
            mutate_tree(rng, forgery.header)
            return forgery.write()
        case 3 if forgery.tables:
            mutate_tree(rng, forgery.tables)
            return forgery.write()
        case 2:
            return forgery.write(end=lambda summary: mutate_tree(rng, summary))
    return forgery.write(tamper=tamper)


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.slow] * (kind != "dice")) for kind in ORIGINALS]
)
def test_no_mutant_escapes_our_errors_or_passes_with_other_rounds(kind, small_chunks, monkeypatch):
    monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 2)
    monkeypatch.setattr(choosing, "FIRST_ROUNDS", 2)
    monkeypatch.setattr(general, "EDGES_AN_EVENT", 100)
    monkeypatch.setattr(reviews, "DETAILED_ROUNDS", 1)
    ORIGINALS[kind]("good.t21")
    original, good = Forgery.of("good.t21"), [each.events for each in open_log("good.t21")]
    readers = [
        info,
        review,
        lambda path: bankroll(path, 2, 3, workers=1),
        lambda path: stats(path, by="player_first", where="player_draws>1", workers=1),
        lambda path: stats(path, by="winner", where="moves>3", workers=1),
        lambda path: list(open_log(path)),
        lambda path: open_log(path)[-1],
        lambda path: stats(path, workers=1),
        lambda path: stats(path, rounds=range(2, 4), what_if=True, workers=1),
        lambda path: export(path, "rows.csv", per="round", force=True),
        lambda path: export(path, "rows.parquet", where="outcome=win", force=True),
    ]
    caught, cases = (
        0,
        CASES // (5 if "shoe" in kind else 2 if "rules" in kind else 1),
    )  # these take longer
    for case in range(cases):
        rng = random.Random(f"{os.environ.get('FUZZ_SEED')} {kind} {case}")
        path = mutant(rng, copy.deepcopy(original))
        for read in readers:
            with suppress(TwentyOneError):
                read(path)
        found = saved = None
        with suppress(TwentyOneError):
            found = audit(path, workers=1)
            saved = recover(path, "saved.t21", force=True, workers=1)
        caught += not found
        if saved:
            kept = open_log("saved.t21")
            assert audit(kept) and len(kept) == found.rounds
            if kept.header == open_log("good.t21").header and "live" not in kind:
                assert [each.events for each in kept] == good[: len(kept)]
    assert caught > 0.7 * cases


@pytest.mark.slow
@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="this run has them on")
def test_no_kernel_leaves_its_arrays_with_bounds_checks_on():
    tests = ["replays/test_fuzz.py", "replays/test_forgery.py", "engine/test_kernels.py"]
    tests += ["engine/test_random_games.py", "rules/test_kernels.py"]
    tests += ["blackjack/test_counter_logs.py"]
    tests += [f"blackjack/test_shoe.py::test_the_{name}" for name in SHOE_KERNEL_TESTS]
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(ROOT / "build/checked")}
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
        cwd=ROOT / "tests",
        env=os.environ | checked | {"FUZZ_CASES": "70"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout
