"""Games as Gymnasium environments."""

import pickle
import subprocess
import sys
import warnings
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from attrs import frozen
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from odd_games import CardDuel, HitOrStand, Leapfrog, Loaded
from random_variants import PeeksAtATotal, SurrendersAfterDoubling, variant

from twentyone.engine import (
    Blackjack,
    Dice,
    Move,
    Solitaire,
    UsageError,
    environment,
    simulate,
    solve,
)
from twentyone.engine.backends.blackjack import episodes as remembered_table
from twentyone.engine.backends.blackjack import shoe
from twentyone.engine.play.seeded import rounds_from_seed
from twentyone.engine.run.seating import match_for
from twentyone.events import Shuffled
from twentyone.replays import audit, open_log, record_episodes

GAMES = [
    Dice(),
    Dice(target=3),
    Loaded(),
    Leapfrog(),
    CardDuel(target=12),
    HitOrStand(),
    Blackjack(1, 0.9, surrender="late"),
]


def rewards(env, agent, rounds):
    found = []
    for _ in range(rounds):
        (seen, info), is_over = env.reset(seed=None if found else 5), False
        while not is_over:
            assert seen in env.observation_space and info["action_mask"][0] == 1
            seen, reward, is_over, is_cut, info = env.step(agent(seen))
        assert seen in env.observation_space and not is_cut
        found.append(reward)
    return found


