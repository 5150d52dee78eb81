import csv
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from odd_games import PIG, ROOT

from twentyone.cli.app import COMMANDS


@pytest.fixture
def run(cli):
    return cli("simulate dice --player 18 --rounds 1000 --seed 1 --out run.t21 --json").json


def test_simulate_and_stats_give_the_documented_shape(cli, run):
    assert (run["game"], run["seed"]) == ("dice", 1)
    assert run["rules"] == {"dice": 1, "sides": 6, "target": 21, "ties": "push"}
    [cell] = run["cells"]
    assert (cell["player"], cell["dealer"], cell["wins"] + cell["ties"] + cell["losses"]) == (
        18,
        17,
        1000,
    )
    assert cell["edge"] == (cell["losses"] - cell["wins"]) / 1000
    assert list(cell["totals"]["player"]) == ["18", "19", "20", "21", "bust"]
    assert sum(cell["totals"]["dealer"].values()) == 1000 - cell["totals"]["player"]["bust"]
    assert float(Fraction(cell["exact"]["win"])) == pytest.approx(0.5060331933)
    folded = cli("stats run.t21 --json").json
    assert (folded["cells"], folded["complete"]) == (run["cells"], True)
    assert {"digest": run["digest"], "rounds": 1000}.items() <= cli(
        "info run.t21 --json"
    ).json.items()
    passed = {"status": "ok", "rounds": 1000, "digest": run["digest"], "first_bad_round": None}
    assert passed.items() <= cli("audit run.t21 --json").json.items()
    assert cli("recover run.t21 --out copy.t21 --json").json["digest"] == run["digest"]


def test_the_screens_show_what_the_json_holds(cli, run):
    cell = run["cells"][0]
    last = cli("simulate dice --player 18 --rounds 1000 --seed 1").out.splitlines()[-1]
    assert last == f"Wins: {cell['wins']}  Ties: {cell['ties']}  Losses: {cell['losses']}"
    screen = cli("stats run.t21 --full").words
    low, high = cell["win_interval"]
    assert (
        f"Player wins {cell['wins'] / 1000:.2%} {100 * low:.2f} to {100 * high:.2f} 50.60%"
        in screen
    )
    assert (
        "Dealer busts" in screen
        and "Player draws a round 5." in screen
        and "Final totals" in screen
    )


def test_solve_gives_fractions_and_best_moves(cli):
    table = cli("solve dice --sides 2 --target 2 --json").json
    assert [table["cells"][0][key] for key in ("player", "dealer", "win", "tie", "loss")] == [
        1,
        1,
        "1/4",
        "1/2",
        "1/4",
    ]
    assert table["cells"][0]["totals"]["dealer"] == {"1": "1/2", "2": "1/2"}
    assert "holds on 17: go on with 1-17; hold on 18-20" in cli("solve dice --dealer 17").words
    bounds = cli("solve solitaire --lower-bound 1,11,17-21 --json").json
    assert [cell["lower_bound"] for cell in bounds["cells"]] == [1, 11, 17, 18, 19, 20, 21]
    assert "best_dealer" not in bounds and "dealer" not in bounds["cells"][0]


def test_csv_has_a_row_for_each_cell(cli):
    line = "sweep dice --player 17,optimal --dealer 16-17,chase --rounds 99 --seed 1"
    rows = list(csv.DictReader(cli(f"{line} --csv").out.splitlines()))
    cells = cli(f"{line} --json").json["cells"]
    assert [(r["player"], r["dealer"], int(r["wins"])) for r in rows] == [
        (str(c["player"]), str(c["dealer"]), c["wins"]) for c in cells
    ]
    assert "never ranked" in cli(line).words


def test_replay_gives_the_documented_shape(cli, run):
    rolls = zip([3, 6, 2, 5, 6], [3, 9, 11, 16, 22], strict=True)
    assert cli("replay run.t21 --round 7 --json").json == {
        "round": 7,
        "outcome": "loss",
        "events": [
            *({"type": "rolled", "seat": "player", "faces": [f], "total": t} for f, t in rolls),
            {"type": "busted", "seat": "player", "total": 22},
            {"type": "settled", "outcome": "loss"},
        ],
    }


def test_show_prints_a_round_from_its_seed_alone(cli, run):
    shown = cli("simulate dice --player 18 --seed 1 --first-round 500 --rounds 2 --show").out
    assert shown.startswith(cli("replay run.t21 --round 500-501").out)


def test_replay_searches(cli, run):
    every = [json.loads(line) for line in cli("replay run.t21 --json").out.splitlines()]
    wanted = [
        r for r in every if r["outcome"] == "tie" and sum("faces" in e for e in r["events"]) >= 13
    ]
    found = cli("replay run.t21 --outcome Ties --min-draws 13 --limit 3 --json").out
    assert [json.loads(line) for line in found.splitlines()] == wanted[:3] and len(wanted) > 3


