"""Every default screen fits a small terminal, and ends on its answer."""

import os
import pty
import re
import subprocess
from pathlib import Path

import program
import pytest
from odd_games import PIG, ROOT

SIXES = f"{ROOT}/docs/examples/sixes.py:sixes"


@pytest.fixture
def logs(cli):
    cli("simulate dice --player 18 --dealer 21 --rounds 20k --seed 1 --out run.t21")
    cli("play dice --rounds 30 --seed 1 --name Ada --out ada.t21", typed="r\nh\nh\nr\nr\nh\n" * 30)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("sweep dice --rounds 50k --seed 1", "The dealer should hold on 19."),
        ("sweep dice --rounds 30 --seed 1", "These rounds cannot rule out"),
        ("solve dice", "The dealer should hold on 19."),
        ("solve dice --dice 2", "The dealer should hold on 17."),
        ("solve dice --dealer 17", "The player should hold on 18"),
        ("solve dice --player 17-19,optimal --dealer 15-21,chase", "should hold on 19."),
        ("solve dice --player 17,18 --dealer 17-19 --by player_draws", "should hold on 19."),
        (f"solve {PIG} --target 20", "The dealer should hold on"),
        ("solve solitaire", "Every lower bound up to 12 always wins."),
        ("sweep solitaire --rounds 1k", "Every lower bound up to 12 always wins."),
        ("simulate dice --rounds 1k --out new.t21", "of the stake a round"),
        ("stats run.t21", "The dealer loses"),
        ("stats run.t21 --what-if", "The dealer should hold on 19."),
        ("stats run.t21 --by player_first,dealer_first", "Wins are most common where"),
        ("stats run.t21 --by player_total,dealer_draws,outcome --where player_first>1", "Among"),
        (f"stats run.t21 --by {SIXES} --where sixes>=2", "where sixes is"),
        ("stats run.t21 --where player_draws>99", "No round among 20,000 has player_draws > 99"),
        ("solve dice --where player_draws>99 --dealer 17", "No round has player_draws > 99"),
        ("bankroll run.t21 --start 2", "starts with 2 stakes loses them all within 500 rounds"),
        ("bankroll ada.t21", "30 rounds cannot fill one stretch of 500"),
        ("review ada.t21", "Mistakes cost"),
        ("review ada.t21 run.t21", "ranked apart"),
        ("info run.t21", "a complete simulation of 20,000 rounds"),
    ],
)
def test_a_screen_fits_and_ends_on_its_answer(cli, logs, line, answer):
    ran = cli(line)
    lines = ran.out.splitlines()
    assert ran.code == 0 and len(lines) <= 24 and max(map(len, lines)) <= 80
    assert answer in " ".join(ran.out.split("\n\n")[-1].split())
    assert not re.search(r"rival|level with|nan|\d\.\d{4} ", ran.out, re.IGNORECASE)
    if "--full" in ran.out:
        full = cli(line.replace("new.t21", "again.t21"), "--full").out
        assert full.count("\n") > len(lines) and "--full" not in full


def test_a_review_leads_with_a_grade_and_keeps_the_luck_of_each_draw_for_full(cli, logs):
    screen = cli("review ada.t21").out
    assert screen.startswith("Ada: grade F") and re.search(
        r"Hold on \d+: better to roll.* \(\d+ times\)", " ".join(screen.split())
    )
    assert "player rolls" not in screen and "player rolls" in cli("review ada.t21 --full").out


def test_play_states_its_rules_and_shows_them_again(cli):
    ran = cli("play dice --target 30 --dealer 25 --no-record", typed="?\nq\n")
    for text in (ran.out.split("Round 1")[0], ran.err):
        assert re.search(
            "Dice to 30.*Pass 30.*holds on 25 or more.*r to roll", " ".join(text.split())
        )


def test_a_card_game_never_says_roll(cli):
    duel = f"{ROOT}/tests/odd_games.py:CardDuel"
    played = cli(
        f"play {duel} --target 12 --hints --seed 1 --out cards.t21", typed="?\nx\nh\nh\nh\n"
    )
    shown = played.out + played.err + cli(f"review cards.t21 --full --game {duel}").out
    assert "[d]raw" in shown and "Draw: win" in shown and "roll" not in shown.lower()


