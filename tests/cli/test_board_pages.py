"""`Rules` games at the web table."""

import csv
import html
import io
import re
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev
from threading import Event

import pytest
from attrs import frozen
from web_table import Page, Server, Visitor, with_known_secrets

from twentyone.cli.web import solving, table_game
from twentyone.cli.web.classroom import Classroom
from twentyone.cli.web.offers import offers_for
from twentyone.cli.web.site import make_site
from twentyone.engine import Over, Pig, Rules, ToMove, solve
from twentyone.engine.backends.any_rules import graphs
from twentyone.engine.backends.any_rules.solver import RulesSolver
from twentyone.events import Card, Moved
from twentyone.replays import audit, review

ROLL, HOLD = "1", "2"
MARKUP = "<script>\x1b"


@frozen
class Odd(Rules[int]):
    """Its first move leads nowhere, some others are easily confused, and its words are markup."""

    name = "odd"
    moves = dict.fromkeys(["hold", "deal", 1, "1", (1,), *range(2, 40)]) | {
        "card": {Card("A", "S"): 1}
    }

    def initial(self):
        return 0

    def turn(self, state):
        return Over([1]) if state else ToMove(0, [*self.moves])

    def evolve(self, state, event):
        return int(event.move != "hold")

    def show(self, state):
        return [MARKUP, "second line"]

    def show_move(self, move):
        return f"{MARKUP} {move!r}"

    def remark(self, before, after):
        return MARKUP


@frozen
class Endless(Rules[int]):
    name = "endless"
    moves = dict.fromkeys(["left", "right"])

    def initial(self):
        return 0

    def turn(self, state):
        return ToMove(0, ["left", "right"])

    def evolve(self, state, event):
        return state


def timid(state):
    return "hold"


