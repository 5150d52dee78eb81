"""A player's review and replay at the web table."""

import html
import re
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from web_table import Server, Visitor

from twentyone.cli.web.classroom import Classroom
from twentyone.cli.web.offers import offers_for
from twentyone.cli.web.site import make_site
from twentyone.events import Held, Rolled, Seat
from twentyone.replays import open_log


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its key is fixed, so a fixed cookie, nonce and word give a fixed seed."""
    (hidden := tmp_path_factory.mktemp("class") / ".table").mkdir()
    (hidden / "key").write_bytes(bytes(32))
    with Server(hidden.parent, "--no-hints") as started:
        yield started


@pytest.fixture
def start(server, request):
    def started(game, word="luck"):
        visitor = Visitor(server, f"twentyone={'0' * 32}")
        nonce = sha256(f"{request.node.name} {word}".encode()).hexdigest()[:32]
        visitor.start(game, nonce=nonce, word=word)
        return visitor

    return started


def text_of(page, element_id):
    found = re.search(rf'<(\w+)[^>]* id="{element_id}"[^>]*>(.*?)</\1>', page.text, re.S)
    return found and html.unescape(re.sub("<[^>]*>", "", found[2]))


def mistake_links(page):
    return re.findall(r'href="([^"]*)">Round \d+</a> <span>(.*?)</span>', page.text)


def test_without_hints_no_page_gives_advice_until_the_game_has_ended(start):
    ada = start("dice")
    ada.move("hold")
    ada.move("deal")
    paths = "review", "log", "rounds/1?event=1", "rounds/2"
    pages = [ada.get(f"{ada.game}/{path}") for path in paths]
    assert [page.status for page in pages] == [200, 403, 200, 404]
    assert not any(re.search("better|Mistake|Grade|Luck", page.words) for page in pages)
    assert "when the game has ended" in pages[0].words
    assert "better to roll" in ada.end().words
    assert "better to roll" in ada.get(f"{ada.game}/rounds/1?event=1").words


def test_a_mistake_with_dice_opens_on_the_choice(start):
    ada = start("dice")
    ada.move("draw")
    ada.move("hold")
    ((link, words),) = mistake_links(ada.end())
    page = ada.get(link)
    assert link.endswith("/rounds/1?event=2") and text_of(page, "news").startswith("You roll")
    assert text_of(page, "mistake") == f"Mistake. {words}" and "better to roll" in words
    before = ada.get(link.replace("event=2", "event=1"))
    assert text_of(before, "mistake") is None and before.text.count(">Mistake</b>") == 1


def test_a_mistake_at_blackjack_shows_its_cards_and_opens_on_the_choice(start):
    ada = start("blackjack")
    for _ in range(30):
        ada.move(next(m for m in ("hit", "decline", "stand", "deal") if m in ada.page.moves))
    hits = [(link, words) for link, words in mistake_links(ada.end()) if words.startswith("Hit")]
    assert len(hits) > 3
    for link, words in hits:
        page = ada.get(link)
        assert text_of(page, "mistake") == f"Mistake. {words}"
        _, hole, *own = page.tiles
        ranks = [re.sub("[a-z]+", lambda name: name[0][0].upper(), t.split()[0]) for t in own]
        assert hole == "a card, face down" and f"(with {'-'.join(ranks)})" in words


@pytest.mark.parametrize("word", ["it's $(echo) `x` \"&<b>  ", "--json", "a\u200cb\u00a0c"])
def test_the_audit_command_passes_through_a_shell(start, cli, word):
    ada = start("dice", word)
    command = text_of(ada.end(), "audit")
    download = ada.get(f"{ada.game}/log")
    name = download.headers["Content-Disposition"].partition("filename=")[2]
    Path(name).write_bytes(download.body)
    printed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"])
    words = printed.decode().splitlines()
    assert words[:4] == ["twentyone", "audit", name, "--commitment"]
    assert words[5:] == ["--word", word] and cli(*words[1:]).code == 0


def test_the_review_says_how_many_moves_the_table_made(start):
    words = (ada := start("dice")).end().words
    events = open_log(ada.server.log_of(ada))[1].events
    moves = sum(isinstance(e, Rolled | Held) and e.seat == Seat.PLAYER for e in events[1:])
    assert f"The table made {moves} moves for you in round 1" in words
    finished = start("dice", "another word")
    finished.move("hold")
    assert "The table made" not in finished.end().words


def test_a_wrong_round_has_a_way_back(start):
    ada = start("dice")
    ada.move("hold")
    for typed in ("9", "nine"):
        assert f'href="{ada.game}/review"' in ada.get(f"{ada.game}/rounds?go={typed}").text


@pytest.mark.parametrize("path", ["review", "rounds/1"])
def test_reading_is_activity(path):
    classroom = Classroom(
        Path("class"), offers_for(None, None), allows_hints=True, idle_seconds=3600
    )
    browser = make_site(classroom, "localhost", "").test_client()
    form = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', browser.get("/").text)
    table = browser.post("/", data=dict(form, name="Ada", game="dice")).location
    (game,) = classroom.open_games()
    game.act(game.turn, "hold")
    game.last_seen -= 7200
    assert browser.get(f"{table}/{path}").status_code == 200
    classroom.close_idle_games()
    assert not game.saved.closed
    classroom.pause()
