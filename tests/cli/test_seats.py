"""Every command on a `Rules` game."""

import csv
import html
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from odd_games import ROOT

from twentyone.cli import terminal
from twentyone.cli.views.moves import move_in
from twentyone.engine import Row, UsageError
from twentyone.engine.backends.any_rules import graphs
from twentyone.engine.play.scene import Option

PIG = "pig --rule goal=20"
WHEEL = f"{ROOT}/docs/examples/wheel.py:Wheel"
BOX = f"{ROOT}/docs/examples/shut_the_box.py:ShutTheBox"
ROLLS = "roll\n" * 200
ODD_WORDS = """
from attrs import frozen
from twentyone.engine import Over
from twentyone.engine import Rules
from twentyone.engine import ToMove

@frozen
class Pick(Rules):
    name = "pick"
    moves = {"queen": None, "king": None}
    def initial(self): return ""
    def turn(self, state): return Over([len(state)]) if state else ToMove(0, [*self.moves])
    def evolve(self, state, event): return event.move
    def show(self, state): return "board\\x1b[2J"
    def show_move(self, move): return move + "\\x1b[2J"
    def remark(self, before, after): return "remark\\x1b[2J"
"""


@pytest.fixture
def logs(cli):
    cli(f"simulate {PIG} --seat 8 --seat random --rounds 300 --seed 1 --out run.t21")
    cli(f"play {PIG} --rounds 9 --seed 1 --name Ada --out ada.t21", typed="r\nh\nh\n" * 99)


@pytest.mark.parametrize(
    ("reply", "words", "place"),
    [
        ("hold", ["roll", "hold"], 1),
        ("h", ["roll", "hold"], 1),
        ("2", ["roll", "hold"], 1),
        ("keep 1", ["keep 1 5", "keep 1"], 1),
        ("keep  1,5", ["Keep 1 5", "Keep 1"], 0),
        ("1", ["3", "1"], 1),
        ("#1", ["3", "1"], 0),
        ("k", ["keep 1 5", "keep 1"], None),
        ("1", ["20", "10"], None),
        ("2", ["3", "1"], None),
        ("0", ["roll", "hold"], None),
        ("3", ["roll", "hold"], None),
        ("", ["roll"], None),
    ],
)
def test_a_move_is_typed_as_its_words_their_start_or_its_number(reply, words, place):
    moves = [Option("xy"[n], str(n + 1), Row(each)) for n, each in enumerate(words)]
    if place is None:
        with pytest.raises(UsageError, match="Type a move"):
            move_in(reply, moves)
    else:
        assert move_in(reply, moves) == "xy"[place]


def test_play_shows_the_board_and_needs_no_graph(cli, monkeypatch):
    monkeypatch.setattr(graphs, "explore", None)
    ran = cli("play pig --seed 1 --no-record", typed="x\nhold\nq\n")
    assert ran.code == 0
    assert re.search(
        r"You \S+ 0 of 100 Seat 2 \S+ 0 of 100 Pot: \[5\] 1. roll 2. hold You: hold \(5 banked\)",
        ran.words,
    )
    assert "'x' is not a move here" in ran.err


def test_people_take_any_seats_and_resume_in_them(cli):
    seats = "--rule players=3 --seat 5 --seat human --seat human --seed 3"
    whole = cli(f"play {PIG} {seats} --rounds 4 --out whole.t21 --json", typed=ROLLS)
    assert set(re.findall(r"Seat (\d), your move", whole.err)) == {"2", "3"}
    assert [json.loads(line)["round"] for line in whole.out.splitlines()] == [1, 2, 3, 4]
    cli(f"play {PIG} {seats} --rounds 2 --out parts.t21", typed=ROLLS)
    cli("play pig --resume --rounds 4 --out parts.t21", typed=ROLLS)
    assert Path("parts.t21").read_bytes() == Path("whole.t21").read_bytes()


def test_a_persons_win_is_green_in_any_seat(cli, monkeypatch):
    monkeypatch.setattr(terminal, "has_colour", lambda: True)
    line = f"play {PIG} --seat 2 --seat human --rounds 20 --seed 1 --no-record"
    endings = re.findall(r"\[(3\d)m\S*  You (win|lose)", cli(line, typed=ROLLS * 3).out)
    assert set(endings) == {("31", "lose"), ("32", "win")}


def test_hints_are_given_or_play_goes_on_without_them(cli, monkeypatch):
    ran = cli(f"play {PIG} --seed 1 --hints --no-record")
    assert re.search(r"1\. roll wins \d+\.\d% <- best 2\. hold wins", ran.words)
    monkeypatch.setattr(graphs, "MAX_GRAPH_STATES", 10)
    ran = cli("play pig --rule goal=19 --seed 1 --hints --rounds 2 --out a.t21", typed=ROLLS)
    assert ran.code == 0 and ran.err.startswith("Playing without hints: pig is too big")
    assert ran.err.count("without hints") == 1
    assert cli("info a.t21 --json").json["hints"] is False


