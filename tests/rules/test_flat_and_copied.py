"""Flat observations for any bounded state, and environments that can be copied."""

import copy
import pickle
from random import Random

import pytest
from attrs import frozen
from gain_games import SoloPig
from odd_rules import Baccarat, ShutTheBox, Wheel

from twentyone.engine import Blackjack, Dice, Die, Over, Pig, Rules, ToMove, UsageError, environment


@frozen
class Diary(Rules):
    """The state lists every roll, and is a word at the end."""

    name = "diary"
    moves = {"roll": Die(6), "stop": None}  # noqa: RUF012
    most: int = 4

    def initial(self):
        return 0

    def turn(self, state):
        if state == "done":
            return Over([1])
        return ToMove(0, ["stop"] if len(state or ()) == self.most else ["roll", "stop"])

    def evolve(self, state, event):
        return "done" if event.move == "stop" else (*(state or ()), event.drawn[0])


def steps(env, count, seed=0):
    """What each of so many random legal moves leads to. A new round starts when one ends."""
    whim = Random(seed)
    for _ in range(count):
        legal = [place for place, is_legal in enumerate(env.action_masks()) if is_legal]
        seen, reward, is_over, *_ = env.step(whim.choice(legal))
        yield seen, reward
        if is_over:
            yield env.reset()[0], None


@pytest.mark.parametrize("game", [Diary(), Wheel(), ShutTheBox(), Baccarat(1), Pig(20)], ids=repr)
def test_flat_observations_have_one_size_and_tell_states_apart(game):
    flat, plain, states = environment(game, flat=True), environment(game), {}
    flat.reset(seed=1), plain.reset(seed=1)
    for (array, _), (state, _) in zip(steps(flat, 400), steps(plain, 400), strict=True):
        assert flat.observation_space.contains(array)
        assert states.setdefault(array.tobytes(), state) == state
    assert len(states) > 20


def test_a_state_without_a_bound_is_refused_when_the_environment_is_made():
    with pytest.raises(UsageError, match="bounded size"):
        environment(Diary(-1), flat=True)


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("game", [Dice(), Blackjack(), Pig(20), SoloPig(20)], ids=repr)
def test_a_copy_goes_on_as_the_original_does(game, flat):
    env = environment(game, flat=flat)
    pickle.loads(pickle.dumps(env))
    env.reset(seed=2)
    [*steps(env, 7)]
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = repr([*steps(env, 60, 1)])
    assert [repr([*steps(each, 60, 1)]) for each in copies] == [expected] * 2
