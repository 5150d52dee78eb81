"""`Rules` games as Gymnasium environments."""

import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from pytest import approx
from rules_games import Farkle, ShutTheBox, Wheel, payoffs, table_game

from twentyone.engine import Over, Pig, UsageError, environment, play_round
from twentyone.replays import audit, open_log, record_episodes, review

GAME = Pig(goal=12)
ROLL, HOLD = 0, 1


def holds_on_5(state):
    return HOLD if state.pot >= 5 else ROLL


def episode(env, agent):
    """The rewards of one round."""
    (seen, _), rewards, is_over = env.reset(), [], False
    while not is_over:
        seen, reward, is_over, _, _ = env.step(agent(seen))
        rewards.append(reward)
    return rewards


@pytest.mark.parametrize(
    ("game", "flat"),
    [(GAME, False), (GAME, True), (ShutTheBox(), False), (Wheel(), False), (Farkle(), False)],
    ids=repr,
)
def test_gymnasiums_checker_passes(game, flat):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*infinity")  # a state's numbers have no known bounds
        check_env(environment(game, flat=flat))


def test_actions_go_in_the_order_of_moves_and_the_mask_has_the_legal_ones():
    game = ShutTheBox()
    env = environment(game)
    assert env.moves == tuple(game.moves) and env.action_space.n == len(game.moves)
    state, info = env.reset(seed=1)
    legal = {env.moves[action] for action in np.flatnonzero(info["action_mask"])}
    assert legal == {*game.turn(state).moves} and len(legal) > 1
    assert (env.action_masks() == info["action_mask"]).all()


def test_an_illegal_action_becomes_the_first_legal_one_in_play_and_in_a_policy():
    table = {"start": (0, {"c": "three", "b": "two"}), "two": Over([2]), "three": Over([3])}
    game = table_game(table, moves=dict.fromkeys("abc"))
    env = environment(game)
    env.reset()
    _, reward, is_over, _, info = env.step(0)
    assert (reward, is_over, info["illegal"]) == (2, True, True)
    assert payoffs(game, env.policy(lambda state: 0)) == [2]


def test_a_number_that_is_no_action_is_refused():
    env = environment(GAME)
    env.reset(seed=1)
    with pytest.raises(UsageError, match="the actions are 0 to roll, 1 to hold"):
        env.step(2)


@pytest.mark.parametrize("rival", [4, "random", "optimal"])
@pytest.mark.parametrize("seat", [0, 1])
def test_episodes_are_the_rounds_of_a_simulation(seat, rival):
    def seats(own):
        return [rival, own] if seat else [own, rival]

    env = environment(GAME, seats=seats("human"))
    env.reset(seed=1)
    for number in range(2, 40):
        *earlier, last = episode(env, holds_on_5)
        played = play_round(GAME, number, seats=seats(5), seed=1)
        assert last == played.events[-1].payoffs[seat] and not any(earlier)
    assert payoffs(GAME, *seats(env.policy(holds_on_5))) == approx(payoffs(GAME, *seats(5)))


def test_a_flat_observation_has_the_states_numbers():
    plain, flat = environment(GAME), environment(GAME, flat=True)
    state = plain.reset(seed=1)[0]
    assert flat.reset(seed=1)[0].tolist() == [*state.banked, state.seat, state.pot]
    agent = flat.policy(lambda seen: HOLD if seen[-1] >= 5 else ROLL)
    assert payoffs(GAME, agent, 4) == approx(payoffs(GAME, 5, 4))


def test_an_agent_has_one_seat():
    with pytest.raises(UsageError, match="one seat"):
        environment(GAME, seats=["human", "human"])


@pytest.mark.parametrize(
    ("game", "seats"), [(GAME, ["random", "human"]), (ShutTheBox(True), None)], ids=repr
)
def test_a_saved_spec_makes_the_same_environment(game, seats):
    env = environment(game, seats=seats)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert [again.reset(seed=n)[0] for n in range(9)] == [env.reset(seed=n)[0] for n in range(9)]


def test_the_id_of_an_environment_keeps_its_own_function():
    envs = [
        environment(GAME, seats=[lambda state, n=n: GAME.threshold(state, n), "human"])
        for n in (2, 9)
    ]
    for env in envs:
        again = gymnasium.make(env.spec.id)
        assert [again.reset(seed=n)[0] for n in range(9)] == [
            env.reset(seed=n)[0] for n in range(9)
        ]


@pytest.mark.parametrize(
    "seats", [["human", "random"], [4, "human"], ["optimal", "human"]], ids=str
)
def test_recorded_episodes_audit_and_review(seats):
    with record_episodes("agent.t21", GAME, seats=seats, seed=1) as env:
        rewards = [episode(env, holds_on_5)[-1] for _ in range(30)]
        env.reset()  # this round is left midway, and is finished for the agent
        env.reset()
    log, seat = open_log("agent.t21"), seats.index("human")
    assert len(log) == 31 and audit(log).status == "ok"
    assert [played.events[-1].payoffs[seat] for played in log][:30] == rewards
    assert review(log).cost > 0