def test_a_games_words_stay_text_and_q_may_start_a_move(cli):
    Path("pick.py").write_text(ODD_WORDS)
    game = "pick.py:Pick"
    ran = [cli(f"play {game} --hints --out a.t21", typed="q\nk\nquit\nk\n")]
    assert "Final score: seat 1 has 9" in ran[0].words
    for line in ("review a.t21", "replay a.t21 --round 1", "replay a.t21 --step"):
        ran.append(cli(f"{line} --game {game}"))
    for each in (*ran, cli(f"advise {game}"), cli(f"advise {game} --full")):
        assert "\\x1b[2J" in each.out and "\x1b" not in each.out + each.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (f"simulate {PIG} --rule players=6 --rounds 50 --out new.t21", "Seat 6, which holds on 20"),
        (f"sweep {PIG} --rounds 30 --seed 1", "Seat 1 should hold on 19"),
        (f"sweep {PIG} --seat 2-14 --seat 2-10 --rounds 3 --seed 1", "Seat 2 should hold on"),
        (
            f"sweep {WHEEL} --seat 12-14 --seat 12-14 --seat 12-14 --rounds 30 --seed 1",
            "Seat 3 should",
        ),
        (
            f"solve {WHEEL} --seat optimal --seat optimal --seat optimal",
            "takes 36.22% of the prize",
        ),
        ("stats run.t21 --by moves,winner --where moves>3", "Seat 2, which moves at random, wins"),
        ("stats run.t21 ada.t21 --by moves", "cannot be ranked"),
        ("stats run.t21 --where moves>999", "No round among 300"),
        (f"advise {BOX}", "as seat 1 wins 7.143% of rounds."),
        ("review ada.t21", "Mistakes cost"),
        ("review ada.t21 run.t21", "ranked apart"),
        ("info run.t21", "Seat 2 moves at random"),
    ],
)
def test_a_screen_fits_and_speaks_of_seats(cli, logs, line, answer):
    ran = cli(line)
    assert ran.code == 0 and answer in ran.words
    assert len(ran.out.splitlines()) <= 24 and max(map(len, ran.out.splitlines())) <= 80
    assert not re.search(r"dealer|\bstake", ran.out)
    assert cli(line.replace("new.t21", "newer.t21"), "--json").json
    assert line.startswith("info") or cli(line.replace("new.t21", "z.t21"), "--full").code == 0


def test_json_has_each_seats_payoff(cli, logs):
    (cell,) = cli("stats run.t21 --json").json["cells"]
    assert set(cell) == {"seats", "rounds", "wins", "ties", "losses", "payoffs_seen_only"}
    first, second = cell["seats"]
    assert (first["policy"], second["policy"]) == (8, "random")
    assert first["payoff"] == pytest.approx(cell["wins"] / 300)
    assert first["payoff_interval"][0] < first["exact"] < first["payoff_interval"][1]
    groups = cli("stats run.t21 --by winner --json").json["cells"][0]["groups"]
    assert [[seat["payoff"] for seat in group["seats"]] for group in groups] == [[1, 0], [0, 1]]
    best = cli(f"solve {WHEEL} --seat optimal --seat optimal --seat 20,optimal --json").json["best"]
    assert [(each["seat"], each["policy"]) for each in best] == [(3, "optimal")]
    assert best[0]["payoff"] == pytest.approx(0.3622455547)


def test_advice_lists_states_only_when_asked(cli):
    line = f"advise {WHEEL} --seat 14 --seat optimal"
    advice, states = cli(line, "--json").json, cli(line, "--json", "--full").json["states"]
    assert "states" not in advice and advice["seat"] == 2
    assert advice["seats"][1].items() >= {"policy": "optimal", "payoff": advice["value"]}.items()
    rows = csv.DictReader(io.StringIO(cli(line, "--csv").out))
    assert [row["best"] for row in rows] == [state["best"] for state in states]


def test_seats_count_from_1_in_json(cli):
    cli(f"play {PIG} --seat 9 --seat human --rounds 2 --seed 1 --out a.t21", typed=ROLLS)
    review = cli("review a.t21 --json").json
    assert (review["seat"], review["seats"], review["dealer"]) == (2, [9, "human"], None)
    cli("simulate dice --rounds 5 --out dice.t21")
    assert cli("review dice.t21 --json").json["seat"] == 1


def test_an_audit_says_how_to_check_a_function(cli):
    Path("mine.py").write_text("def bold(state):\n    return 'roll'\n")
    seats = "--seat 20 --seat mine.py:bold"
    cli(f"simulate {PIG} {seats} --rounds 20 --out a.t21")
    assert "the moves of seat 2 were only checked to be legal" in cli("audit a.t21").words
    assert "seat 2" not in cli(f"audit a.t21 {seats}").words
    assert cli("info a.t21 --json").json["seats"] == [20, "mine.py:bold"]


def commands_in(page):
    found = re.findall("<pre>(.*)</pre>", Path(page).read_text("utf-8"))
    return [shlex.split(html.unescape(line))[1:] for line in found]


@pytest.mark.parametrize(
    ("game", "flags"), [(PIG, "--rule players=3 --seat random --seat 7"), (BOX, "")]
)
def test_a_reports_command_gives_its_log_again(cli, game, flags):
    cli(f"simulate {game} {flags} --rounds 40 --out a.t21")
    cli(f"report a.t21 --game {game.split()[0]} --by winner --out a.html")
    recorded = Path("a.t21").read_bytes()
    assert cli("", *commands_in("a.html")[0], "--force").code == 0
    assert Path("a.t21").read_bytes() == recorded
    assert "dealer" not in Path("a.html").read_text("utf-8")


def test_a_reports_command_gives_its_sweep_again(cli):
    swept = cli(f"sweep {WHEEL} --seat 12,13 --seat 9 --seat 14,random --rounds 40 --report a.html")
    assert cli("", *commands_in("a.html")[0]).out == swept.out


def test_exploring_takes_one_line_of_a_pipe(cli, monkeypatch):
    monkeypatch.setattr(graphs, "PROGRESS_EVERY", 10)
    assert cli("solve pig --rule goal=17 --seat 5,6").err.count("Exploring") == 1
