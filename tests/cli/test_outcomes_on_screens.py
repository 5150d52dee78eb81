"""How rounds and reviews read in games whose payoffs are not one prize for one winner."""

import re
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType

import pytest
from attrs import frozen
from odd_games import ROOT

from twentyone.cli.views.moves import rules_in_words
from twentyone.engine import Die, Moment, Over, Pig, Rules, ToMove, UsageError
from twentyone.engine.games.registry import find_game
from twentyone.engine.run.seating import live_match
from twentyone.events import Ended
from twentyone.replays import play, review


def example(name):
    return find_game(f"{ROOT}/docs/examples/{name}")()


@frozen
class Dollars(Pig):
    name = "dollars"
    cents: int = 100

    def turn(self, state):
        turn = super().turn(state)
        if not isinstance(turn, Over):
            return turn
        return Over([Fraction(self.cents * payoff, 100) for payoff in turn.payoffs])


@frozen
class Casino(Rules[int]):
    """Three players who have no choices, against a dealer who pays those that roll a six."""

    name = "casino"
    players = 4
    seat_names = ("north", "east", "south", "dealer")
    moves = MappingProxyType({"roll": Die(6)})

    def initial(self):
        return ()

    def turn(self, state):
        return Over([*state, -sum(state)]) if len(state) == 3 else ToMove(len(state), ["roll"])

    def evolve(self, state, event):
        return (*state, 1 if event.drawn == (6,) else -1)


@frozen
class Points(Rules[int]):
    """One seat takes three points for sure, or the roll of a die, times `factor`."""

    name = "points"
    moves = MappingProxyType({"three": None, "roll": Die(6)})
    factor: int = 1

    def initial(self):
        return 0

    def turn(self, state):
        return Over([state * self.factor]) if state else ToMove(0, ["three", "roll"])

    def evolve(self, state, event):
        return event.drawn[0] if event.drawn else 3


HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("game", "payoffs", "outcome", "words"),
    [
        (example("baccarat.py:Baccarat"), [0], "tie", "It is a tie. The payoff is 0."),
        (Casino(), [1, -1, -1, 1], "win", "You win. The payoffs are +1, -1, -1, +1."),
        (example("wheel.py:Wheel"), [0, HALF, HALF], "loss", "You lose. The payoffs are 0, +0.5"),
        (example("wheel.py:Wheel"), [HALF, 0, HALF], "tie", "It is a tie."),
        (example("wheel.py:Wheel"), [0, 0, 1], "loss", "You lose. Seat 3 wins."),
        (example("shut_the_box.py:ShutTheBox"), [0], "loss", "You lose."),
        (Points(), [5], None, "You score 5."),
    ],
)
def test_a_scene_says_how_the_round_ended_for_the_person(game, payoffs, outcome, words):
    view = live_match(game, None, None, None).view
    scene = view.scene([Moment(Ended(payoffs), game.initial(), None)], 0, view.as_you)
    assert scene.outcome == outcome and scene.verdict.startswith(words)


def test_seats_go_by_their_names_and_one_that_never_chooses_has_no_policy():
    match = live_match(Casino(), None, None, ["human", "optimal", "random", "optimal"])
    with play(None, Casino(), seed=1) as live:
        moments = live.play_round().moments
    scene = match.view.scene(moments, 0, {})
    assert [(hand.name, hand.about) for hand in scene.far] == [
        (name, "") for name in ("North", "East", "South", "Dealer")
    ]
    assert scene.news[1].startswith("East: roll") and scene.verdict.startswith("The north")
    assert rules_in_words(match) == "Casino."


def reviewed(game, choose, rounds=6):
    with play("game.t21", game, seed=1, force=True) as live:
        for _ in range(rounds):
            live.play_round(choose)
    return review("game.t21", game=type(game))


def test_the_same_moves_get_one_grade_whatever_the_prize():
    def hold_on_18(state):
        return "hold" if state.pot >= 18 else "roll"

    plain = reviewed(Pig(20), hold_on_18)
    assert plain.grade not in ("A", "F")
    for cents in (1, 10_000):
        scaled = reviewed(Dollars(20, cents=cents), hold_on_18)
        assert scaled.grade == plain.grade
        assert scaled.cost == pytest.approx(plain.cost * cents / 100)


@pytest.mark.parametrize("factor", [1, 1000])
def test_a_score_is_graded_against_its_deviation_under_best_play(factor):
    moves = iter(["three", *["roll"] * 5])
    found = reviewed(Points(factor), lambda _: next(moves))
    # A die has the variance 35/12, and taking three loses half a point once in six rounds.
    assert found.scale == pytest.approx(factor * (35 / 12) ** 0.5)
    assert found.cost_per_round == pytest.approx(factor / 12) and found.grade == "C"


def test_each_of_two_people_is_reviewed(cli):
    with play("two.t21", Pig(20), name="Ada", seats=["human", "human"], seed=1) as live:
        for _ in range(5):
            live.play_round(lambda state: "hold" if state.seat else live.best_move())
    first, second = cli("review two.t21").words.split("Seat 2: grade")
    assert first.startswith("Ada (seat 1): grade A") and "Every decision was right" in first
    assert re.search(
        r'You chose "hold" with .*, at \d+ to \d+\. That wins \d+%, and "roll"', second
    )
    found = cli("review two.t21 --json").json
    (other,) = found["other_people"]
    assert (found["cost"], other["seat"]) == (0, 2) and other["cost"] > 0
    assert found["result"] + other["result"] == 5
    with pytest.raises(UsageError, match="must be 0 or 1, not 2"):
        review(Path("two.t21"), seat=2)
