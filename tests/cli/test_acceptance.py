"""The classroom exercise, through the real command."""

import json

import program
import pytest


class Duel:
    dice: int

    def test_a_person_plays_and_the_log_holds_the_game(self):
        typed = "r\nrol\nH\n" * 40
        played = program.run(
            f"play dice --dice {self.dice} --rounds 5 --seed 3 --out game.t21", typed
        )
        assert played.returncode == 0 and "is not a move" in played.stderr
        rounds = [
            json.loads(line) for line in program.run("replay game.t21 --json").stdout.splitlines()
        ]
        assert [each["round"] for each in rounds] == [1, 2, 3, 4, 5]
        for each in rounds:
            rolls = [event for event in each["events"] if event["type"] == "rolled"]
            assert {len(roll["faces"]) for roll in rolls} == {self.dice}
            player, dealer = (
                sum(sum(r["faces"]) for r in rolls if r["seat"] == s) for s in ("player", "dealer")
            )
            assert dealer >= 17 if player <= 21 else dealer == 0
            won = player <= 21 and (dealer > 21 or player > dealer)
            assert each["outcome"] == ("win" if won else "tie" if player == dealer else "loss")
            assert f"You roll {'+'.join(map(str, rolls[0]['faces']))}: total" in played.stdout
        score = [
            sum(each["outcome"] == outcome for each in rounds) for outcome in ("win", "tie", "loss")
        ]
        assert "Final score: won {}, tied {}, lost {}".format(*score) in played.stdout
        assert program.run("audit game.t21").returncode == 0


class TestBlackJack1(Duel):
    dice = 1


class TestBlackJack3(Duel):
    dice = 2


class Experiment:
    @pytest.mark.slow
    def test_the_default_sweep_finds_the_known_answer(self):
        table = json.loads(program.run(f"sweep dice --dice {self.dice} --seed 1 --json").stdout)
        assert len(table["cells"]) == 441 and table["cells"][0]["rounds"] == 1_000_000
        assert (table["safest_dealer"], table["safest_rivals"]) == (self.safest, [])
        assert [pick["dealer"] for pick in table["best_dealer"][14:]] == self.replies
        cell = table["cells"][21 * (table["best_player"] - 1) + self.safest - 1]
        assert cell["edge"] == pytest.approx(self.edge, abs=0.003)


class TestBlackJack2(Experiment):
    dice, safest, edge, replies = 1, 19, 0.081914, [17, 18, 18, 19, 20, 20, 21]


class TestBlackJack4(Experiment):
    dice, safest, edge, replies = 2, 17, 0.074761, [16, 17, 18, 18, 19, 20, 20]
