import csv
import html
import io
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from pathlib import Path
from random import Random
from threading import Event

import pytest
import segno
from odd_games import Pig
from web_table import Server, Visitor, with_known_secrets

from twentyone.cli.web import results
from twentyone.cli.web.classroom import Classroom, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.cli.web.site import make_site
from twentyone.engine import Blackjack, Dice, UsageError
from twentyone.events import Held, Rolled
from twentyone.replays import play, record


class Lesson:
    """A table without a socket, and its teacher."""

    def __init__(self, game=None):
        if not Path("class").exists():
            with_known_secrets("class")
        offers = offers_for(game or Dice(), None)
        self.classroom = Classroom(Path("class"), offers, allows_hints=False, idle_seconds=-1)
        self.site = make_site(self.classroom, "localhost", "http://localhost/")

    def get(self, path=""):
        browser = self.site.test_client()
        browser.get(f"/class/{self.classroom.teachers_secret}")
        return browser.get(f"/class{path}", follow_redirects=True)

    def post(self, path, signs_in=True, **form):
        browser = self.site.test_client()
        token = re.search(r'name="token" value="(\w+)"', browser.get("/").text)[1]
        if signs_in:
            browser.get(f"/class/{self.classroom.teachers_secret}")
        return browser.post(f"/class{path}", data=form | {"token": token}, follow_redirects=True)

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
    judging, may_go_on, review = Event(), Event(), results.review_with_habits

    def held_review(*given, **options):
        judging.set()
        assert may_go_on.wait(30)
        return review(*given, **options)

    monkeypatch.setattr(results, "review_with_habits", held_review)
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


@pytest.mark.parametrize("step", ["audit", "review_with_habits"])
def test_a_round_that_ends_while_her_log_is_judged_is_in_her_row(lesson, monkeypatch, step):
    game = lesson.classroom.start("ada", StartForm("1", "Ada", "dice", "w", False))
    judge = getattr(results, step)

    def judge_while_she_holds(log, *more, **options):
        opened = log.file
        if game.turn == "1.0":
            game.act(game.turn, "hold")
            raise opened.reader.fault("its end record is gone", 1)
        return judge(log, *more, **options)

    monkeypatch.setattr(results, step, judge_while_she_holds)
    [row] = lesson.rows()
    assert (row["name"], row["rounds"], row["decisions"]) == ("Ada", "1", "1")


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


def test_namesakes_have_ids_and_the_tables_moves_have_a_note(lesson):
    done, idle = (
        lesson.classroom.start(who, StartForm("1", "Ada", "dice", "w", False)) for who in "ab"
    )
    done.act(done.turn, "hold")
    lesson.classroom.close_idle_games()
    words, rows = lesson.words(), {row["log"]: row for row in lesson.rows()}
    pages = [
        lesson.get(path).text for path in re.findall(r'"/class(/students/\w+)', lesson.get().text)
    ]
    note = f"Not graded: {idle.saved.forced} moves that the table made"
    assert sorted(note in page for page in pages) == [False, True]
    assert "nobody played it for a while" in rows[idle.saved.log]["note"]
    assert "Not graded" not in rows[done.saved.log]["note"]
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
    assert lesson.get("/class.csv").data.startswith(b"\xef\xbb\xbfname,id,rank,grade,")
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
        '=<b x="1">Zoë\\x1b',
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
    assert rows["damaged.t21"]["audit"] == "corrupt" and float(own["cost a round"][:-1]) > 0
    assert "cannot be used" in replay.words


def student(lesson, owner, hold_on, rounds=30, nonce="1", name=None):
    """Plays at the table, and always holds on that total or more."""
    form = StartForm(nonce, name or owner.capitalize(), "dice", "w", hints=False)
    game = lesson.classroom.start(owner, form)
    while (view := game.player_view()).legal or view.round < rounds:
        holds = view.legal and int(view.scene.near[0].total) >= hold_on
        game.act(view.turn, "hold" if holds else "draw" if view.legal else "deal")
    return game


def worth_of(hold_share):
    """What a player earns against a dealer on 17, who holds on each total with that chance."""
    through = [1.0]  # the chance that the dealer passes through each total
    for total in range(1, 23):
        through.append(sum(through[max(0, total - 6) : min(total, 17)]) / 6)
    worth = dict.fromkeys(range(22, 28), -1.0)
    for total in range(21, -1, -1):
        held = sum(through[end] * ((total > end) - (total < end)) for end in range(17, 22))
        share = 1 if total == 21 else total and hold_share(total)
        rolled = sum(worth[total + face] for face in range(1, 7)) / 6
        worth[total] = share * (held + through[22]) + (1 - share) * rolled
    return worth[0]


BEST = worth_of(lambda total: total >= 18)


