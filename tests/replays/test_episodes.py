"""A recorded round that the agent leaves with `reset` is finished without a mistake."""

import pytest

from twentyone.engine import Blackjack, Dice, Pig
from twentyone.replays import audit, open_log, record_episodes, review


@pytest.mark.parametrize(
    "game",
    [Dice(), Pig(12), pytest.param(Blackjack(1, surrender="early"), marks=pytest.mark.slow)],
    ids=lambda game: game.name,
)
def test_only_the_agents_own_moves_can_be_mistakes(game):
    rewards = {}
    with record_episodes("agent.t21", game, seed=1) as env:
        stop = env.moves.index("stand" if "stand" in env.moves else "hold")
        for _ in range(100):
            env.reset()  # an odd round, which the agent leaves at once
            number, is_over = env.reset()[1]["round"], False
            while not is_over:
                _, rewards[number], is_over, _, _ = env.step(stop)
    log, mistakes = open_log("agent.t21"), review("agent.t21").decisions
    assert audit(log).rounds == 200
    assert {number: log[number].result for number in rewards} == rewards
    assert mistakes and all(mistake.round in rewards for mistake in mistakes)


def test_the_move_that_the_agent_made_before_it_left_is_kept():
    with record_episodes("agent.t21", Pig(30), seed=1) as env:
        env.reset()
        env.step(env.moves.index("hold"))
        env.reset()
    assert [mistake.move for mistake in review("agent.t21").decisions] == ["hold"]