def test_replay_steps_forward_back_and_to_any_round(cli, run):
    ran = cli("replay run.t21 --step --round 7", typed="n\n\nb\n]\nb\ng 1000\n]\n5000\n?\nq\nn\n")
    assert re.findall(r"Round ([\d,]+)", ran.out) == ["7"] * 4 + ["8", "7"] + ["1,000"] * 4
    assert re.findall(r"Event (\d+)", ran.err) == ["1", "2", "3", "2", "1", "7", "1"]
    assert "no more rounds" in ran.err and "from 1 to 1,000" in ran.err


def test_play_drops_a_round_left_midway_and_shows_a_fresh_seed_only_at_the_end(cli):
    ran = cli("play dice", typed="hold\n")
    [path] = Path().glob("dice-20*.t21")
    facts = cli("info --json", path).json
    assert (ran.code, facts["rounds"], facts["complete"], facts["player"]) == (0, 1, True, "human")
    assert str(path) in ran.err and "Round 2 was left midway" in ran.err
    assert ran.out.index(str(facts["seed"])) > ran.out.index("Round 2")


def test_play_understands_moves_as_people_type_them(cli):
    clean = cli("play dice --seed 3 --no-record", typed="r\nr\nh\nq\n").out
    assert (
        cli("play DICE --seed 3 --no-record", typed="\ufeff ROLL \r\n\nHit\r\nStand\r\nQUIT").out
        == clean
    )
    assert not list(Path().iterdir())


def test_a_game_without_choices_does_not_run_for_ever(cli):
    assert cli("play dice --target 1 --no-record").out.count("Score:") == 20


def test_hints_are_the_exact_odds(cli):
    out = cli(
        "play dice --sides 2 --target 2 --dealer 1 --hints --no-record --seed 1", typed="q"
    ).words
    assert (
        "Roll: win 25.00%, tie 25.00%, lose 50.00% <- best Hold: win 0.00%, tie 50.00%, lose 50.00%"
        in out
    )


@pytest.mark.parametrize(
    "command", ["play solitaire --out s.t21", "simulate solitaire --rounds 1 --out s.t21"]
)
def test_solitaire_asks_for_the_bound_until_it_gets_one(cli, command):
    ran = cli(command, typed="0\n22\nabc\n\n 17 \n")
    assert ran.code == 0 and ran.err.count("from 1 to 21") == 4
    facts = cli("info s.t21 --json").json
    assert (facts["rules"]["lower_bound"], facts["rounds"]) == (17, 1)


def test_play_says_when_an_ace_drops(cli):
    out = cli("play solitaire --lower-bound 21 --rounds 30 --seed 1 --no-record").out
    assert out.count("Round ") == 30 and "(the ace drops from 11 to 1)" in out


def test_review_names_the_command_that_replays_a_mistake_and_ranks_logs(cli):
    cli("play dice --seed 3 --rounds 4 --name Timid --out", "my game.t21", typed="h\n" * 4)
    cli("simulate dice --player optimal --rounds 9 --out best.t21")
    assert "twentyone replay 'my game.t21' --round 1" in cli("review", "my game.t21").out
    one = cli("review --json", "my game.t21").json
    assert one["result"] == pytest.approx(one["expected"] + one["luck"] - one["cost"])
    assert one["cost"] == pytest.approx(sum(mistake["cost"] for mistake in one["decisions"]))
    ranking = cli("review --json", "my game.t21", "best.t21").json["ranking"]
    assert [each["log"] for each in ranking] == ["best.t21", "my game.t21"]
    assert re.search("1 best.t21 .* 2 my game.t21 Timid", cli("review .").words)


def test_a_report_is_self_contained_and_says_how_to_reproduce_it(cli):
    table = cli(
        "sweep dice --player 17-19 --dealer 17-20 --rounds 1k --report page.html --json"
    ).json
    page = Path("page.html").read_text()
    assert page.count("<svg") == 4 and "Safest dealer rule" in page
    assert not re.search(r"""<script|<link|(src|href)=["'](?!#|data:)""", page)
    assert cli(re.search("<pre>twentyone (.*)</pre>", page)[1], "--json").json == table


def test_a_report_from_a_log_has_the_command_that_makes_that_log(cli):
    made = cli(
        "simulate solitaire --lower-bound 19 --first-round 5 --rounds 50 --out s.t21 --json"
    ).json
    assert cli("report s.t21 --what-if --out page.html").code == 0
    line = re.search("<pre>twentyone (.*)</pre>", Path("page.html").read_text())[1]
    Path("s.t21").unlink()
    assert cli(line, "--json").json["digest"] == made["digest"]