def test_equal_play_ranks_equally_beside_the_exact_worth_of_each_total(lesson):
    totals = {"ada": 17, "ben": 17, "cy": 17, "di": 18, "ed": 15}
    for owner, total in totals.items():
        student(lesson, owner, total)
    student(lesson, "fay", 18, rounds=1)
    rows, words = lesson.rows(), lesson.words()
    assert [row["name"] for row in rows] == ["Di", "Ada", "Ben", "Cy", "Ed", "Fay"]
    assert [row["rank"] for row in rows] == ["1", "2", "2", "2", "5", ""]
    assert len({row["result"] for row in rows[1:4]}) > 1 and rows[-1]["grade"] == ""
    for row in rows[:-1]:
        total = totals[row["name"].lower()]
        cost = f"{BEST - worth_of(total.__le__):.2%}"
        assert (row["stops on"], row["cost a round"]) == (str(total), cost)
        assert f"{row['rank']} playing {row['name']} {row['grade']} {total} {cost}" in words
    assert f"17 3 {worth_of((17).__le__):+.1%} 18 " in words and f"best {BEST:+.1%}" in words
    assert "4 students. Hold on 17: better to roll." in words


def test_one_browser_has_one_row_whose_mixed_moves_count_by_their_shares(lesson):
    games = [student(lesson, "ada", 17), student(lesson, "ada", 18, nonce="2")]
    games[0].close()
    choices = [
        isinstance(after.event, Held)
        for game in games
        for each in game.open_log()[1:31]
        for before, after in pairwise(each.moments)
        if before.event.seat == "player" and before.total == 17 and isinstance(before.event, Rolled)
    ]
    share = sum(choices) / len(choices)
    cost = BEST - worth_of(lambda total: share if total == 17 else total > 17)
    [row] = lesson.rows()
    assert 0 < share < 1 and (row["rounds"], row["status"]) == ("60", "playing")
    assert row["cost a round"] == f"{cost:.2%}" and "1 playing 0 done" in lesson.words()


def test_a_student_without_rounds_has_no_cost(lesson):
    lesson.classroom.start("ada", StartForm("1", "Ada", "dice", "w", False))
    [row] = lesson.rows()
    assert [row[key] for key in ("rounds", "cost a round", "rank", "grade")] == ["0", "", "", ""]


def test_the_teacher_renames_hides_and_ends_and_no_row_changes_a_log(lesson):
    games = [student(lesson, owner, 17, rounds=2) for owner in ("ada", "ben")]
    ada, ben = re.findall(r'"/class(/students/\w+)', lesson.get().text)
    logs = {path: path.read_bytes() for path in Path("class").glob("*.t21")}
    assert "Hold on 17: better to roll" in lesson.get(ada).text + lesson.get(ben).text
    assert lesson.post(ada, name=" ").status_code == 400
    assert "&lt;i&gt;Zoë" in lesson.post(ada, name="<i>Zoë").text
    assert "Ben" not in lesson.post(ben, hide="yes").text and "1 playing" in lesson.words()
    again = Lesson()  # the table has been started anew
    assert [row["name"] for row in again.rows()] == ["<i>Zoë", "Ben"]
    assert "Hidden" in again.rows()[1]["note"] and "Ben" in lesson.post(ben, hide="").text
    hidden = lesson.post("/names", hide="yes").text + lesson.get(ada).text
    assert not re.search("Ada|Zoë|Ben", hidden) and f"#{games[0].saved.mark}" in hidden
    assert logs == {path: path.read_bytes() for path in logs}
    lesson.post("/end")
    assert "0 playing 2 done" in lesson.words() and all(game.saved.closed for game in games)


@pytest.mark.parametrize("path", ["/end", "/names", None])
def test_a_player_can_do_none_of_that(lesson, path):
    game = student(lesson, "ada", 17, rounds=1)
    before = lesson.words()
    path = path or re.search(r'"/class(/students/\w+)', lesson.get().text)[1]
    assert lesson.post(path, signs_in=False, hide="yes").status_code == 403
    assert lesson.words() == before and not game.saved.closed


def test_the_board_has_the_qr_code_of_the_players_link(lesson):
    modules = re.search(
        r' d="(M[^"]*)"/></svg>', segno.make_qr("http://localhost/").svg_inline(border=2)
    )
    assert modules[1] in lesson.get().text and "Join at localhost " in lesson.words()


@pytest.mark.parametrize("game", [Dice(), pytest.param(Blackjack(1), marks=pytest.mark.slow)])
def test_a_board_that_has_followed_each_round_says_what_a_new_one_does(game):
    lesson = Lesson(game)
    playing = lesson.classroom.start("ada", StartForm("1", "Ada", game.name, "w", False))
    whim = Random(1)
    while (view := playing.player_view()).round <= 12:
        playing.act(view.turn, whim.choice([*view.legal] or ["deal"]))
        if not view.legal:
            lesson.get()
    [entry] = lesson.site.config["RESULTS"].look().entries
    assert len(entry.people[0].reviews) > 10
    assert lesson.rows() == Lesson(game).rows() and lesson.words() == Lesson(game).words()
    lesson.classroom.pause()
