import csv
import html
import io
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

import pytest
from odd_games import Pig
from web_table import Server, Visitor

from twentyone.cli.web import results
from twentyone.cli.web.classroom import Classroom, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.cli.web.site import make_site
from twentyone.engine import Dice, UsageError
from twentyone.replays import play, record


class Lesson:
    """A table without a socket, and its teacher."""

    def __init__(self):
        offers = offers_for(Dice(), None)
        self.classroom = Classroom(Path("class"), offers, allows_hints=False, idle_seconds=-1)
        self.site = make_site(self.classroom, "localhost", "http://localhost/")

    def get(self, path=""):
        browser = self.site.test_client()
        browser.get(f"/class/{self.classroom.teachers_secret}")
        return browser.get(f"/class{path}", follow_redirects=True)

    def words(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.get().text)).split())

    def rows(self):
        return [*csv.DictReader(io.StringIO(self.get("/class.csv").data.decode("utf-8-sig")))]


@pytest.fixture
def lesson():
    yield (found := Lesson())
    found.classroom.pause()


def played(file, rounds, name=None, hold_on=None, **options):
    """A person's game, with the best moves unless they hold on some total."""
    with play(f"class/{file}", Dice(), name=name, seed=1, **options) as live:
        for _ in range(rounds):
            if hold_on:
                live.play_round(lambda state: "hold" if state.player >= hold_on else "draw")
            else:
                live.play_round(lambda _: live.best_move())


def test_a_csv_fetched_during_a_refresh_waits_and_a_page_says_that_it_is_old(lesson, monkeypatch):
    played("ada.t21", 2)
    assert "not up to date" not in lesson.words()
    played("ada.t21", 3, resume=True)
    judging, may_go_on, review = Event(), Event(), results.review

    def held_review(log):
        judging.set()
        assert may_go_on.wait(30)
        return review(log)

    monkeypatch.setattr(results, "review", held_review)
    with ThreadPoolExecutor() as threads:
        refresh = threads.submit(lesson.words)
        assert judging.wait(30)
        download, meanwhile = threads.submit(lesson.rows), lesson.words()
        wait([download], timeout=0.2)  # a download that does not wait has its chance to finish
        may_go_on.set()
    assert [row["rounds"] for row in download.result()] == ["5"]
    assert "not up to date: 1 log" in meanwhile and "old figures" in meanwhile
    assert "not up to date" not in refresh.result() and "old figures" not in refresh.result()


def test_when_time_runs_out_old_figures_are_marked_and_never_downloaded(lesson, monkeypatch):
    played("ada.t21", 2)
    lesson.get()
    played("ada.t21", 3, resume=True)
    monkeypatch.setattr(results, "JUDGING_SECONDS", -1)
    assert "old figures" in lesson.words()
    assert [row["rounds"] for row in lesson.rows()] == ["5"]
    played("ada.t21", 1, resume=True)
    monkeypatch.setattr(results, "CSV_SECONDS", 0)
    assert lesson.get("/class.csv").status_code == 503


@pytest.mark.parametrize("step", ["audit", "review"])
def test_a_round_that_ends_while_her_log_is_judged_is_in_her_row(lesson, monkeypatch, step):
    game = lesson.classroom.start("ada", StartForm("1", "Ada", "dice", "w", False))
    judge = getattr(results, step)

    def judge_while_she_holds(log, **options):
        opened = log.file
        if game.turn == "1.0":
            game.act(game.turn, "hold")
            raise opened.reader.fault("its end record is gone", 1)
        return judge(log, **options)

    monkeypatch.setattr(results, step, judge_while_she_holds)
    assert [(row["name"], row["rounds"], row["grade"]) for row in lesson.rows()] == [
        ("Ada", "1", "F")
    ]


def test_a_read_error_names_the_player_and_is_not_kept(lesson, monkeypatch):
    def fail(name):
        raise UsageError(f"cannot read {name}: Too many open files")

    lesson.classroom.start("ada", StartForm("1", "Ada", "dice", "w", False))
    with monkeypatch.context() as patch:
        patch.setattr(lesson.classroom, "open_log", fail)
        [row] = lesson.rows()
    assert row["name"] == "Ada" and "Too many open files" in row["note"]
    assert [(row["rounds"], row["note"]) for row in lesson.rows()] == [("0", "")]


def test_a_game_whose_log_is_moved_away_keeps_its_row(lesson):
    game = lesson.classroom.start("ada", StartForm("1", "Ada", "dice", "w", False))
    game.close()
    before, log = lesson.rows(), Path("class", game.saved.log)
    log.rename("away.t21")
    [row] = lesson.rows()
    assert (row["name"], row["id"]) == ("Ada", before[0]["id"]) and "missing" in row["note"]
    assert f"Ada {row['id']} {log.name} The log is missing" in lesson.words()
    Path("away.t21").rename(log)
    assert lesson.rows() == before


