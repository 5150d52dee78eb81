"""Blackjack at the command line, and logs of it that have been tampered with."""

import re
from pathlib import Path

import pytest
from attrs import frozen
from forge import Forgery
from odd_games import ROOT

from twentyone.engine import Blackjack, CardDeck, Dice, GameError, UsageError, solve
from twentyone.replays import audit, open_log, record, stats

PUSH_22 = f"{ROOT / 'docs/examples/push_22.py'}:Push22"


@pytest.mark.slow
def test_every_screen_fits_and_ends_on_its_answer(cli):
    lines = {
        "simulate blackjack --rounds 70k --seed 1 --out run.t21": "Wins:",
        "stats run.t21 --by true_count": "Wins:",
        "stats run.t21 --bets 2:4,3:8 --count Hi-Opt-2": "Wins:",
        "stats run.t21 --bets 2:4,3:8 --by true_count": "Wins:",
        "info run.t21": "every round.",
        "bankroll run.t21 --bets 2:4": "of 140.",
        "solve blackjack --dealer 16-18": "0.403% of the stake a round.",
        "advise blackjack": "the player loses about 0.43%.",
        "advise blackjack --hand a,7 --up 2 --seen 5,K": "it is best to",
        "review run.t21 --round 1-900": "mistakes cost nothing",
    }
    for line, ending in lines.items():
        screen = cli(line).out.splitlines()
        assert len(screen) < 24 and max(map(len, screen)) <= 80 and ending in screen[-1], line
    assert "cut card" in cli("stats run.t21").words
    assert "loses 0.406% of the stake a round." in cli("advise blackjack").words
    assert cli("report run.t21 --out run.html").code == 0
    page = Path("run.html").read_text()
    assert all(part in page for part in ("H13-16", "spread of results", "gain by true count"))


@pytest.mark.slow
def test_bets_are_shown_for_several_cells_and_a_split_round_steps_within_a_screen(cli):
    cli("sweep blackjack --player basic,17 --dealer 17 --rounds 3000 --seed 1 --out logs")
    found = cli("stats logs --bets 2:4 --json").json["cells"][0]["betting"]["result_per_round"]
    cli("report logs --bets 2:4 --out bets.html")
    assert f"{found:+.4f}" in cli("stats logs --bets 2:4").out
    assert f"{found:+.4f}" in Path("bets.html").read_text()
    log = open_log("logs/blackjack-player-basic-dealer-17.t21")
    played = next(log.rounds(where="hands>=3"))
    keys = "n\n" * (len(played.events) - 1)
    last = cli(f"replay {log.path} --step --round {played.number}", typed=keys).out.split("Round")[
        -1
    ]
    assert len(last.splitlines()) <= 21 and re.search(
        rf"The player (wins|loses) {abs(played.result)} stake|breaks even", last
    )


def test_resuming_with_an_edited_chart_says_so(cli):
    Path("mine.csv").write_text(text := cli("advise blackjack --csv").out)
    line = "simulate blackjack --player mine.csv --rounds 9 --out run.t21"
    cli(line)
    Path("mine.csv").write_text(text.replace("H12,H", "H12,S"))
    assert "player mine.csv, whose moves were different" in cli(line, "--resume").err


def test_a_variant_cannot_claim_other_cards():
    @frozen
    class Spanish(Blackjack):
        name = "spanish"
        source = CardDeck(6, ranks="A23456789JQK")

    with pytest.raises(GameError, match="whole decks"):
        solve(Spanish())


def test_the_json_keys(cli):
    cell = cli("simulate blackjack --rounds 900 --seed 1 --bets 2:4 --by hands --json").json[
        "cells"
    ][0]
    assert cell["edge"] == pytest.approx(
        -sum(float(r) * n for r, n in cell["results"].items()) / 900
    )
    assert {*cell["betting"]} == {
        *("ramp", "count", "mean_bet", "result_per_round", "result_interval", "deviation"),
        *("win_per_100", "win_per_100_interval", "n0", "n0_interval", "score", "score_interval"),
    }
    assert {"edge", "edge_interval", "deviation"} <= {*cell["groups"][0]} and {*cell["exact"]} == {
        "edge"
    }
    assert [{*each} for each in cli("solve blackjack --json").json["cells"]] == [
        {"player", "dealer", "edge"}
    ] * 2
    advice = cli("advise blackjack --hand 8,8 --up 10 --json").json
    assert advice["best"] == "split" and [*advice["values"]] == ["hit", "stand", "double", "split"]
    played = cli("play blackjack --seed 3 --rounds 1 --no-record --json", typed="d\n").json
    assert played["result"] == -2 and played["events"][0] == {"type": "shuffled"}
    assert played["events"][-2] == {"type": "paid", "amount": -2, "insurance": False}


def test_an_illegal_key_lists_the_legal_ones_and_no_screen_has_the_hole_card(cli):
    ran = cli("play blackjack --seed 3 --hints --no-record", typed="p\nr\n")
    assert ran.err.count("Type h, s, d or q") == 2 and "Hit: -41.7%" in ran.out
    assert ran.out.count("Dealer is dealt") == 1
    asked = cli("play blackjack --seed 3 --hints --no-record --json")
    assert "15 against 8" in asked.err and "Hit: -41.7%" in asked.err and not asked.out