def whimsical(env):
    """An agent who ignores the mask, and whose move depends on all that it sees."""
    return lambda seen: np.int64((sum(seen) * 7 + seen[0] // 2) % env.action_space.n)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_it_passes_gymnasiums_check_and_deals_the_rounds_of_a_simulation(game):
    env = environment(game)
    with warnings.catch_warnings(action="error"):
        check_env(env)
    rounds = rounds_from_seed(match_for(game, env.policy(whimsical(env))), 5, range(1, 301))
    assert rewards(env, whimsical(env), 300) == [each.result for each in rounds]


def test_an_agents_policy_is_solved_exactly():
    env = environment(HitOrStand())
    assert env.fields == ("player", "dealer", "soft", "natural")
    edge = (
        solve(HitOrStand(), player=env.policy(lambda seen: int(seen[0] < 20)), dealer=17)
        .cell()
        .edge
    )
    assert float(edge) == pytest.approx(0.350111146088, abs=1e-12)


def test_a_masked_action_stands_and_a_round_without_a_decision_takes_one_step():
    env, standing = environment(Blackjack()), simulate(Blackjack(), 100, player=1, seed=5).cell()
    total = unasked = 0
    for number in range(100):
        _, info = env.reset(seed=None if number else 5)
        unasked += info["action_mask"].tolist() == [1, 0, 0, 0, 0]
        _, reward, is_over, _, info = env.step(4)
        assert is_over and info["illegal"]
        total += reward
    assert total == pytest.approx(-100 * standing.edge) and 3 < unasked < 20


def test_no_observation_shows_the_hole_card():
    env, rounds = (
        environment(Blackjack()),
        rounds_from_seed(match_for(Blackjack(), 1), 5, range(1, 51)),
    )
    for each in rounds:
        seen, _ = env.reset(seed=5 if each.number == 1 else None)  # a round left midway stands
        state = each.moments[-1].state
        up = next(
            moment.total
            for moment in each.moments
            if getattr(moment.event, "seat", None) == "dealer"
        )
        assert seen == (state.hand.total, up, state.hand.soft, state.hand.pair, 1, 0)


@pytest.mark.parametrize("game", [HitOrStand(), Blackjack()], ids=lambda game: game.name)
def test_episodes_are_recorded_as_a_game_that_audits(game):
    with record_episodes("agent.t21", game, seed=5) as env:
        found = rewards(env, whimsical(env), 60)
        with pytest.raises(UsageError, match="one seed"):
            env.reset(seed=5)
    log = open_log("agent.t21", type(game))
    assert audit(log) and [each.result for each in log] == found and log.header.name == "agent"


@pytest.mark.parametrize("action", [2, -1, 0.5, "hit", None])
def test_an_action_outside_the_space_is_refused(action):
    env = environment(Dice())
    env.reset()
    with pytest.raises(UsageError, match="0 to hold, 1 to draw"):
        env.step(action)


def test_it_needs_decisions_and_a_round():
    with pytest.raises(UsageError, match="no decisions"):
        environment(Solitaire(17))
    with pytest.raises(UsageError, match="call reset"):
        environment(Dice()).step(0)


def test_a_copy_goes_on_as_the_original_does():
    env = environment(Dice())
    env.reset(seed=1)
    assert deepcopy(env).step(1)[0] == env.step(1)[0]


def test_the_seed_that_it_tells_is_the_one_in_use():
    def openings(env):
        return [env.reset()[0] for _ in range(30)]

    env, again = environment(Dice()), environment(Dice())
    assert [again.reset(seed=env.np_random_seed)[0], *openings(again)[:-1]] == openings(env)
    with record_episodes("agent.t21", Dice(), seed=7) as recorded:
        assert recorded.np_random_seed == 7


@pytest.mark.parametrize(
    ("game", "dealer"),
    [
        (Dice(target=12), 8),
        (Dice(), lambda state: Move.HOLD if state.dealer % 5 == 4 else Move.DRAW),
        (Blackjack(1, 0.9, surrender="late"), None),
        (Loaded(), None),
    ],
    ids=["settings", "own dealer", "blackjack", "own game"],
)
def test_its_spec_makes_the_same_game_by_id_from_json_and_from_a_pickle(game, dealer):
    env = environment(game, dealer=dealer)
    spec, expected = env.spec, rewards(env, whimsical(env), 100)
    for way in (spec.id, EnvSpec.from_json(spec.to_json()), pickle.loads(pickle.dumps(spec))):
        with warnings.catch_warnings(action="error"):
            made = gymnasium.make(way, render_mode=None)
            assert rewards(made, whimsical(env), 100) == expected


def test_a_game_from_no_file_has_an_id_and_is_never_taken_for_its_parent():
    env = environment(frozen(type("Dice", (Loaded,), {"__module__": "__main__"}))())
    assert rewards(gymnasium.make(env.spec.id), whimsical(env), 50) == rewards(
        env, whimsical(env), 50
    )
    with pytest.raises(UsageError, match="there is no game '__main__:Dice'"):
        EnvSpec.from_json(env.spec.to_json()).make()


def test_a_new_program_makes_a_built_in_game_by_its_id():
    code = (
        "import gymnasium\n"
        "env = gymnasium.make('twentyone.engine.gym:twentyone/blackjack-v0')\n"
        "print(env.action_space.n, 'twentyone/dice-v0' in gymnasium.registry)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "5 True\n"


def test_pictures_are_refused_with_the_error_that_trainers_look_for():
    with pytest.raises(TypeError, match="no render mode 'rgb_array'"):
        environment(Dice()).spec.make(render_mode="rgb_array")


@pytest.mark.parametrize("game", [HitOrStand(), Blackjack()], ids=lambda game: game.name)
def test_a_flat_observation_is_an_array_of_the_same_numbers(game):
    def agent(seen):
        assert isinstance(seen, np.ndarray)
        return whimsical(plain)(seen)

    plain, flat = environment(game), environment(game, flat=True)
    assert flat.observation_space == gymnasium.spaces.MultiDiscrete(
        [part.n for part in plain.observation_space]
    )
    with warnings.catch_warnings(action="error"):
        check_env(flat)
    expected = rewards(plain, whimsical(plain), 100)
    rounds = rounds_from_seed(match_for(game, flat.policy(agent)), 5, range(1, 101))
    assert rewards(flat, agent, 100) == [each.result for each in rounds] == expected
    with record_episodes("agent.t21", game, seed=5, flat=True) as recorded:
        assert rewards(recorded, agent, 10) == expected[:10]


def test_action_masks_gives_the_mask_of_the_last_info():
    env, masks = environment(Blackjack()), set()
    for number in range(50):
        (_, info), is_over = env.reset(seed=None if number else 5), False
        while not is_over:
            masks.add(tuple(mask := env.action_masks()))
            assert mask.dtype == bool and mask.tolist() == info["action_mask"].tolist()
            _, _, is_over, _, info = env.step(1)
        assert env.action_masks().tolist() == [True, False, False, False, False]
    assert len(masks) > 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        Blackjack(1, 0.9, resplit_aces=True, hit_split_aces=True, surrender="early"),
        Blackjack(1, 0, surrender="early-10"),
        variant(PeeksAtATotal, SurrendersAfterDoubling, decks=1, surrender="early"),
    ],
    ids=["refills", "many shoes", "a variant"],
)
def test_remembered_steps_give_the_rounds_of_the_reducers(game, monkeypatch):
    def greedy(seen):
        total, up, _, is_pair, *_ = seen
        return 3 if is_pair else 4 if total == up + 5 else 2 if total == 11 else int(total < 20)

    monkeypatch.setattr(shoe, "BLOCK_ROUNDS", 512)
    monkeypatch.setattr(remembered_table, "MOST_KEPT", 2000)
    env = environment(game, dealer=20)
    rounds = [*rounds_from_seed(match_for(game, env.policy(greedy), 20), 5, range(1, 1201))]
    assert rewards(env, greedy, 1200) == [each.result for each in rounds]
    assert any(Shuffled() in each.events[1:] for each in rounds) or game.penetration < 0.9
