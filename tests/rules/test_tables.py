"""Sweeps, questions and advice on `Rules` games."""

from collections import Counter
from fractions import Fraction

import pytest
from attrs import frozen
from pytest import approx
from rules_games import Oracle, ShutTheBox, Wheel, table_game

from twentyone.engine import (
    Over,
    Pig,
    PigState,
    UsageError,
    advise,
    play_round,
    simulate,
    solve,
    sweep,
)
from twentyone.events import Moved

GAME = Pig(goal=8)


def test_solve_names_each_seats_safest_policy():
    totals = [2, 4, 8]
    known = {(a, b): Oracle(GAME, (a, b)).opening for a in totals for b in totals}
    table = solve(GAME, seats=[totals, totals])
    assert [cell.policies for cell in table.cells] == [*known]
    assert [best.seat for best in table.best] == [0, 1]
    for best in table.best:
        worst = {
            total: min(
                value[best.seat] for pair, value in known.items() if pair[best.seat] == total
            )
            for total in totals
        }
        assert best.policy == max(worst, key=worst.get) and best.rivals == ()
        assert best.payoff == approx(worst[best.policy])
    assert f"Seat 2 should hold on {best.policy}" in table.conclusion


def test_policies_that_play_alike_are_rivals():
    table = solve(GAME, seats=[[2, 8, 9], 4])
    assert [(best.seat, best.policy, best.rivals) for best in table.best] == [(0, 8, (9,))]
    assert "Just as good: 9" in table.conclusion


def test_each_cell_of_a_sweep_is_a_simulation(both_paths):
    game, seats = Pig(goal=8, players=3), [[2, "random"], 4, [3, 8]]
    table = sweep(game, 100, seats=seats, seed=1)
    assert len(table.cells) == 4 and [best.seat for best in table.best] == [0, 2]
    for cell in table.cells:
        assert cell == simulate(game, 100, seats=cell.policies, seed=1).cell()
        assert table.cell(seats=cell.policies) is cell
    assert {"seat_3", "payoff_3", "payoff_3_low"} <= table.rows()[0].keys()


def test_more_rounds_rule_out_the_rivals(kernels):
    few, many = (sweep(GAME, n, seats=[[2, 4, 8], 4], seed=1).best[0] for n in (3, 100_000))
    assert len(few.rivals) == 2 and (many.policy, many.rivals) == (8, ())


def test_the_first_seat_tries_the_games_thresholds_or_else_is_solved():
    assert [cell.policies for cell in sweep(Wheel(), 10).cells] == [
        (total, 14, 14) for total in Wheel.thresholds
    ]
    assert solve(ShutTheBox()).cell().policies == ("optimal",)


def test_player_and_dealer_are_the_first_two_seats():
    assert simulate(GAME, 50, player=3, dealer=5, seed=1) == simulate(
        GAME, 50, seats=[3, 5], seed=1
    )
    with pytest.raises(UsageError, match="seat 1 is also the player"):
        simulate(GAME, 1, player=3, seats=[3])


def test_a_policys_chance_leaves_the_games_draws_alone():
    def rolls(seats):
        events = play_round(Pig(), seats=seats, seed=1).events[:-1]
        return [event.drawn for event in events if event.drawn][:20]

    assert rolls([20, 20]) == rolls(["random", lambda state: {"roll": 3, "hold": 1}])


@pytest.mark.parametrize(
    ("paid", "winner", "outcome"),
    [
        ([1], 1, "win"),
        ([0], None, "loss"),
        ([-1, -2], 1, "loss"),
        ([Fraction(1, 2), 0, Fraction(1, 2)], None, "tie"),
        ([0, 3, 3], None, "loss"),
        ([1, 2, 3], 3, "tie"),
    ],
)
def test_a_rounds_winner_and_outcome(both_paths, paid, winner, outcome):
    game = table_game({"start": (None, {"pay": "end"}), "end": Over(paid)}, len(paid))
    keys = [simulate(game, 3, by=by).groups[0].key for by in (["winner", "outcome"], "payoff")]
    assert keys == [{"winner": winner, "outcome": outcome}, {"payoff": paid[0]}]


