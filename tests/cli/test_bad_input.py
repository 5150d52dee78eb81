import csv
from pathlib import Path

import pytest
from forge import Forgery

from twentyone.cli import parsing
from twentyone.engine import Dice, UsageError
from twentyone.replays import audit, open_log, play, record, stats

NASTY = "\x1b[2J\x9b\u202e[red]<script>$x^$"


@pytest.mark.parametrize(
    "typed",
    [
        "1000000",
        "1_000_000",
        "1,000,000",
        "1 000 000",
        "1e6",
        "1E+6",
        "1M",
        " 1m ",
        "1000k",
        "0.001b",
        "1000000.0",
        "\uff11M",
    ],
)
def test_a_count_may_be_typed_in_many_ways(typed):
    assert parsing.number("it", typed) == 1_000_000


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "abc",
        "1.5",
        "1,5",
        "1.000",
        "1,00,000",
        "1e999",
        "nan",
        "10\u2076",
        "2\u00b3",
        "1\u2080",
        "\u2460",
        "1\u00bd",
        "9" * 5000,
    ],
)
def test_a_count_is_never_guessed(typed):
    with pytest.raises(UsageError):
        parsing.number("it", typed)


@pytest.mark.parametrize(
    "typed", ["1,17-19", "1, 17 - 19", "1 17 18 19", "1;17\u201319,", "1,17..19", "1,17 to 19"]
)
def test_a_list_may_be_typed_in_many_ways(typed):
    assert parsing.policies("it", typed) == [1, 17, 18, 19]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate solitaire --rounds 9 --lower-bound 0", "from 1 to 21, not 0"),
        ("play solitaire --lower-bound 22", "from 1 to 21, not 22"),
        ("simulate solitaire --rounds 9 --lower-bound abc", "not 'abc'"),
        ("simulate solitaire --rounds 9", "no lower bound was given"),
        ("simulate dice --rounds 0", "number of rounds"),
        ("play dice --rounds 0", "number of rounds"),
        ("sweep dice --rounds -5", "number of rounds"),
        ("simulate dice", "--rounds"),
        ("simulate poker --rounds 9", "no game 'poker'"),
        ("simulate missing.py:Game --rounds 9", "cannot load missing.py"),
        ("simulate dice --rounds 9 --decks 2", "dice has no setting 'decks'"),
        ("simulate solitaire --rounds 9 --lower-bound 17 --dealer 17", "no decisions for a dealer"),
        ("simulate dice --rounds 9 --ties maybe", "push, dealer, player"),
        ("simulate dice --rounds 9 --player chase", "chase is for dealers"),
        ("simulate dice --rounds 9 --player 15-21", "one threshold"),
        ("simulate dice --rounds 9 --resume", "--out"),
        ("sweep dice --dealer 21-15", "runs backward"),
        ("sweep dice --dealer ,", "is empty"),
        ("solve dice --dealer 15-22", "from 1 to 21, not 22"),
        ("solve dice --dealer 1-1e18", "shorter range"),
        ("stats missing.t21", "cannot read missing.t21"),
        ("info notes.csv", "not a twentyone log"),
        ("replay .", "not a file"),
        ("replay run.t21 --round 11", "holds rounds 1 to 10"),
        ("audit run.t21 --round 0", "no round 0"),
        ("stats run.t21 --round 1-1e30", "has no round"),
        ("replay run.t21 --outcome maybe", "win, tie or loss"),
        ("audit run.t21 --digest abc", "64 hexadecimal digits"),
        ("replay run.t21 --round 5-", "both its ends"),
        ("stats run.t21 --what-if", "has the dealer chase"),
        ("export run.t21 --out rows.xlsx", ".jsonl, .csv or .parquet"),
        ("export run.t21 --out notes.csv", "already exists"),
        ("report run.t21 --out notes.csv", "already exists"),
        ("report run.t21 --out run.t21 --force", "also being read"),
        ("solve dice --report notes.csv", "already exists"),
        ("simulate dice --rounds 9 --out run.t21", "already exists"),
        ("simulate dice --rounds 9 --out run.t21 --force --dealer 0", "threshold"),
        ("simulate dice --rounds 9 --out run.t21 --force --workers 0", "workers"),
        ("play dice --out run.t21", "already exists"),
        ("recover run.t21 --out notes.csv", "already exists"),
        ("sweep dice --out notes.csv", "not a folder"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_usage_names_its_cause_exits_2_and_changes_no_file(cli, line, cause):
    cli("simulate dice --rounds 10 --dealer chase --out run.t21")
    Path("notes.csv").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = cli(line)
    assert (ran.code, ran.out) == (2, "") and cause in ran.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_log_that_cannot_be_written_exits_1(cli):
    ran = cli("simulate dice --rounds 9 --out nowhere/run.t21")
    assert ran.code == 1 and "cannot write nowhere/run.t21" in ran.err


def test_an_unfinished_log_shows_its_intact_rounds_and_exits_1(cli, small_chunks):
    cli("simulate dice --rounds 20 --seed 1 --out run.t21")
    Path("run.t21").write_bytes(Path("run.t21").read_bytes()[:-350])
    folded, shown = cli("stats run.t21 --json"), cli("replay run.t21")
    assert (
        folded.json["cells"][0]["rounds"],
        folded.json["complete"],
        shown.out.count("Round"),
    ) == (16, False, 16)
    for ran in (
        folded,
        shown,
        *(cli(f"{c} run.t21") for c in ("info", "review", "export --out x.csv")),
    ):
        assert ran.code == 1 and "unfinished" in ran.err


def test_a_log_without_rounds_is_fine(cli):
    with play("empty.t21", Dice()):
        pass
    for command in (
        "info",
        "stats",
        "stats --csv",
        "stats --what-if",
        "replay",
        "replay --step",
        "audit",
        "review",
    ):
        assert cli(f"{command} empty.t21").code == 0
    assert cli("export empty.t21 --out empty.parquet --json").json["rows"] == 0


def test_escapes_and_markup_in_names_are_shown_and_not_obeyed(cli):
    path = f"{NASTY}.t21"
    screens = [cli("play dice --rounds 1 --name", NASTY, "--out", path, typed=f"{NASTY}\nh\n")]
    cli("play dice --rounds 1 --name =1+1 --out other.t21", typed="h\n")
    screens += [cli(command, path) for command in ("info", "stats", "review", "audit --verbose")]
    screens += [cli(c, path, "other.t21") for c in ("stats", "stats --what-if", "review", "info")]
    forgery = Forgery.of("other.t21")
    forgery.header |= {"game": NASTY, "rules": {NASTY: NASTY}}
    screens += [cli(command, forgery.write()) for command in ("info", "stats")]
    for ran in screens:
        assert not set("\x1b\x9b\u202e") & set(ran.out + ran.err)
    assert all("\\x1b[2J\\x9b\\u202e[red]<script>" in ran.out for ran in screens[:4])

    cli("report --what-if --out page.html", path, "other.t21")
    page = Path("page.html").read_text()
    assert "<script" not in page and "\x1b" not in page and "&lt;script&gt;$x^$" in page
    rows = csv.DictReader(cli("stats other.t21 --csv").out.splitlines())
    assert [row["name"] for row in rows] == ["'=1+1"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: record("x" * 5000, Dice(), 1), "too long"),
        (lambda: stats("x" * 5000), "too long"),
        (lambda: record("a\0b", Dice(), 1), "cannot be a path"),
        (lambda: audit("a\0b"), "cannot be a path"),
        (lambda: audit(None), "expected a path"),
        (lambda: audit("run.t21", digest=bytes(32)), "64 hexadecimal"),
        (lambda: play(None, Dice(), name=5).__enter__(), "valid text"),
        (lambda: record("new.t21", Dice(), 10**5000), "such a long number"),
        (lambda: open_log("run.t21")[10**5000], "such a long number"),
        (lambda: stats("run.t21", what_if="no"), "True or False"),
    ],
)
def test_an_argument_that_cannot_be_is_a_usage_error(call, cause):
    record("run.t21", Dice(), 1)
    with pytest.raises(UsageError, match=cause):
        call()
