"""Slices of a log, and the logs of a folder."""

from pathlib import Path

import pytest

from twentyone.engine import Dice
from twentyone.replays import open_log, record, stats


@pytest.mark.parametrize(
    ("first", "wanted", "numbers"),
    [
        (1, slice(1, 3), [1, 2]),
        (1, slice(0, 3), [1, 2]),
        (1, slice(None), [1, 2, 3, 4, 5]),
        (1, slice(4, 99), [4, 5]),
        (1, slice(-2, None), [4, 5]),
        (1, slice(None, -3), [1, 2]),
        (1, slice(None, None, 2), [1, 3, 5]),
        (1, slice(3, 0, -1), [3, 2, 1]),
        (1, slice(3, 3), []),
        (101, slice(102, 104), [102, 103]),
        (101, slice(1, 3), []),
        (101, slice(-99, 102), [101]),
    ],
)
def test_a_slice_goes_by_round_numbers(first, wanted, numbers):
    record("run.t21", Dice(), 5, seed=1, first_round=first)
    log = open_log("run.t21")
    assert log[wanted] == [log[number] for number in numbers]


def test_a_slice_of_an_unfinished_log_has_its_intact_rounds(small_chunks):
    record("run.t21", Dice(), 20, seed=1)
    Path("cut.t21").write_bytes(Path("run.t21").read_bytes()[:-1])
    assert open_log("cut.t21")[7:10] == list(open_log("run.t21"))[6:9]


def test_a_folders_logs_are_found_in_capitals_too():
    record("low.t21", Dice(), 5, seed=1)
    record("UP.T21", Dice(), 7, seed=2)
    assert stats(".").cell().rounds == 12
