"""The pure step, and a live game whose caller owns the loop."""

import pytest

from twentyone.engine import Dice, Move, UsageError, play_round
from twentyone.engine.play.live_rounds import LiveRounds
from twentyone.engine.play.step import Need
from twentyone.engine.run.seating import match_for
from twentyone.events import Busted, Held, Rolled, Settled


def test_each_step_says_what_happened_and_what_it_needs_next():
    stepper = match_for(Dice(target=6)).stepper
    steps = [stepper.first_step()]
    for given in (1, Move.DRAW, 3, 4, Move.DRAW, 5):
        steps.append(stepper.next_step(steps[-1], given))
    assert [([m.event for m in step.moments], step.need, step.seat) for step in steps] == [
        ([], Need.DRAW, 0),
        ([Rolled("player", (2,))], Need.MOVE, 0),
        ([], Need.DRAW, 0),
        ([Rolled("player", (4,)), Held("player")], Need.DRAW, 1),
        ([Rolled("dealer", (5,))], Need.MOVE, 1),
        ([], Need.DRAW, 1),
        ([Rolled("dealer", (6,)), Busted("dealer"), Settled("win")], Need.NOTHING, 1),
    ]
    assert stepper.next_step(steps[2], 3) == steps[3]  # an earlier step can be taken again


def test_a_caller_can_play_a_live_round_one_move_at_a_time():
    kept = []
    live_rounds = LiveRounds(match_for(Dice(), "human", live=True), 1, kept.append)
    moments = list(live_rounds.begin())
    while not kept:
        moments += live_rounds.move(Move.HOLD if moments[-1].total >= 18 else Move.DRAW)
    assert kept == [play_round(Dice(), player=18, seed=1)] and tuple(moments) == kept[0].moments
    with pytest.raises(UsageError, match="no choice"):
        live_rounds.move(Move.DRAW)