def test_a_round_may_be_over_before_any_move(both_paths):
    game = table_game({"start": Over([2])}, moves={"unused": None})
    assert simulate(game, 5, by="moves").groups[0].key == {"moves": 0}
    assert simulate(game, 5).cell().seats[0].payoff == solve(game).cell().seats[0].payoff == 2


def ones(count=0, event=None):
    return count + (isinstance(event, Moved) and event.drawn == (1,))


@frozen
class PigWithOnes(Pig):
    @property
    def round_fields(self):
        return {"ones": ones}


@pytest.fixture(scope="module")
def rounds():
    return [play_round(GAME, number, seats=[4, "random"], seed=1) for number in range(1, 201)]


def ones_in(played):
    return sum(event.drawn == (1,) for event in played.events[:-1])


@pytest.mark.parametrize(
    ("by", "value_of"),
    [
        ("winner", lambda played: played.events[-2].seat + 1),
        ("moves", lambda played: len(played.events) - 1),
        ("ones", ones_in),
    ],
)
def test_groups_and_conditions_equal_a_count_by_hand(both_paths, rounds, by, value_of):
    table = simulate(PigWithOnes(8), 200, seats=[4, "random"], seed=1, by=by, where="moves>=4")
    kept = [played for played in rounds if len(played.events) > 4]
    assert {g.key[by]: g.rounds for g in table.groups} == Counter(map(value_of, kept))
    assert table.cell().left_out == 200 - len(kept)
    assert table.cell().seats[0].payoff == approx(sum(each.result for each in kept) / len(kept))
    assert table.cell().exact is None and table.conclusion and len(table.rows()) > 1


def test_a_reducer_of_ones_own_groups_rounds(both_paths, rounds):
    table = simulate(GAME, 200, seats=[4, "random"], seed=1, by=ones)
    assert {g.key["ones"]: g.rounds for g in table.groups} == Counter(map(ones_in, rounds))
    assert table.cell().exact.seats[0].payoff == approx(Oracle(GAME, [4, "random"]).opening[0])


def test_questions_that_do_not_fit_say_what_does():
    with pytest.raises(UsageError, match="use simulate with --by"):
        solve(GAME, by="winner")
    with pytest.raises(UsageError, match="winner"):
        simulate(GAME, 1, by="player_total")


def test_advice_lists_every_choice_of_its_seat():
    advice, oracle = advise(GAME, seats=[4, "optimal"]), Oracle(GAME, [4, "optimal"])
    assert (advice.seat, advice.value) == (1, approx(oracle.opening[1]))
    reached = {PigState(**choice.state) for choice in advice.states}
    assert reached == {
        PigState((first, second), 1, pot)
        for first in (0, 4, 5, 6, 7)
        for second in (0, *range(2, 8))
        for pot in range(2, 8 - second)
    }
    assert {"pot", "best", "roll_value", "hold_value"} <= advice.rows()[0].keys()


def test_advice_for_one_state():
    state, seats = PigState((2, 3), 1, 2), ["optimal", "optimal"]
    advice, oracle = advise(GAME, seats=seats, state=state), Oracle(GAME, seats)
    (choice,) = advice.states
    assert choice.values == approx({m: oracle.worth(state, m, 1) for m in ("roll", "hold")})
    assert (advice.seat, advice.value) == (1, approx(oracle.values[state][1]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"state": PigState((1, 0))}, "never reaches the state"),
        ({"state": PigState((2, 0), 0, 6)}, "no seat has a move"),
        ({"state": PigState((0, 0), 1, 2)}, "seat 2 that moves, by its own policy"),
        ({"seats": [4, 4]}, "every seat has a policy already"),
        ({"hand": "A,7"}, "pig"),
    ],
)
def test_advice_that_cannot_be_given(options, cause):
    with pytest.raises(UsageError, match=cause):
        advise(GAME, **options)
