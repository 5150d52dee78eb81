"""How cards and fractions read in a game of one's own."""

from fractions import Fraction
from pathlib import Path

import pytest

from twentyone.engine import environment
from twentyone.engine.games.registry import find_game
from twentyone.events import Card

THIRDS = """
from fractions import Fraction
from typing import NamedTuple
from attrs import frozen
from twentyone.engine import Over
from twentyone.engine import Rules
from twentyone.engine import ToMove
from twentyone.events import Card

class Deal(NamedTuple):
    cards: tuple = ()
    bet: int | None = None

@frozen
class Thirds(Rules):
    name = "thirds"
    moves = {"deal": {Card("2", "S"): 1, Card("K", "H"): 1}, "bet": None, "fold": None}

    def initial(self):
        return Deal()

    def turn(self, state):
        if state.bet is not None:
            return Over([1 if state.bet and len({*state.cards}) == 1 else Fraction(-1, 3)])
        return ToMove(0, ["bet", "fold"]) if state.cards[1:] else ToMove(None, ["deal"])

    def evolve(self, state, event):
        if event.move == "deal":
            return Deal((*state.cards, event.drawn))
        return Deal(state.cards, int(event.move == "bet"))
"""
GAME = "thirds.py:Thirds"


@pytest.fixture(autouse=True)
def _the_game():
    Path("thirds.py").write_text(THIRDS)


def test_a_wrong_card_names_the_right_ones():
    with pytest.raises(ValueError, match=r"^a card's suit is one of 'S', 'H', 'D', 'C', not 'x'$"):
        Card("2", "x")


@pytest.mark.parametrize("form", ["--full", "--csv"])
def test_advice_shows_cards_as_people_write_them(cli, form):
    out = cli(f"advise {GAME} {form}").out
    assert "(2S, KH)" in out and "Card(" not in out


def test_play_draws_both_cards_and_calls_a_loss_a_loss(cli):
    out = cli(f"play {GAME} --seed 1 --rounds 8 --no-record", typed="bet\n" * 8).out
    assert "You lose. The payoff is -1/3." in out and "You win. The payoff is +1." in out
    assert "0.33333" not in out and "Card(" not in out
    assert any(line.count("-------") + line.count("\u2500" * 7) == 2 for line in out.splitlines())


def test_a_condition_takes_a_fraction(cli):
    run = f"simulate {GAME} --rounds 200 --seed 1 --json"
    (cell,) = cli(f"{run} --where payoff=-1/3").json["cells"]
    assert cell["rounds"] == cli(run).json["cells"][0]["losses"] > 0
    assert cell["seats"][0]["payoff"] == pytest.approx(Fraction(-1, 3))


def test_flat_observations_take_a_field_that_starts_as_none():
    env = environment(find_game(GAME)(), flat=True)
    assert env.observation_space.contains(env.reset(seed=1)[0])
    assert env.observation_space.contains(env.step(0)[0])
