"""A log is never held against, or pooled with, rules other than its own."""

from pathlib import Path

import pytest
from attrs import frozen

from twentyone.engine import Dice, Over, UsageError, solve
from twentyone.engine.games.registry import find_game
from twentyone.replays import open_log, record, stats

RARE = """
from attrs import frozen
from twentyone.engine import Over
from twentyone.engine import Rules
from twentyone.engine import ToMove

@frozen
class Rare(Rules):
    name = "rare"
    moves = {{"spin": {{"miss": {misses}, "bonus": 1}}, "wheel": {{"win": {hits}, "lose": 5}}}}

    def initial(self):
        return ""

    def turn(self, state):
        if state in ("", "bonus"):
            return ToMove(0, ["wheel" if state else "spin"])
        return Over([200 if state == "win" else -1])

    def evolve(self, state, event):
        return event.drawn
"""


def rare(hits, misses=499):
    Path("rare.py").write_text(RARE.format(hits=hits, misses=misses))
    return find_game("rare.py:Rare")()


@pytest.mark.parametrize("rounds", [1500, 100_000])
def test_a_change_that_few_rounds_show_takes_the_exact_value_away(cli, rounds):
    record("old.t21", rare(hits=1), rounds, seed=1)
    same = cli("stats old.t21 --game rare.py:Rare --json").json
    assert "exact" in same["cells"][0]["seats"][0] and not same["rules_changed"]
    rare(hits=45)
    assert not open_log("old.t21", rare(hits=45)).file.code_has_changed
    ran = cli("stats old.t21 --game rare.py:Rare --json")
    assert "exact" not in ran.json["cells"][0]["seats"][0] and ran.json["rules_changed"]
    assert ran.err.count("seems to have changed") == 1
    assert cli("review old.t21 --game rare.py:Rare").code == 2


@pytest.mark.parametrize("change", [{"hits": 45}, {"hits": 1, "misses": 1}])
def test_logs_whose_rules_differ_are_never_pooled(cli, change):
    record("old.t21", rare(hits=1), 1500, seed=1)
    record("new.t21", game := rare(**change), 1500, seed=2)
    with pytest.raises(UsageError, match=r"old\.t21 .* cannot be mixed"):
        stats("new.t21", "old.t21", game=game)
    tables = cli("stats old.t21 new.t21 --game rare.py:Rare --json").json["tables"]
    assert [(t["rules_changed"], t["cells"][0]["rounds"]) for t in tables] == [
        (True, 1500),
        (False, 1500),
    ]


def test_an_instance_of_a_game_does_as_well_as_its_class():
    run = record("run.t21", game := rare(hits=1), 9, seed=1)
    assert (
        open_log("run.t21", game).game == game and stats("run.t21", game=game).cell() == run.cell()
    )
    with pytest.raises(UsageError, match="takes a game or its class"):
        open_log("run.t21", "rare")


def test_a_table_that_changes_between_two_calls_gives_each_its_own_answer():
    prizes = {"win": 1}

    @frozen
    class Prized(type(rare(hits=5, misses=1))):
        def turn(self, state):
            return Over([prizes["win"]]) if state == "win" else super().turn(state)

    @frozen
    class Generous(Dice):
        def result(self, state, seat):
            return prizes["win"]

    game, dice = Prized(), Generous()
    for prizes["win"], mean in [(1, -0.5), (7, 1)]:
        assert solve(game).cell().seats[0].payoff == pytest.approx(mean)
        assert [*solve(dice, player=18, dealer=17).cell().totals["player"]] == [prizes["win"]]
