import random
from fractions import Fraction

import pytest
from odd_games import Leapfrog, Pig

from twentyone.engine import Dice, Move, Solitaire, solve
from twentyone.replays import play, record, review
from twentyone.replays.analysis import reviews


@pytest.mark.parametrize(
    ("game", "dealer"),
    [(Dice(), 17), (Dice(2), "chase"), (Dice(), "optimal"), (Pig(), 20), (Leapfrog(cards=True), 6)],
)
def test_result_is_expected_plus_luck_minus_cost(game, dealer):
    dice = random.Random(1)
    with play("live.t21", game, dealer=dealer, seed=1) as live:
        for _ in range(40):
            live.play_round(lambda _: dice.choice([Move.DRAW, Move.DRAW, Move.HOLD]))
    judged = review("live.t21", game=type(game))
    assert judged.result == live.score["win"] - live.score["loss"]
    assert judged.result == judged.expected + judged.luck - judged.cost
    costs = [mistake.cost for mistake in judged.decisions]
    assert costs == sorted(costs, reverse=True) and sum(costs) == judged.cost > 0
    assert sum(draw.luck for draw in judged.draws) == judged.luck


def test_a_mistakes_cost_can_be_worked_out_by_hand():
    # Coins of 1 and 2, to a target of 2, against a dealer who takes one toss. Holding on 1 ties or
    # loses (-1/2). Drawing busts, or makes 2 to win or tie (-1/4). So holding costs 1/4.
    record("run.t21", Dice(sides=2, target=2), 50, player=1, dealer=1, seed=1)
    judged = review("run.t21")
    assert {(d.total, d.move, d.best, d.cost) for d in judged.decisions} == {
        (1, Move.HOLD, Move.DRAW, Fraction(1, 4))
    }
    assert judged.expected == 50 * Fraction(1, 8)


def test_optimal_costs_nothing():
    record("run.t21", Dice(), 5000, player="optimal", dealer=19, seed=1)
    judged = review("run.t21")
    assert (judged.cost, judged.decisions) == (0, ())
    assert judged.expected == -5000 * solve(Dice(), player=19, dealer=19).cell().edge


def test_solitaire_has_only_luck():
    cell = record("run.t21", Solitaire(17), 1000, seed=1).cell()
    judged = review("run.t21")
    assert (judged.choices, judged.cost, judged.result) == (0, 0, cell.wins - cell.losses)
    assert judged.expected == 1000 * (2 * Fraction(5151680129, 7190920100) - 1)


@pytest.mark.parametrize(("game", "player"), [(Dice(), 14), (Dice(2), 21), (Solitaire(19), None)])
def test_the_compiled_review_equals_the_plain_one(game, player, small_chunks, monkeypatch):
    monkeypatch.setattr(reviews, "MAX_MISTAKES", 25)
    record("run.t21", game, 300, player=player, seed=1)
    found = []
    for plain_rounds in (3, 300):
        monkeypatch.setattr(reviews, "DETAILED_ROUNDS", plain_rounds)
        each = review("run.t21", range(5, 290))
        found.append((each.rounds, each.choices, each.luck, each.cost, each.result, each.decisions))
    assert found[0] == found[1]
