"""Ramps of bets: how they are read, and what is said of a fitted one."""

import pytest

from twentyone.engine import Blackjack, Indices, simulate
from twentyone.engine.backends.blackjack.counting.betting import ramp_of
from twentyone.engine.backends.blackjack.counting.counts import tags_of
from twentyone.replays import record


@pytest.mark.parametrize(
    ("bets", "stakes"),
    [
        ("-1:0,0:1,1:2", [0, 0, 1, 2]),
        ("0:4,1:8", [1, 1, 4, 8]),
        ("below:1,-1:0,1:2", [1, 0, 0, 2]),
        ("below:0,1:2", [0, 0, 0, 2]),
    ],
)
def test_below_its_first_step_a_ramp_stakes_no_more_unless_it_says_so(bets, stakes):
    ramp = ramp_of(bets)
    assert [ramp.stake_at(count) for count in (-2, -1, 0, 1)] == stakes
    assert str(ramp) == bets


@pytest.mark.slow
def test_several_logs_are_also_compared_by_their_bets(cli):
    record("flat.t21", Blackjack(1), 100_000, seed=1, player=17)
    record(
        "ko.t21", Blackjack(1), 100_000, seed=1, indices=Indices(("no",), "ko", tags_of("ko"), ())
    )
    shown = cli("stats flat.t21 ko.t21 --bets 3:9 --full").words
    assert "by the hi-lo true count" in shown and "by the ko running count" in shown
    assert (
        "the best score goes to a player who follows the basic chart with the indices no" in shown
    )


@pytest.mark.slow
def test_the_interval_of_a_fitted_ramp_covers_what_that_ramp_makes_in_new_rounds():
    long_run = simulate(Blackjack(), 30_000_000, seed=10**6, by="true_count")
    gains = {group.key["true_count"]: -group.share * group.edge for group in long_run.groups}
    covered = 0
    for seed in range(500):
        betting = simulate(Blackjack(), 3000, seed=seed, bet_spread=8).cell().betting
        ramp, (low, high) = ramp_of(betting.ramp), betting.result_interval
        covered += low <= sum(ramp.stake_at(count) * gain for count, gain in gains.items()) <= high
    assert 0.93 <= covered / 500 <= 0.99