def test_every_command_works_on_a_game_from_a_file(cli):
    assert cli(f"play {PIG} --rounds 2 --hints --out live.t21", typed="h\n" * 4).code == 0
    made = cli(f"simulate {PIG} --rule target=12 --rounds 900 --out pig.t21 --json").json
    assert made["rules"] == {"target": 12}
    assert cli(f"stats pig.t21 --game {PIG} --json").json["cells"] == made["cells"]
    for command in ("replay", "audit", "review", "export --out pig.csv", "recover --out new.t21"):
        assert "--game FILE.py:NAME" in cli(f"{command} pig.t21").err
        assert cli(f"{command} pig.t21 --game {PIG}").code == 0
    for command in ("sweep --rounds 99", "solve", "check"):
        assert cli(f"{command} {PIG} --target 12").code == 0


def test_an_installed_package_registers_a_game_by_entry_point(cli, monkeypatch, tmp_path):
    (folder := tmp_path / "farm-1.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: farm\nVersion: 1.0\n")
    (folder / "entry_points.txt").write_text("[twentyone.games]\npig = pig:Pig\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "docs/examples")
    assert cli("simulate pig --rounds 10 --out pig.t21").code == 0
    assert cli("audit pig.t21 --json").json["status"] == "ok"


def test_a_policy_from_a_file_is_not_needed_again(cli):
    Path("mine.py").write_text(
        "def rule(state):\n    return 'hold' if state.player > 17 else 'draw'\n"
    )
    own = cli(
        "simulate dice --player ./mine.py:rule --rounds 999 --seed 1 --out own.t21 --json"
    ).json
    Path("mine.py").unlink()
    plain = cli("simulate dice --player 18 --rounds 999 --seed 1 --json").json
    assert own["cells"] == [plain["cells"][0] | {"player": "mine.py:rule"}]
    assert cli("audit own.t21").code == 0


def test_verbose_reports_runs_chunks_and_faults_on_stderr(cli):
    ran = cli("simulate dice --rounds 10 --out run.t21 --json --verbose")
    assert ran.json and re.search(r"\] run .*seed=.*\] chunk ", ran.err, re.DOTALL)
    Path("run.t21").write_bytes(Path("run.t21").read_bytes()[:-1])
    assert re.search(r"\] fault .*unfinished", cli("--verbose audit run.t21").err)
    assert cli("audit run.t21").err == ""


@pytest.mark.parametrize(
    "command", [each.__name__ for group in COMMANDS.values() for each in group]
)
def test_each_commands_help_has_an_example(cli, command):
    assert f"Example: twentyone {command} " in cli(f"{command} --help").words


def test_the_version_is_the_packages(cli):
    assert f'version = "{cli("--version").out.split()[1]}"' in (ROOT / "pyproject.toml").read_text()


def test_review_ranks_unlike_games_apart_and_names_each_log(cli):
    for log, flags in {"a": "", "b": "--dealer 19", "c": "--hints", "d": "", "e": ""}.items():
        cli(
            f"play dice --rounds 2 --name Ada --seed {ord(log)} {flags} --out {log}.t21",
            typed="h\nh\n",
        )
    cli("play dice --rounds 3 --hints --resume --out e.t21", typed="h\n")
    rows = sorted(
        csv.DictReader(cli("review . --csv").out.splitlines()), key=lambda row: row["log"]
    )
    assert [(row["group"], row["dealer"], row["hints"]) for row in rows] == [
        ("1", "17", "False"),
        ("2", "19", "False"),
        ("3", "17", "True"),
        ("1", "17", "False"),
        ("3", "17", "True"),
    ]
    screen = cli("review .").words
    assert re.search("on 17 .* [ad].t21 .* on 19 .* b.t21 .* 17, with hints .* [ce].t21", screen)
    assert "with hints" in cli("review c.t21").out and cli("info c.t21 --json").json["format"] == 2


def test_audit_takes_a_folder_and_goes_on_past_a_bad_log(cli):
    Path("class").mkdir()
    for log in "abc":
        cli(f"simulate dice --rounds 5 --out class/{log}.t21")
    assert cli("audit class").code == 0
    Path("class/b.t21").write_bytes(Path("class/b.t21").read_bytes()[:-1])
    ran = cli("audit class --json")
    assert (ran.code, ran.json["status"], ran.json["rounds"]) == (1, "unfinished", 15)
    assert [each["status"] for each in ran.json["logs"]] == ["ok", "unfinished", "ok"]
    assert re.search("b.t21: unfinished.* 2 of 3 logs", cli("audit class").words)
    assert len(cli("audit class --csv").out.splitlines()) == 4