def test_on_a_terminal_a_round_is_drawn_again_in_place():
    ours, theirs = pty.openpty()
    line = [program.PROGRAM, *["play", "dice", "--seed", "1", "--rounds", "1", "--no-record"]]
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "80"}
    with subprocess.Popen(line, stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        stream = ""
        for prompts, key in enumerate(["r\n", "x\n", "r\n", "h\n", None], 1):
            while stream.count("[q]uit? ") < prompts and "Final score" not in stream:
                stream += os.read(ours, 2**16).decode(errors="replace")
            os.write(ours, (key or "").encode())
    screen = []
    for up, text in re.findall(r"(?:^|\x1b\[(\d+)F\x1b\[J)([^\x1b]*)", stream):
        screen = screen[: len(screen) - int(up or 0)] + text.splitlines()
    shown = "\n".join(screen)
    assert shown.count("Round 1") == 1 and "[q]uit" not in shown and "? for help" in shown
    assert "Dealer" in shown and len(screen) <= 24


def test_the_json_of_groups_and_of_a_bankroll(cli, logs):
    [cell] = cli("stats run.t21 --by player_first --json").json["cells"]
    six = cell["groups"][-1]
    assert (six["key"], six["exact"]["share"]) == ({"player_first": 6}, "1/6")
    assert six["wins"] + six["ties"] + six["losses"] == six["rounds"]
    assert six["win_interval"][0] < six["wins"] / six["rounds"] < six["win_interval"][1]
    [solved] = cli("solve dice --player 18 --dealer 21 --by player_first --json").json["cells"]
    assert (six["exact"] | {"key": six["key"]}).items() <= solved["groups"][-1].items()
    assert (
        cli("stats run.t21 --where player_first=6 --json").json["cells"][0]["wins"] == six["wins"]
    )
    [none] = cli("stats run.t21 --where player_first=7 --json").json["cells"]
    assert (none["rounds"], none["win_interval"], none["edge"]) == (0, None, None)
    assert len(cli("stats run.t21 --by player_first --csv").out.splitlines()) == 7
    money = cli("bankroll run.t21 --start 1 --stretch 1 --json").json
    assert (money["stretches"], money["ruined"]) == (20_000, cell["losses"])
    assert money["ruin_interval"] == cell["loss_interval"] and [*money["longest_streaks"]] == [
        "win",
        "loss",
    ]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        (
            "dealer_draws>=4",
            [
                " Dealer-Draws >= 4 ",
                "'dealer_draws>=4'",
                "dealer draws \u2265 4",
                "dealer_draws>3.5",
            ],
        ),
        ("outcome!=loss", ["outcome <> LOSS", 'outcome\u2260"lost"']),
        ("player_bust=true", ["player_bust == True", "player_bust=1", "player_bust = yes"]),
    ],
)
def test_a_condition_may_be_typed_in_many_ways(cli, logs, clean, typed):
    cells = [cli("stats run.t21 --json --where", each).json["cells"] for each in (clean, *typed)]
    assert cells == cells[:1] * len(cells) and 0 < cells[0][0]["rounds"] < 20_000


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--by colour", "no field 'colour'; the fields are outcome, player_total,"),
        ("--where colour=1", "no field 'colour'"),
        ("--where dealer_draws", "put it in quotes"),
        ("--where dealer_draws=>4", "is no condition"),
        ("--where 1<dealer_draws<4", "is no condition"),
        ("--where dealer_draws>many", "is a number"),
        ("--where dealer_first=null", "meets no condition"),
        ("--where outcome>win", "win, tie or loss"),
        ("--where __import__('os')=1", "no field"),
        ("--by ,", "is empty"),
        ("--by own.py:bare", "give its first parameter a default"),
        ("--by own.py:NUMBER", "not a function"),
        ("--by outcome --what-if", "takes no --of, --by"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(cli, flags, cause):
    cli("simulate dice --rounds 5 --out run.t21")
    Path("own.py").write_text("NUMBER = 5\ndef bare(count, event): return 0\n")
    ran = cli(f"stats run.t21 {flags}")
    assert (ran.code, ran.out) == (2, "") and cause in ran.err


def test_a_reducers_text_stays_text(cli, logs):
    Path("own.py").write_text("def odd(_='', event=None): return '=\\x1b[2J<b>'\n")
    cli("report run.t21 --by own.py:odd --out page.html")
    assert "<b>" not in Path("page.html").read_text()
    assert "\x1b" not in cli("stats run.t21 --by own.py:odd").out
    assert ",'=\\x1b[2J<b>," in cli("stats run.t21 --by own.py:odd --csv").out


def test_the_report_of_one_log_draws_its_groups_its_convergence_and_its_bankrolls(cli, logs):
    assert cli("report run.t21 --by player_first --out page.html").code == 0
    assert re.findall("<h2>(.{12})", Path("page.html").read_text())[:4] == [
        "Rates by pla",
        "Final totals",
        "The more rou",
        "What becomes",
    ]
    assert cli("report run.t21 --where player_draws>99 --out none.html").code == 0
    assert "No round among" in Path("none.html").read_text()