def test_page_and_csv_share_ranks_and_go_by_the_grades_measure(lesson):
    played("a.t21", 2)
    played("longer.t21", 9)
    played("bold.t21", 40, hold_on=12)  # costs more than shy in a round, but less a decision
    played("shy.t21", 40, hold_on=1)
    rows = lesson.rows()
    assert [row["log"] for row in rows] == ["longer.t21", "a.t21", "shy.t21", "bold.t21"]
    assert [row["rank"] for row in rows] == ["1", "1", "3", "4"]
    for row in rows:
        cost = float(row["cost"]) / int(row["rounds"])
        assert f"{row['rank']} {row['log']} {row['grade']} {cost:.2%}" in lesson.words()


def test_namesakes_have_ids_and_the_tables_moves_have_a_note(lesson):
    done, idle = (
        lesson.classroom.start(who, StartForm("1", "Ada", "dice", "w", False)) for who in "ab"
    )
    done.act(done.turn, "hold")
    lesson.classroom.close_idle_games()
    words, rows = lesson.words(), {row["log"]: row for row in lesson.rows()}
    assert words.count(f"Not graded: {idle.saved.forced} moves that the table made") == 1
    assert "nobody played it for a while" in rows[idle.saved.log]["note"]
    assert rows[done.saved.log]["note"] == ""
    for saved in (done.saved, idle.saved):
        assert f"Ada #{saved.mark}" in words and rows[saved.log]["id"] == f"#{saved.mark}"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf_8_is_listed(lesson):
    played("ada.t21", 2)
    Path("class/ada.t21").rename(os.fsdecode(b"class/Zo\xeb.t21"))
    Path(os.fsdecode(b"class/junk\xff.t21")).touch()
    assert lesson.get().status_code == 200 and "/logs/" not in lesson.get().text
    assert "Zo" in lesson.words() and "junk" in lesson.words()
    assert [row["rounds"] for row in lesson.rows()] == ["2", ""]


def test_a_cut_log_is_shown_as_unfinished(lesson):
    played("game.t21", 9)
    record("class/run.t21", Dice(), 500, seed=1)
    for log in Path("class").glob("*.t21"):
        log.write_bytes(log.read_bytes()[:-300])
    assert [row["audit"] for row in lesson.rows()] == ["unfinished", "unfinished"]
    assert lesson.words().count("unfinished") == 2


def test_a_log_in_capitals_is_listed(lesson):
    played("up.t21", 2)
    Path("class/up.t21").rename("class/UP.T21")
    assert "UP.T21" in lesson.words() and lesson.get("/logs/UP.T21").status_code == 200


def test_the_csv_has_a_byte_order_mark_and_a_header_even_with_nobody(lesson):
    assert lesson.get("/class.csv").data.startswith(b"\xef\xbb\xbfname,log,game,grade,rounds,")
    played("zoe.t21", 1, "Zoë")
    assert lesson.rows()[0]["name"] == "Zoë"


@pytest.mark.parametrize("path", ["/", "/class.csv/", "/logs/ada.t21/", "/logs/ada.t21/1/"])
def test_a_slash_may_follow_the_teachers_links(lesson, path):
    played("ada.t21", 1)
    assert lesson.get(path).status_code == 200


@pytest.mark.parametrize("path", ["ada.t21/99", "ada.t21?go=x", "gone.t21"])
def test_a_wrong_round_or_log_has_a_way_back(lesson, path):
    played("ada.t21", 1)
    page = lesson.get(f"/logs/{path}")
    assert page.status_code in (400, 404) and 'href="/class' in page.text


def test_the_class_page_judges_each_log_and_names_stay_text():
    with Server("served") as server:
        ada = Visitor(server)
        ada.start("two-dice", '=<b x="1">Zoë\x1b')
        ada.play(4)
        ada.end()
        good = (log := server.log_of(ada)).read_bytes()
        damaged = good[:-400] + bytes([good[-400] ^ 1]) + good[-399:]
        (server.folder / "damaged.t21").write_bytes(damaged)
        (server.folder / f"copy of {log.stem} (1).t21").write_bytes(good)
        (server.folder / "empty.t21").touch()
        record(server.folder / "pig.t21", Pig(), 5)
        page, spreadsheet, replay = map(
            ada.get, (server.sign_in, "/class/class.csv", "/class/logs/damaged.t21/4")
        )
    assert page.status == 200 and "<b x=" not in page.text
    for words in (
        '=<b x="1">Zoë\\x1b #',
        "damaged.t21 corrupt:",
        "not a twentyone log",
        "A copy of",
        "which is not installed",
        "Best play, exactly",
    ):
        assert words in page.words
    rows = {r["log"]: r for r in csv.DictReader(spreadsheet.body.decode("utf-8-sig").splitlines())}
    own = rows[log.name]
    assert (own["name"][:2], own["rounds"], own["audit"]) == ("'=", "4", "ok")
    assert rows["damaged.t21"]["audit"] == "corrupt" and float(own["cost_per_decision"]) > 0
    assert "cannot be used" in replay.words