def test_settings_as_people_type_them(cli):
    rules = [
        "penetration=50%",
        "blackjack_pays=6 to 5",
        "double=9\u201311",
        "soft-17=HIT",
        "peek=no",
    ]
    ran = cli("simulate blackjack --rounds 1 --player 17 --json", *(f"--rule={r}" for r in rules))
    assert Blackjack(**ran.json["rules"]) == Blackjack(6, 0.5, "hit", "6:5", "9-11", peek=False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate blackjack --rounds 9 --player optimal", "is for solve"),
        ("simulate blackjack --rounds 9 --dealer chase", "12 to 21"),
        ("simulate blackjack --rounds 9 --dealer 11", "12 to 21"),
        ("simulate blackjack --rounds 9 --player none.csv", "no file none.csv"),
        ("simulate blackjack --rounds 9 --first-round 5 --show", "must start"),
        ("simulate dice --rounds 9 --bets 2:4", "no cards to count"),
        ("simulate dice --rounds 9 --player basic", "no player policy"),
        (f"stats {ROOT}/replays/samples/blackjack-v2.t21 --what-if", "from a shoe"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(cli, line, cause):
    ran = cli(line)
    assert (ran.code, ran.out) == (2, "") and cause in ran.err


@pytest.mark.slow
def test_a_variant_of_a_few_lines_passes_every_check(cli):
    assert len(cli("check", PUSH_22, "--json").json["passed"]) == 9
    assert cli("solve", PUSH_22, "--json").json["cells"][0]["edge"] > 0.06


@frozen
class OldBlackjack(Dice):
    name = "blackjack"


def test_a_users_own_blackjack_still_records_and_is_never_taken_for_the_built_in():
    record("own.t21", OldBlackjack(), 20)
    assert open_log("own.t21").header.format == 1 and audit("own.t21", game=OldBlackjack)
    for game in (None, Blackjack):
        with pytest.raises(UsageError, match=r"not installed|another game"):
            stats("own.t21", game=game)
    with pytest.raises(GameError, match="name of its own"):
        record("sub.t21", frozen(type("Sub", (Blackjack,), {}))(), 5, player=17)


@pytest.fixture
def forgery(both_audits):
    record("run.t21", Blackjack(1), 700, seed=1)
    return Forgery.of("run.t21")


def assert_illegal(cli, forgery, number, cause):
    found = audit(forgery.write())
    assert (found.status, found.first_bad_round) == ("illegal", number) and cause in found.problem
    for command in ("stats", "stats --by hands", "review", "bankroll", "export --out rows.csv"):
        ran = cli(f"{command} forged.t21")
        assert (ran.code, ran.out) == (
            1,
            "",
        ) and f"round {number} of forged.t21 is illegal" in ran.err


@pytest.mark.slow
def test_a_false_payout(cli, forgery):
    number, codes = next((n, c) for n, c in forgery.numbered()[600:] if c[-1] == 0)
    codes[-2] = forgery.code(amount=1.2)
    assert_illegal(cli, forgery, number, "the hand pays +1.2")


def test_a_card_dealt_too_often_in_a_shoe(cli, forgery):
    """Only a suit changes, so each round is legal on its own."""
    rounds, shuffled = forgery.numbered(), forgery.code(type="shuffled")
    number, codes = next(
        (n, c)
        for n, c in rounds[600:]
        if shuffled not in c
        and (c[0] - 7) % 13 == (rounds[n - 2][1][2] - 7) % 13
        and shuffled not in rounds[n - 2][1]
    )
    codes[0] = rounds[number - 2][1][2]
    assert_illegal(cli, forgery, number, "already left the deck")


@pytest.mark.slow
@pytest.mark.parametrize("is_missing", [True, False])
def test_a_shuffle_out_of_its_place(cli, forgery, is_missing):
    shuffled = forgery.code(type="shuffled")
    number, codes = next(
        (n, c) for n, c in forgery.numbered()[600:] if (c[0] == shuffled) == is_missing
    )
    codes[:] = codes[1:] if is_missing else [shuffled, *codes]
    assert_illegal(cli, forgery, number, "shuffled")


def test_another_chart_or_seed_in_the_header(forgery):
    chart = forgery.header["player"]
    forgery.header["player"] = chart | {"moves": chart["moves"].replace("d", "h")}
    assert audit(forgery.write()).status == "illegal"
    forgery.header |= {"player": chart, "seed": 2}
    assert audit(forgery.write()).status == "seed-mismatch"


@pytest.mark.parametrize(
    "change",
    [{"player": "basic"}, {"player": "mine.csv"}, {"player": "optimal"}, {"dealer": "chase"}],
)
def test_a_header_cannot_call_for_a_file_or_a_solver(cli, forgery, change):
    Path("mine.csv").write_text(cli("advise blackjack --decks 1 --csv").out)
    forgery.header |= change
    assert audit(forgery.write()).status == "corrupt"
