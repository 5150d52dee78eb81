"""A 95% interval of a mean payoff covers it that often, whatever the game pays."""

from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from attrs import frozen
from pytest import approx

from twentyone.engine import Cell, Die, Over, Rules, ToMove, simulate, sweep
from twentyone.engine.rules.scoring import Scoring


@frozen
class Bet(Rules):
    """Threshold 1 is paid `high` once in `odds` and otherwise `low`. Threshold 2 pays a tenth."""

    name = "bet"
    thresholds, default_policy = (1, 2), 1

    odds: int = 2
    low: int = 0
    high: int = 1

    @property
    def moves(self):
        return {"bet": {"low": self.odds - 1, "high": 1}, "fee": None}

    def initial(self):
        return ""

    def turn(self, state):
        payoffs = {"low": self.low, "high": self.high, "fee": Fraction(-1, 10)}
        return Over([payoffs[state]]) if state else ToMove(0, ["bet", "fee"])

    def evolve(self, state, event):
        return event.drawn or event.move

    def threshold(self, state, total):
        return {1: "bet", 2: "fee"}[total]


@frozen
class Slots(Rules):
    """Its one prize lies among too many states for a short search."""

    name = "slots"

    @property
    def moves(self):
        return {"spin": Die(48)}

    def initial(self):
        return ()

    def turn(self, state):
        if len(state) < 3:
            return ToMove(0, ["spin"])
        return Over([50_000 if state == (7, 7, 7) else -1])

    def evolve(self, state, event):
        return (*state, *event.drawn)


SKEWED = [(36, -1, 35, 20), (36, -1, 35, 50), (1000, -1, 999, 2000), (2, 0, 100, 10)]


@pytest.mark.parametrize(("odds", "low", "high", "rounds"), SKEWED)
def test_the_chance_that_an_interval_covers_the_mean_is_at_least_93_percent(
    odds, low, high, rounds
):
    mean, chance, covered = low + (high - low) / odds, Fraction(1, odds), 0
    for hits in range(min(rounds, 30) + 1):
        counts = {(high,): hits, (low,): rounds - hits}
        scoring = Scoring(("seat 1",), possible=frozenset(counts))
        [seat] = Cell(policies=(1,), scoring=scoring, payoffs=+Counter(counts)).seats
        if seat.payoff_interval.low <= mean <= seat.payoff_interval.high:
            covered += comb(rounds, hits) * chance**hits * (1 - chance) ** (rounds - hits)
    assert covered >= 0.93


def test_seeded_runs_of_a_long_shot_cover_its_mean():
    runs = (simulate(Bet(36, -1, 35), 20, seed=seed).cell().seats[0] for seed in range(200))
    assert sum(seat.payoff_interval.low <= 0 <= seat.payoff_interval.high for seat in runs) >= 186


@pytest.mark.parametrize(("low", "high"), [(10**6, 10**6 + 1), (0, 100), (-7, 7)])
def test_shifting_or_scaling_the_payoffs_does_the_same_to_the_interval(low, high):
    plain, moved = (simulate(g, 90, seed=1).cell().seats[0] for g in (Bet(), Bet(2, low, high)))
    ends = [(end - low) / (high - low) for end in moved.payoff_interval]
    assert ends == approx([*plain.payoff_interval], abs=1e-8)


def test_a_fair_lottery_that_never_paid_stays_a_rival_of_a_sure_loss():
    table = sweep(Bet(10**6, -1, 10**6 - 1), 90, seed=2)
    assert (table.best[0].policy, table.best[0].rivals) == (2, (1,))
    assert table.cell(1).seats[0].payoff_interval.high > 0
    assert table.cell(2).seats[0].payoff_interval == (-0.1, -0.1)


def test_the_ends_are_those_of_the_moves_that_an_optimal_seat_makes():
    [seat] = simulate(Bet(2, -(10**9), 0), 50, seats=["optimal"], seed=1).cell().seats
    assert seat.payoff_interval == (-0.1, -0.1)


def test_without_the_ends_one_payoff_gives_no_interval():
    table = simulate(Slots(), 50, seed=1)
    assert table.cell().seats[0].payoff_interval is None
    assert "payoffs seen" in table.conclusion and table.rows()[0]["payoff_1_low"] is None
