"""The conformance suite, on games that are written as `Rules`."""

import pytest
from attrs import evolve, frozen
from rules_games import Farkle, ShutTheBox, Wheel

from twentyone.engine import GameError, Pig
from twentyone.engine.backends.any_rules.solver import RulesSolver
from twentyone.replays import check_game
from twentyone.replays.conformance import suite

NEED_A_GRAPH = [
    "the kernel's events equal the reducers'",
    "the simulation agrees with the solver",
    "its review adds up",
]


@pytest.mark.parametrize(
    "game", [ShutTheBox(), pytest.param(Wheel(), marks=pytest.mark.slow)], ids=repr
)
def test_the_examples_pass_every_check(game):
    assert {*NEED_A_GRAPH, "the log passes its audit"} <= {*check_game(game, on_skip=pytest.fail)}


def test_a_game_without_a_graph_passes_what_can_be_checked(monkeypatch):
    monkeypatch.setattr(suite, "JOB_EVENTS", 1000)
    skipped = {}
    assert "a live game passes its audit" in check_game(Farkle(500), on_skip=skipped.__setitem__)
    assert [*skipped] == NEED_A_GRAPH


def test_it_sees_a_solver_that_is_off_for_a_later_seat(monkeypatch):
    real = RulesSolver.odds

    def off(*arguments, **options):
        odds = real(*arguments, **options)
        first, second = odds.seats
        return evolve(odds, seats=(first, evolve(second, payoff=second.payoff + 0.003)))

    monkeypatch.setattr(RulesSolver, "odds", off)
    with pytest.raises(GameError, match=r"with seat 1 20 and seat 2 20, .* payoff of seat 2"):
        check_game(Pig(10))


def test_it_sees_a_board_that_cannot_be_shown():
    @frozen
    class Unshown(Pig):
        name = "unshown"

        def show(self, state):
            return [1 / (state.pot - 6)]

    with pytest.raises(GameError, match=r"pot=6.*ZeroDivisionError"):
        check_game(Unshown(10))
