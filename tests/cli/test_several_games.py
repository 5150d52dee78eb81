import csv
from pathlib import Path

import pytest

from twentyone.engine import Blackjack, Dice, Solitaire
from twentyone.replays import record

GAMES = {"a": Dice(), "b": Blackjack(), "c": Dice(2), "d": Solitaire(17), "e": Solitaire(18)}
ALIKE = ["a.t21", "b.t21", "c.t21", "d.t21 e.t21"]


@pytest.fixture(autouse=True)
def mixed_logs(cli):
    for rounds, (name, game) in enumerate(GAMES.items(), 3):
        record(f"{name}.t21", game, rounds, seed=1)


def test_stats_gives_each_game_the_table_that_it_has_alone(cli):
    ran = cli("stats .")
    assert ran.code == 0 and ran.words == " ".join(cli(f"stats {logs}").words for logs in ALIKE)
    assert cli("stats . --json").json == {
        "tables": [cli(f"stats {logs} --json").json for logs in ALIKE]
    }


def test_the_csv_of_several_games_has_one_header_and_names_each_game(cli):
    rows = [*csv.DictReader(cli("stats . --csv").out.splitlines())]
    assert [row["game"] for row in rows] == [game.in_words() for game in GAMES.values()]
    assert [row["rounds"] for row in rows] == ["3", "4", "5", "6", "7"]
    assert [row["lower_bound"] for row in rows] == ["", "", "", "17", "18"]


def test_an_unfinished_log_among_several_games_is_counted_and_named(cli):
    (log := Path("c.t21")).write_bytes(log.read_bytes()[:-1])
    ran = cli("stats . --json")
    assert ran.code == 1 and "c.t21" in ran.err
    assert [table["complete"] for table in ran.json["tables"]] == [True, True, False, True]
