import random
from fractions import Fraction
from functools import cache

import pytest
from odd_games import Leapfrog, Pig

from twentyone.engine import Dice, Move, Solitaire, solve
from twentyone.engine.play import review as review_sums
from twentyone.events import Rolled
from twentyone.replays import open_log, play, record, review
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
    monkeypatch.setattr(review_sums, "MAX_MISTAKES", 25)
    record("run.t21", game, 300, player=player, seed=1)
    found = []
    for plain_rounds in (3, 300):
        monkeypatch.setattr(reviews, "DETAILED_ROUNDS", plain_rounds)
        each = review("run.t21", range(5, 290))
        found.append((each.rounds, each.choices, each.luck, each.cost, each.result, each.decisions))
    assert found[0] == found[1]


def test_luck_equals_a_plain_calculation_on_both_paths():
    @cache
    def value(player, dealer, dealers_turn):
        """What a round of one die to 21 is worth with best play, against a dealer on 17."""
        if player > 21 or dealer > 21:
            return -1 if player > 21 else 1
        if dealer >= 17:
            return (player > dealer) - (player < dealer)
        if dealers_turn:
            return mean(player, dealer, True)
        return max(mean(player, 0, False), value(player, 0, True))

    def mean(player, dealer, dealers_turn):
        totals = [(player, dealer + f) if dealers_turn else (player + f, 0) for f in range(1, 7)]
        return Fraction(sum(value(*each, dealers_turn) for each in totals), 6)

    record("run.t21", Dice(), 600, player=15, seed=1)
    lucks = []
    for each in open_log("run.t21"):
        before = (0, 0)
        for event, state, _ in each.moments:
            if isinstance(event, Rolled):
                turn, after = event.seat == "dealer", (state.player, state.dealer)
                lucks.append(value(*after, turn) - mean(*before, turn))
                before = after
    judged = review("run.t21")
    assert [draw.luck for draw in judged.draws] == lucks[: len(judged.draws)] != lucks
    assert judged.luck == sum(lucks)
