import csv
import re

import pytest

from twentyone.engine import Blackjack, Dice, Solitaire
from twentyone.replays import rank, record


def test_equal_play_shares_a_rank_with_more_decisions_first(cli):
    for name, rounds in (("a", 2), ("b", 30), ("c", 9)):
        record(f"{name}.t21", Dice(), rounds, player="optimal", seed=1)
    record("d.t21", Dice(), 9, player=5, seed=1)
    right = [(1, "b.t21"), (1, "c.t21"), (1, "a.t21"), (4, "d.t21")]
    in_csv = csv.DictReader(cli("review . --csv").out.splitlines())
    for rows in (rank(".").rows(), cli("review . --json").json["ranking"], in_csv):
        assert [(int(row["rank"]), row["log"]) for row in rows] == right
    words = cli("review .").words
    assert re.findall(r"(\d) (\w\.t21)", words) == [(str(n), log) for n, log in right]
    assert "The best play is by b.t21 (tied with 2 others)." in words


def test_rank_and_grade_go_by_one_measure(cli):
    # Holding at once is one mistake in one decision. Holding on 12 costs a little more in a round,
    # but far less for each of its decisions.
    record("bold.t21", Dice(), 40, player=12, seed=1)
    record("shy.t21", Dice(), 40, player=1, seed=1)
    rows = cli("review . --json").json["ranking"]
    a_round = [row["cost"] / 40 for row in rows]
    assert a_round[0] < a_round[1] and rows[0]["cost_per_decision"] > rows[1]["cost_per_decision"]
    assert [row["cost_per_round"] for row in rows] == pytest.approx(a_round)
    assert re.findall(r"F 40 (\S+)", cli("review .").words) == [f"{c:.2%}" for c in a_round]


def test_a_folder_of_several_games_gives_a_table_for_each(cli):
    for number, game in enumerate((Dice(), Dice(2), Solitaire(17), Blackjack(), Dice())):
        record(f"{number}.t21", game, 3, seed=number)
    groups = [sorted(each.log.stem for each in group) for group in rank(".").groups]
    assert groups == [["0", "4"], ["1"], ["2"], ["3"]]
    ran = cli("review .")
    assert ran.code == 0 and ran.out.count("Result\n") == 4
    for game in (Dice(), Dice(2), Solitaire(17), Blackjack()):
        assert game.in_words() in ran.words
