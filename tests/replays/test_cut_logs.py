"""No way of reading a log passes off its first part as the whole."""

from pathlib import Path

import pyarrow
import pytest

from twentyone.engine import Dice, Move
from twentyone.replays import LogError, open_log, play


@pytest.fixture
def cut():
    with play("run.t21", Dice(), seed=1) as live:
        for _ in range(3):
            live.play_round(lambda _: Move.HOLD)
        Path("cut.t21").write_bytes(Path("run.t21").read_bytes())
        live.play_round(lambda _: Move.HOLD)
    return open_log("cut.t21")


@pytest.mark.parametrize(
    "read",
    [
        lambda log: log.to_arrow(),
        lambda log: log.to_arrow("event"),
        lambda log: log.to_arrow(rounds=range(1, 5)),
        lambda log: log[:],
        lambda log: log[2:9],
        lambda log: log[-2:],
        lambda log: log[::2],
        reversed,
        list,
    ],
    ids=range(9),
)
def test_reading_past_the_cut_raises(cut, read):
    with pytest.raises(LogError, match="unfinished"):
        read(cut)


def test_the_intact_rounds_can_be_asked_for(cut):
    assert pyarrow.table(cut.to_arrow(rounds=cut.numbers))["round"].to_pylist() == [1, 2, 3]
    assert cut[1:4] == open_log("run.t21")[1:4]
