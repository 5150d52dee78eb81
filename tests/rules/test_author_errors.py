"""Errors that lead a game's author to the line."""

import pickle
from pathlib import Path

import pytest

from twentyone.engine import GameError, play_round, simulate, solve, sweep
from twentyone.engine.games.registry import find_game
from twentyone.replays import audit, check_game, record

SOURCE = """from attrs import frozen
from twentyone.engine import Over, Rules, ToMove

@frozen
class Coin(Rules):
    name = "coin"
    moves = {"toss": {0: 1, 1: 1}}
    def initial(self): return -1
    def turn(self, state): return ToMove(0, ["toss"]) if state < 0 else Over([self.pay(state)])
    def evolve(self, state, event): return event.drawn
    def pay(self, side): return side
"""


def coin(more="", old="", new=""):
    Path("coin.py").write_text(SOURCE.replace(old, new) + more)
    return find_game("coin.py:Coin")()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("event.drawn", "event.drawn[0]", r"state -1: on Moved.*\(coin.py, line 10, in evolve\)"),
        ("return side", "return 1 // side", r"state 0: Zero.*\(coin.py, line 11, in pay\)"),
        ("return -1", "return minus_one", r"\(coin.py, line 8, in initial\)"),
    ],
)
def test_an_error_names_its_file_line_and_method(old, new, words):
    with pytest.raises(GameError, match=words) as caught:
        simulate(coin("", old, new), 50, seed=1)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert str(caught.value).count("coin.py") == 1


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("def chances(self, state, move): return {0: 9, 1: 1}", "chance"),
        ("def treshold(self, state, total): return 'toss'", "threshold"),
        ("player = 1", "players"),
        ("seatNames = ('ada',)", "seat_names"),
        ("def gains(self, state, event): return [1]", "gain"),
    ],
)
def test_a_near_miss_of_a_member_is_refused(line, meant):
    game = coin(f"    {line}\n")
    for run in (lambda: simulate(game, 5), lambda: check_game(game)):
        with pytest.raises(GameError, match=f"the engine looks for {meant}\\."):
            run()


@pytest.mark.parametrize(
    "more",
    [
        "    player = 1\n    def show(self, state): return str(self.player)\n",
        "    player = 1\n    players = 1\n",
        "    _player = 1\n",
        "    def chances(self): return 1\ndef policy(state): return Coin().chances()\n",
    ],
)
def test_a_name_that_has_another_use_is_left_alone(more):
    assert play_round(coin(more), seed=1).result in (0, 1)


def test_the_log_of_a_game_with_a_near_miss_still_audits():
    record("coin.t21", coin(), 20, seed=1)
    assert audit("coin.t21", game=type(coin("    player = 1\n")))


@pytest.mark.parametrize("run", [solve, sweep, lambda game: solve([game])])
def test_an_annotation_is_named_in_a_table_too(run):
    with pytest.raises(GameError, match="the annotation on moves makes it a setting"):
        run(coin("", "moves =", "moves: dict ="))


def test_an_annotation_on_moves_is_named():
    with pytest.raises(GameError, match="the annotation on moves makes it a setting"):
        simulate(coin("", "moves =", "moves: dict ="), 5)
