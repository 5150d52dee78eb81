"""Bankrolls of games with any payoffs, against closed forms and plain sums of fractions."""

import random
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import inf, sqrt
from pathlib import Path

import pytest
from attrs import frozen

from twentyone.engine import Over, Rules, Solitaire, ToMove
from twentyone.engine.stats.bankrolls import Bankroll
from twentyone.replays import bankroll, open_log, play, record

BACCARAT = Path(__file__).parents[2] / "docs/examples/baccarat.py"
PRIZES = [Fraction(-1, 3), Fraction(19, 20), -1, Fraction(2, 7)]


@frozen
class Prizes(Rules):
    name = "prizes"
    moves = {"draw": dict.fromkeys(range(len(PRIZES)), 1)}  # noqa: RUF012

    def initial(self):
        return -1

    def turn(self, state):
        return ToMove(0, ["draw"]) if state < 0 else Over([PRIZES[state]])

    def evolve(self, state, event):
        return event.drawn


def of_results(results, start, risk=None):
    rounds = sum(results.values())
    empty = {"finals": {}, "longest_streaks": {}, "paths": (), "checkpoints": (), "ruined": 0}
    return Bankroll(start=start, stretch=1, rounds=rounds, results=results, risk=risk, **empty)


def test_steps_of_one_stake_give_the_gamblers_ruin():
    table = record("run.t21", Solitaire(17), 2000, seed=1)
    odds = table.cell().losses / table.cell().wins
    found = bankroll("run.t21", 5, risk=0.01)
    assert found.lifetime_ruin == pytest.approx(odds**5)
    assert odds**found.bankroll_needed <= 0.01 < odds ** (found.bankroll_needed - 1)
    assert "at most" not in found.lifetime_conclusion


def test_a_win_of_two_for_one_gives_the_golden_ratio():
    """The chance q of ever losing one stake solves q = 1/2 + q**3 / 2."""
    found = of_results({-1: 500, 2: 500}, 3)
    assert found.lifetime_ruin == pytest.approx(((sqrt(5) - 1) / 2) ** 3)


def test_a_rare_jackpot_needs_a_large_bankroll():
    found = of_results({-1: 999_998, 10**6: 2}, 10**6)
    q = found.lifetime_ruin ** (1 / 10**6)
    assert q == pytest.approx(0.999998 + 2e-6 * q ** (10**6 + 1), abs=1e-13)
    assert found.lifetime_ruin == pytest.approx(0.2032, abs=1e-4)  # It solves x = exp(2x - 2).


def test_a_loss_that_can_overshoot_gives_a_bound_and_says_so():
    found = of_results({-100: 1000, 100: 3000}, 200)
    assert found.lifetime_ruin == pytest.approx(1 / 9) and "at most" in found.lifetime_conclusion


def test_a_seat_that_never_loses_is_never_ruined_but_few_rounds_do_not_prove_it():
    found = of_results({0: 5, 1: 5}, 1, risk=0.01)
    assert (found.lifetime_ruin, found.bankroll_needed) == (0, 1)
    assert found.lifetime_ruin_interval.high > 0.2


@pytest.mark.parametrize("results", [{-1: 5, 1: 5}, {-1: 9}, {-3: 5, 2: 5}])
def test_without_a_gain_ruin_is_sure(results):
    found = of_results(results, 50, risk=0.01)
    assert (found.lifetime_ruin, found.bankroll_needed) == (1, None)


def test_a_gain_that_may_be_luck_leaves_the_bankroll_open():
    assert of_results({-1: 48, 1: 52}, 5, risk=0.01).bankroll_needed_interval.high == inf


@pytest.mark.parametrize("rounds", [30, 300])
def test_the_interval_covers_the_true_ruin(rounds):
    chance, covered = random.Random(1), 0
    for _ in range(300):
        results = Counter(chance.choices([-1, 1], [3, 7], k=rounds))
        low, high = of_results(results, 2).lifetime_ruin_interval
        covered += low <= (3 / 7) ** 2 <= high
    assert covered >= 0.93 * 300


@pytest.mark.parametrize("is_live", [False, True])
def test_any_fractions_add_up_exactly(is_live):
    if is_live:  # Each round is a chunk, so new denominators come in the middle of a stretch.
        with play("run.t21", Prizes(), seed=1) as live:
            for _ in range(60):
                live.play_round(lambda _: "draw")
    else:
        record("run.t21", Prizes(), 600, seed=1)
    log = open_log("run.t21", Prizes)
    gains = [each.events[-1].payoffs[0] for each in log]
    stretches = [list(accumulate(gains[first : first + 6])) for first in range(0, len(gains), 6)]
    found = bankroll(log, 1, 6)
    assert found.ruined == sum(min(each) <= -1 for each in stretches) > 0
    assert found.finals == Counter(float(each[-1]) for each in stretches)
    assert found.results == Counter(map(float, gains))
    assert [total for _, total in found.paths[0][1:]] == [*map(float, stretches[0])]


@pytest.mark.slow
def test_the_baccarat_example_has_a_bankroll(cli):
    game = f"{BACCARAT}:Baccarat"
    table = cli("simulate --rounds 200 --seed 1 --out run.t21 --json", game)
    found = cli("bankroll run.t21 --stretch 200 --json --game", game)
    assert (table.code, found.code, found.json["stretches"]) == (0, 0, 1)
