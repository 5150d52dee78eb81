"""Published values, and the rules of the example games."""

import sys
from fractions import Fraction

import pytest
from pytest import approx
from rules_games import Baccarat, Farkle, Oracle, ShutTheBox, Wheel, payoffs

from twentyone.engine import Over, Pig, Pool, advise, play_round, simulate
from twentyone.engine.rules.pieces import rows_in
from twentyone.events import Moved

farkle = sys.modules[Farkle.__module__]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "value"),
    [
        (("optimal", "optimal"), 0.5305927253),  # Neller and Presser 2004 give 53.06%
        (("optimal", 20), 0.5873676212),  # and 58.74%
        ((20, "optimal"), 0.4776180276),  # and 47.76%
        ((20, 20), 0.5346983262),
        ((25, 20), 0.5434824221),
        ((20, "random"), 0.9160910362),
    ],
    ids=str,
)
def test_pig_to_100(seats, value):
    assert payoffs(Pig(), *seats) == approx([value, 1 - value], abs=1e-9)


@pytest.mark.parametrize(
    "seats",
    [("optimal", "optimal"), ("optimal", 4), (4, "optimal"), (5, "random"), (3, "optimal", 4)],
    ids=str,
)
def test_pig_to_a_small_goal(seats):
    game = Pig(goal=8 if len(seats) == 2 else 5, players=len(seats))
    assert payoffs(game, *seats) == approx(Oracle(game, seats).opening, abs=1e-9)


def test_pig_to_2_is_won_by_the_first_roll_above_1():
    first = Fraction(5, 6) / (1 - Fraction(1, 36))
    assert payoffs(Pig(goal=2), "optimal", "optimal") == approx([first, 1 - first], abs=1e-12)


@pytest.mark.parametrize(("one_die", "value"), [(False, 0.0714316223), (True, 0.0976137162)])
def test_shut_the_box(one_die, value):
    """Durango Bill gives 7.1432% and 9.7614%."""
    assert payoffs(ShutTheBox(one_die), "optimal") == approx([value], abs=1e-10)


def test_the_wheel():
    """Published as 30.82%, 32.96% and 36.22%."""
    known = [0.3081542969, 0.3296001484, 0.3622455547]
    assert payoffs(Wheel(), *["optimal"] * 3) == approx(known, abs=1e-10)


BANKER, PLAYER, TIE = 0.458597422633, 0.446246609344, 0.095155968024  # published, for eight decks


def test_baccarats_banker_bet():
    assert payoffs(Baccarat(), Baccarat.default_policy) == approx([-0.010579057843], abs=1e-11)


@pytest.mark.slow
def test_every_bet_of_baccarat():
    (opening,) = advise(Baccarat(), state=Baccarat().initial()).states
    known = {"banker": 0.95 * BANKER - PLAYER, "player": PLAYER - BANKER, "tie": 9 * TIE - 1}
    assert opening.best == "banker" and opening.values == approx(known, abs=1e-11)


@pytest.mark.parametrize(
    ("dice", "points"),
    [
        ((1, 5), 150),
        ((1, 1, 1), 1000),
        ((4, 4, 4, 4, 5), 850),
        ((2, 2, 2, 3, 3, 3), 500),
        ((1, 2, 3, 4, 5, 6), 1500),
        ((2, 2, 3, 3, 6, 6), 1500),
        ((1, 2), 0),
    ],
)
def test_farkles_points(dice, points):
    assert farkle.points(dice) == points


def test_the_chances_of_a_farkle():
    """With one to six dice: the well-known 66.7%, 44.4%, 27.8%, 15.7%, 7.7% and 2.3%."""
    ways = [
        sum(n for roll, n in Pool(6, count).weights.items() if not farkle.keeps(roll))
        for count in range(1, 7)
    ]
    assert ways == [4, 16, 60, 204, 600, 1080]


def test_farkle_gives_the_others_a_last_turn():
    game, state = Farkle(), farkle.Scores((9900, 9800), pot=100, in_hand=5)
    state = game.evolve(state, Moved(0, "bank"))
    assert game.turn(state) == (1, [("roll", 6)])
    state = game.evolve(state._replace(pot=300, in_hand=3), Moved(1, "bank"))
    assert game.turn(state) == Over([0, 1])


def test_farkle_plays_without_a_graph():
    cell = simulate(Farkle(), 10, seats=[300, "random"], seed=1).cell()
    assert cell.rounds == 10 and cell.exact is None


@pytest.mark.parametrize("game", [Pig(), ShutTheBox(True), Wheel(), Baccarat(), Farkle()], ids=repr)
def test_an_example_has_words_for_all_that_comes_up(game):
    assert game.how_to_play() and len({*map(game.show_move, game.moves)}) == len(game.moves)
    remarks = []
    for number in range(1, 4):
        before = game.initial()
        for _, state, _ in play_round(game, number, seed=1).moments[:-1]:
            assert any(map(str, rows_in(game.show(state))))
            assert all((game.score(state, seat) or 0) >= 0 for seat in range(game.players))
            remarks.append(game.remark(before, state))
            before = state
    assert any(remarks)
