"""Ramps of bets: how they are read, and what is said of a fitted one."""

import pytest

from twentyone.engine import Blackjack, simulate
from twentyone.engine.questions import ramp_of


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