class Table(Visitor):
    """A table without a socket, and its one player."""

    def __init__(self, game, seats=None):
        if not Path("class").exists():
            with_known_secrets("class")
        offers = offers_for(game, None, seats)
        self.room = Classroom(Path("class"), offers, allows_hints=True, idle_seconds=-1)
        self.client = make_site(self.room, "localhost", "http://localhost/").test_client()
        self.client.set_cookie("twentyone", "0" * 32)
        self.client.get(f"/class/{self.room.teachers_secret}")
        self.teacher, self.offered = "/class", game.name

    def get(self, path, form=None):
        method = "GET" if form is None else "POST"
        got = self.client.open(path, method=method, data=form, follow_redirects=True)
        self.page = Page(got.status_code, got.request.path, got.data, dict(got.headers))
        return self.page

    def sit_down(self, **more):
        return self.start(self.offered, nonce="1", **more)

    def finish_round(self, move=HOLD):
        while self.page.moves != ["deal"]:
            self.move(move)
        return self.page

    @property
    def log(self):
        return self.room.open_log(self.room.log_names()[0])

    def row(self):
        text = self.get(f"{self.teacher}/class.csv").body.decode("utf-8-sig")
        return next(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def table(monkeypatch):
    """Its pages wait for a solution, so that no test has to ask twice."""
    monkeypatch.setattr(solving, "SOLVING_SECONDS", 120)
    monkeypatch.setattr(solving, "_jobs", {})
    opened = []

    def open_table(game, seats=None):
        for earlier in opened:
            earlier.room.pause()
        opened.append(Table(game, seats))
        return opened[-1]

    yield open_table
    opened[-1].room.pause()


def test_pig_is_offered_last_and_a_real_table_takes_seats(cli):
    assert [*offers_for(None, None)] == ["dice", "two-dice", "solitaire", "blackjack", "pig"]
    assert "--game" in cli("serve --seat human").err
    assert "no seat is left for a person" in cli("serve --game pig --seat 20").err
    with Server("class", "--game pig --rule goal=20 --seat 5 --seat human") as server:
        ada = Visitor(server)
        assert "holds on 5 You" in ada.start("pig").words
        ada.end()
        commitment = ada.first_page.code("commitment")
        assert audit(server.log_of(ada), commitment=commitment).rounds == 1


def test_the_pages_show_every_die_of_the_log_once_and_solve_nothing(table):
    (ada := table(Pig(20), [5, "human"])).sit_down()
    pages = [*ada.paused, ada.page]
    while ada.page.moves != ["deal"]:
        ada.move(HOLD)
        pages += [*ada.paused, ada.page]
    shown = [tile for page in pages for tile in page.tiles]
    *moves, ended = ada.log[1].events
    assert shown == [f"a die showing {move.drawn[0]}" for move in moves if move.drawn]
    verdict, score = [
        ("You lose. Seat 1 wins.", "0 Tied 0 Lost 1"),
        ("You win.", "1 Tied 0 Lost 0"),
    ][ended.payoffs[1]]
    assert verdict in ada.page.words and f"Won {score}" in ada.page.words
    assert not solving._jobs


@pytest.mark.parametrize("rival", [5, "random", "optimal", timid])
def test_a_restart_or_a_second_tap_changes_nothing_and_the_game_is_judged(table, rival):
    first = (ada := table(Pig(30), ["human", rival])).sit_down(hints="on")
    before = ada.move(HOLD)
    assert "out of date" in ada.get(ada.game, first.hidden | {"move": HOLD}).words
    (again := table(Pig(30), ["human", rival])).game = ada.game
    again.get(ada.game)
    assert again.go_on().text == before.text and "best" in before.words
    again.finish_round()
    link = html.unescape(re.search(r'<li><a href="(.*?)">Round 1', again.end().text)[1])
    assert 'You chose "hold"' in again.get(link).words and 'id="mistake"' in again.page.text
    row, best = again.row(), solve(Pig(30), seats=["optimal", rival]).cell().seats[0].payoff
    found = review(again.log)
    assert row["audit"] == "ok" and row["cost a round"] == f"{float(found.cost):.2%}"
    assert float(found.expected) == pytest.approx(best)
    assert f"{best:.2%}" in again.get(again.teacher).words
    assert again.get(f"{again.teacher}/logs/{row['log']}").status == 200


def test_people_who_share_a_screen_have_names_and_hand_it_over(table):
    ada = table(Pig(20), ["human", "human"])
    assert "a name of their own" in ada.sit_down(partner="Ada").words
    pages, handed_to = [ada.sit_down(partner="Ben")], []
    while ada.page.moves != ["deal"]:
        pages.append(ada.move(HOLD))
        handed_to += [re.search(r"Pass to (\w+)", page.words)[1] for page in ada.paused]
        assert not any(page.moves for page in ada.paused)
    moves, names = ada.log[1].events[:-1], ("Ada", "Ben")
    asked = [re.search(r"(\w+), your move", page.words)[1] for page in pages[:-1]]
    assert asked == [names[e.seat] for e in moves if e.move == "hold"] and "Ben" in asked
    changes = [names[b.seat] for a, b in pairwise(moves) if a.seat != b.seat]
    assert handed_to and handed_to == changes[-len(handed_to) :]
    words = ada.end().words
    for seat, name in enumerate(names):
        assert f"Grade {review(ada.log, seat=seat).grade} {name}'s game" in words
        assert f'{name} chose "hold"' in words


def test_her_own_losing_roll_is_shown_before_the_computers_turn(table):
    (ada := table(Pig(60))).sit_down()
    pauses = [*ada.paused]
    while ada.page.moves != ["deal"]:
        ada.move(ROLL)
        pauses += ada.paused
    ones = [e for e in ada.log[1].events[:-1] if (e.seat, e.drawn) == (0, (1,))]
    assert len(pauses) == len(ones) > 1
    for page in pauses:
        assert page.tiles[-1] == "a die showing 1" and not page.moves
        assert re.findall('class="mover">(.*?):', page.text)[-1] == "You"
        assert not re.search("You (win|lose)\\.|Lost 1|Won 1", page.words)


def test_no_page_waits_for_a_slow_solution(table, monkeypatch):
    may_go_on, solved = Event(), RulesSolver.review_sums
    monkeypatch.setattr(solving, "SOLVING_SECONDS", 0)
    monkeypatch.setattr(RulesSolver, "review_sums", lambda s: may_go_on.wait(60) and solved(s))
    ada = table(Pig(20))
    assert "still working out" in ada.sit_down(hints="on").words
    ada.finish_round()
    for path in (f"{ada.game}/review", f"{ada.game}/rounds/1", ada.teacher):
        assert "still working out" in ada.get(path).words
    assert "still working out" in ada.row()["note"] and ada.row()["rounds"] == "1"
    ada.get(ada.game)
    assert "%" not in ada.move("deal", ada.go_on()).words and "data-refresh" in ada.page.text
    ada.room.close_idle_games()
    assert "Try again in a minute" in ada.end().words and len(ada.log) == 1
    may_go_on.set()
    for job in solving._jobs.values():
        job.join()
    ada.get(ada.game)
    assert "% best" in ada.go_on().words and "data-refresh" not in ada.page.text
    assert ada.row()["cost a round"]


def test_a_game_that_is_too_big_plays_and_is_listed_without_a_grade(table, monkeypatch):
    monkeypatch.setattr(graphs, "MAX_GRAPH_STATES", 100)
    ada = table(Pig(19), [2, "human"])
    assert "too big" in ada.sit_down(hints="on").words
    ada.finish_round()
    assert "too big" in ada.end().words and "Download the log" in ada.page.words
    assert "too big" in ada.get(f"{ada.game}/rounds/1").words
    assert "too big" in ada.get(ada.teacher).words and "Best play," not in ada.page.words
    row, payoff = ada.row(), ada.log[1].events[-1].payoffs[1]
    assert [row[key] for key in ("rounds", "result", "audit")] == ["1", str(payoff), "ok"]
    assert not any(row[key] for key in ("grade", "rank", "cost a round", "decisions"))
    assert 'name="hints"' not in ada.get("/").text


@pytest.mark.parametrize("game", [Pig(20), Odd()])
def test_a_round_that_is_left_is_played_out_and_counts(table, game):
    page = (ada := table(game)).sit_down()
    assert "finishes this round for you" in ada.get(f"{ada.game}/end", page.hidden).words
    ada.room.close_idle_games()
    assert audit(ada.log).rounds == 1 and "for you in round 1" in ada.get(ada.game).words
    assert "that the table made" in ada.row()["note"]


def test_a_round_that_never_ends_is_given_up_and_the_teacher_sees_that(table, monkeypatch):
    monkeypatch.setattr(table_game, "MAX_FORCED_MOVES", 20)
    (ada := table(Endless())).sit_down()
    assert "Round 1 could not be finished" in ada.end().words
    assert "Round 1 could not be finished" in ada.row()["note"]


def test_each_move_has_a_button_of_its_own_and_a_games_words_stay_text(table):
    pages = [(ada := table(Odd())).sit_down(hints="on")]
    assert len(set(ada.page.moves)) == len(Odd.moves) and "second line" in ada.page.words
    for place in "2345":
        pages.append(ada.move(place))
        ada.move("deal")
    assert [played.events[0] for played in ada.log[1:5]] == [
        Moved(0, m) for m in ("deal", 1, "1", (1,))
    ]
    assert ada.move(ada.page.moves[-1]).tiles == ["ace of spades"]
    for page in [*pages, ada.get(f"{ada.game}/rounds/1")]:
        assert "&lt;script&gt;\\x1b" in page.text
        assert "<script>" not in page.text and "\x1b" not in page.text


def test_where_states_seldom_come_back_the_cost_has_its_interval(table):
    (ada := table(Pig(20))).sit_down()
    for _ in range(12):
        ada.finish_round()
        ada.move("deal")
    costs = [float(review(ada.log, range(n, n + 1)).cost) for n in range(1, len(ada.log) + 1)]
    mean, margin = fmean(costs), 1.96 * stdev(costs) / len(costs) ** 0.5
    assert ada.row()["95% interval"] == f"{mean - margin:.2%} to {mean + margin:.2%}"
    assert "equal play" not in ada.get(ada.teacher).words
