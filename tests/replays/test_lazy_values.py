"""A value with a lazy part behaves as one that was given that part."""

import pickle
from copy import deepcopy

import pytest
from attrs import evolve

from twentyone.engine import Dice, play_round, simulate, solve
from twentyone.replays import open_log, record

COPIES = {
    "itself": lambda value: value,
    "evolved": evolve,
    "deep": deepcopy,
    "pickled": lambda value: pickle.loads(pickle.dumps(value)),
}
each_copy = pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)


@each_copy
def test_a_round_that_a_kernel_checked_equals_one_from_the_reducers(copy):
    record("run.t21", Dice(), 600, seed=1)
    *_, last = open_log("run.t21")
    found, expected = copy(last), play_round(Dice(), 600, seed=1)
    assert {found} == {expected} == {evolve(found, moments=expected.moments)}
    assert (found.events, found.moments) == (expected.events, expected.moments)


@each_copy
def test_a_cell_and_its_groups_keep_their_exact_odds(copy):
    policies = {"player": 17, "dealer": 17}
    cell = copy(simulate(Dice(), 600, seed=1, by="player_first", **policies).cell())
    assert cell.exact == solve(Dice(), **policies).cell()
    exact_groups = solve(Dice(), by="player_first", **policies).groups
    assert tuple(group.exact for group in cell.groups) == exact_groups
    assert evolve(cell, exact=None).exact is None
