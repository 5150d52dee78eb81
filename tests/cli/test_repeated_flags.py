"""No value that was typed is dropped in silence."""

import pytest

from twentyone.cli import spreading
from twentyone.engine import Dice
from twentyone.replays import record


@pytest.mark.parametrize(
    ("repeated", "listed"),
    [
        ("solve dice --player 17 --player 18", "solve dice --player 17,18"),
        ("solve solitaire --lower-bound 1 --lower-bound 17", "solve solitaire --lower-bound 1,17"),
        (
            "simulate blackjack --rounds 9 --seed 1 --indices illustrious-18 --indices fab-4",
            "simulate blackjack --rounds 9 --seed 1 --indices illustrious-18,fab-4",
        ),
        ("simulate dice --rounds 9 --seed 1 --seed 1", "simulate dice --rounds 9 --seed 1"),
    ],
)
def test_a_repeated_list_flag_adds_up(cli, repeated, listed):
    assert cli(repeated, "--json").json == cli(listed, "--json").json


@pytest.mark.parametrize("flag", ["--seed", "--player", "--dice", "--out", "--rounds"])
def test_any_other_flag_with_two_values_is_refused(cli, flag):
    rounds = "" if flag == "--rounds" else "--rounds 9"
    ran = cli(f"simulate dice {rounds} {flag} 1 {flag} 2")
    assert ran.code == 2 and f"{flag} is given twice, as '1' and '2'" in ran.err


def test_each_seat_flag_stays_the_next_seat(cli):
    ran = cli("simulate pig --rule goal=9 --rounds 9 --seat 3 --seat 4 --json")
    assert [seat["policy"] for seat in ran.json["cells"][0]["seats"]] == [3, 4]


def test_on_windows_a_pattern_finds_logs_and_text_stays_text(cli, monkeypatch):
    for seed in (1, 2):
        record(f"{seed}.t21", Dice(), 5, seed=seed)
    monkeypatch.setattr(spreading, "sys", type("Windows", (), {"platform": "win32"}))
    assert cli("stats *.t21 --json").json["cells"][0]["rounds"] == 10
    assert cli("play dice --name *.t21 --out live.log", typed="h\n" * 3).code == 0
    assert cli("info live.log --json").json["name"] == "*.t21"
