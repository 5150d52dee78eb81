"""A game's own words stay text in CSV, and no two of them share a column."""

import csv
from pathlib import Path

import pytest

GAME = """
from typing import NamedTuple
from attrs import frozen
from twentyone.engine import Over
from twentyone.engine import Rules
from twentyone.engine import ToMove

class State(NamedTuple):
    best: int

@frozen
class Odd(Rules):
    name = "odd"
    moves = dict.fromkeys({moves!r})

    def initial(self):
        return State(-1)

    def turn(self, state):
        return ToMove(0, list(self.moves)) if state.best < 0 else Over([state.best])

    def evolve(self, state, event):
        return State(list(self.moves).index(event.move))
"""


def advice(cli, moves, flags):
    Path("odd.py").write_text(GAME.format(moves=moves))
    return cli(f"advise odd.py:Odd {flags}")


@pytest.mark.slow
def test_a_formula_or_an_escape_in_a_header_is_text(cli):
    rows = list(csv.reader(advice(cli, ["\x1b[31mred", "=1+1"], "--csv").out.splitlines()))
    assert rows == [
        ["state.best", "best", "\\x1b[31mred_value", "'=1+1_value"],
        ["-1", "'=1+1", "0.0", "1.0"],
    ]


@pytest.mark.slow
def test_moves_with_the_same_words_keep_their_own_values(cli):
    moves = ["1", 1, "keep 1", ("keep", 1)]
    values = {"'1'": 0, "1": 1, "'keep 1'": 2, "('keep', 1)": 3}
    (row,) = csv.DictReader(advice(cli, moves, "--csv").out.splitlines())
    assert {name: float(row[f"{name}_value"]) for name in values} == values
    (state,) = advice(cli, moves, "--json --full").json["states"]
    assert state["values"] == values and state["best"] == row["best"] == "('keep', 1)"
