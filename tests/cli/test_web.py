"""The web table, against a real server."""

import re
import resource
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest
from odd_games import PIG, Pig
from web_table import Server, Visitor

from twentyone.cli.web import classroom, results, table_game
from twentyone.cli.web.classroom import Classroom, FullTableError, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.engine import Dice
from twentyone.events import Dealt, Rolled, Seat
from twentyone.replays import audit, open_log, record


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("class")) as started:
        yield started


@pytest.fixture
def ada(server):
    return Visitor(server)


def with_a_choice(visitor):
    while visitor.page.moves == ["deal"] or "decline" in visitor.page.moves:
        visitor.move(visitor.page.moves[-1])
    return visitor.page


@pytest.mark.parametrize("game", ["dice", "two-dice", "solitaire", "blackjack"])
def test_a_game_is_an_ordinary_log_whose_seed_follows_from_the_promise(server, ada, game, cli):
    ada.start(game, word="Glück ", hints="on")
    assert "round 3" in ada.play(3).words
    commitment, secret = ada.first_page.code("commitment"), bytes.fromhex(ada.end().code("secret"))
    Path("mine.t21").write_bytes(ada.get(f"{ada.game}/log").body)
    log = open_log("mine.t21")
    assert sha256(secret).hexdigest() == commitment and len(secret) == 32
    assert log.header.seed == int(sha256(secret + "Glück ".encode()).hexdigest()[:16], 16)
    assert (len(log), log.header.name, log.header.hints) == (3, "Ada", game != "solitaire")
    assert cli("audit mine.t21 --commitment", commitment).code == 0


def test_the_table_shows_the_logs_dice_and_a_mistake_leads_to_its_replay(server, ada):
    assert "You have" in ada.start(hints="on").words and "best" in ada.page.words
    shown = ada.move("hold").tiles
    played = open_log(server.log_of(ada))[1]
    faces = [event.faces[0] for event in played.events if isinstance(event, Rolled)]
    assert shown == [f"a die showing {face}" for face in (*faces[1:], faces[0])]
    review = ada.get(f"{ada.game}/review")
    assert f"Hold on {faces[0]}: better to roll" in review.words
    replay = re.search(r'href="([^"?]*)[^"]*">Round 1<', review.text)[1]
    assert ada.get(replay).tiles == shown and ada.get(f"{replay}?event=1").tiles == shown[-1:]


def test_an_open_game_gives_away_no_seed_hole_card_or_log(server, ada):
    ada.start("blackjack")
    table, header = with_a_choice(ada), open_log(server.log_of(ada)).header
    number = int(table.hidden["turn"].split(".")[0])
    assert (
        len(table.tiles) == 4 and table.tiles[1] == "a card, face down" and "hole" not in table.text
    )
    pages = [
        table,
        *(ada.get(f"{ada.game}/{path}") for path in ("review", "log", f"rounds/{number}")),
    ]
    assert [page.status for page in pages] == [200, 200, 403, 404]
    assert not any(
        str(header.seed) in page.text or header.secret.hex() in page.text for page in pages
    )
    assert ada.move("stand", table).tiles[1] != "a card, face down"
    events = open_log(server.log_of(ada))[number].events
    hole = [
        event.card for event in events if isinstance(event, Dealt) and event.seat == Seat.DEALER
    ][1]
    assert ada.page.tiles[1].split()[-1][0].upper() == hole.suit


def test_a_game_belongs_to_a_cookie_and_not_to_a_name(server, ada):
    ada.start()
    ada.end()
    other = Visitor(server)
    form = other.start(name="Ada").hidden | {"move": "hold"}
    for path in ("", "/review", "/log", "/rounds/1"):
        assert other.get(ada.game + path).status == 404
    assert other.get(ada.game, form).status == 404 and ada.game not in other.get("/").text


def test_a_reload_an_old_page_and_a_race_make_no_move_twice(server, ada):
    first = ada.start()
    assert ada.get(ada.game).tiles == first.tiles

    def click(_):
        return Visitor(server, ada.cookie, ada.game).move("draw", first)

    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(click, range(8)))
    assert sum("out of date" in page.words for page in pages) == 7
    assert {len(page.tiles) for page in pages} == {2}
    assert (
        "out of date" in ada.move("hold", first).words and "out of date" in ada.move("deal").words
    )
    assert len(ada.page.tiles) == 2


def test_a_move_that_is_sent_again_gets_a_true_notice_once(ada):
    first = ada.start()
    ada.move("draw")  # its reply is lost, and a reload sends the form again
    again = ada.move("draw", first)
    assert len(again.tiles) == 2 and "already moved on" in again.words
    assert "no move was made" not in again.words
    assert "out of date" not in ada.get(again.path).words


def test_ending_a_game_records_the_open_hand_and_it_never_resumes(server, ada):
    table = ada.start()
    again = ada.first_page.hidden | {"name": "Ada", "game": "dice"}
    assert ada.get("/", again).tiles == table.tiles and ada.page.path == ada.game
    other = ada.get("/", again | {"word": "other"})
    assert other.status == 409 and other.code("commitment") != ada.first_page.code("commitment")
    ada.end()
    log = open_log(server.log_of(ada))
    assert audit(log) and len(log) == 1 and isinstance(log[1].events[1], Rolled)
    assert ada.move("draw", table).moves == [] and len(log) == 1
    assert ada.get("/", again).status == 409


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"name": "  "}, "Please type your name"),
        ({"name": "x" * 41}, "too long"),
        ({"game": PIG}, "choose one of the games"),
        ({"word": "x" * 201}, "at most 200"),
    ],
)
def test_a_bad_start_says_why_and_keeps_the_promise(ada, form, words):
    page = ada.start(**form)
    assert page.status == 400 and words in page.words
    assert page.code("commitment") == ada.first_page.code("commitment")


def test_forms_from_elsewhere_unknown_hosts_and_large_requests_are_refused(server, ada):
    form = (table := ada.start()).hidden | {"move": "draw"}
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert ada.get(ada.game, form, **headers).status == 403
    assert ada.get(ada.game, form | {"token": "é"}).status == 403
    assert ada.get(ada.game, form | {"more": "x" * 9000}).status == 413
    assert ada.get(ada.game).tiles == table.tiles
    hosts = ["example.org", "localhost.example.org:80", "localhost:1", "10.0.0.7", "[::1]:8021"]
    assert [ada.get("/", Host=host).status for host in hosts] == [403, 403, 200, 200, 200]
    assert len(ada.get(ada.game, form, Origin=server.link.rstrip("/")).tiles) == 2


def test_the_teachers_pages_need_the_secret_and_stay_inside_the_folder(server, ada):
    record(outside := server.folder.parent / "outside.t21", Dice(), 5, force=True)
    (server.folder / "link.t21").symlink_to(outside)
    for path in ("", "/class.csv", "/logs/link.t21/1"):
        assert ada.get(f"/class{path}").status == 403
    assert ada.get(f"{server.sign_in[:-1]}x").status == ada.get("/class").status == 403
    assert ada.get(server.sign_in).status == 200
    for name in ("link.t21", "..%2Foutside.t21", "..%5Coutside.t21", ".table", "%00"):
        assert ada.get(f"/class/logs/{name}/1").status == 404
    assert ada.get("/static/../classroom.py").status == 404


@pytest.mark.slow
def test_the_teachers_link_leaves_the_address_and_lasts_until_the_table_stops():
    with Server("class") as first:
        page = (teacher := Visitor(first)).get(first.sign_in)
        assert (page.status, page.path) == (200, "/class")
        assert first.sign_in.split("/")[-1] not in page.text + teacher.session
    with Server("class", port=first.port) as teacher.server:
        assert teacher.get("/class").status == teacher.get(first.sign_in).status == 403
        assert teacher.get(teacher.server.sign_in).status == 200


def test_any_round_of_any_log_has_its_address(server, ada):
    record(server.folder / "far.t21", Dice(), 50, first_round=10**9 - 9, seed=1)
    log, path = open_log(server.folder / "far.t21"), "/class/logs/far.t21"
    ada.get(server.sign_in)
    page = ada.get(f"{path}?go=1,000,000,000")
    assert page.path == f"{path}/{10**9}" and f"of {len(log[10**9].events)}" in page.words
    for wrong, status in (
        ("/1", 404),
        ("/-1", 404),
        ("/x", 400),
        (f"/{10**9}?event=99", 404),
        ("/" + "9" * 90, 404),
    ):
        assert ada.get(path + wrong).status == status
    assert "rounds 999,999,991 to 1,000,000,040" in ada.page.words


@pytest.mark.slow
def test_after_a_kill_or_a_stop_each_player_goes_on_where_they_were():
    with Server("class") as first:
        ada, ben = Visitor(first), Visitor(first)
        ada.start()
        ada.play(3)
        ada.move("deal")
        ben.start("blackjack", "Ben")
        before = [ada.move("draw"), ben.play(2)]
        first.process.kill()
    for _ in range(2):
        with Server("class") as again:
            ada.server = ben.server = again
            after = [each.get(each.game) for each in (ada, ben)]
            assert [(p.tiles, p.hidden) for p in after] == [(p.tiles, p.hidden) for p in before]
        assert [audit(again.log_of(each)).rounds for each in (ada, ben)] == [3, 2]
        assert audit(again.log_of(ada))


@pytest.mark.slow
def test_after_a_kill_a_start_and_a_stop_every_command_reads_the_folder(cli):
    with Server("class") as killed:
        (ada := Visitor(killed)).start()
        ada.play(3)
        killed.process.kill()
    assert audit(killed.log_of(ada)).status == "unfinished"
    with Server("class") as again:
        assert Visitor(again).get("/").status == 200
    assert [cli(f"{command} class").code for command in ("audit", "stats", "review")] == [0, 0, 0]
    assert audit(killed.log_of(ada)).rounds == 3


@pytest.mark.parametrize(("lost_bytes", "status"), [(1, "ok"), (800, "unfinished")])
def test_a_stop_completes_a_log_without_its_games_code_unless_rounds_are_lost(lost_bytes, status):
    def classroom_for(game):
        return Classroom(Path("class"), offers_for(game, None), allows_hints=True, idle_seconds=60)

    first = classroom_for(Pig())
    game = first.start("ada", StartForm("1", "Ada", "pig", "w", hints=False))
    while game.turn != "9.0":
        game.act(game.turn, "hold" if game.player_view().legal else "deal")
    first.pause()
    log = Path("class", game.saved.log)
    log.write_bytes(log.read_bytes()[:-lost_bytes])
    classroom_for(None).pause()
    assert audit(log, game=Pig).status == status


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process")
@pytest.mark.parametrize("room", [0, 600], ids=["for nothing", "for a move but not a round"])
def test_on_a_full_disk_no_outcome_is_shown_and_nothing_is_lost(room, no_bytecode):
    with Server("class") as server:
        ada = Visitor(server)
        ada.start()
        ada.play(2)
        table = ada.move("deal")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, -1))
        refused = ada.move("hold")
        assert refused.status == 507 and "Nothing is lost" in refused.words and not refused.tiles
        assert Visitor(server).start().status == 507 and ada.get("/").status == 200
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        assert ada.get(ada.game).tiles[-1] == table.tiles[-1] and "round 3" in ada.play(1).words
        ada.end()
    assert audit(server.log_of(ada)) and len(open_log(server.log_of(ada))) == 3
    assert len([*Path("class").glob("*.t21")]) == 1


@pytest.mark.slow
def test_the_teachers_flags_fix_the_game_and_an_idle_one_is_closed():
    with Server(
        "class", f"--game {PIG} --rule target=30 --dealer 9 --no-hints --idle 0.02"
    ) as server:
        ada = Visitor(server)
        assert ada.start("dice").status == 400 and "hints" not in ada.page.text
        assert "dealer holds on 9" in ada.start("pig", hints="on").words
        log, deadline = open_log(server.log_of(ada), Pig), time.monotonic() + 30
        while "Go on with" in ada.get("/").words and time.monotonic() < deadline:
            time.sleep(0.1)
        assert audit(log) and (len(log), log.game, log.header.hints) == (1, Pig(30), False)
        assert "because nobody played it" in ada.get(ada.game).words


def test_a_table_without_a_games_code_leaves_that_game_open():
    def classroom_for(game):
        return Classroom(Path("class"), offers_for(game, None), allows_hints=True, idle_seconds=-1)

    first = classroom_for(Pig())
    first.start("ada", StartForm("1", "Ada", "pig", "", hints=False))
    first.pause()
    for game, still_open in ((None, 1), (Pig(), 0)):
        (again := classroom_for(game)).close_idle_games()
        assert len([*again.open_games()]) == still_open


def test_open_games_rounds_and_judging_have_their_limits(monkeypatch):
    monkeypatch.setattr(classroom, "MAX_OPEN_GAMES", 4)
    monkeypatch.setattr(table_game, "MAX_GAME_ROUNDS", 2)
    room = Classroom(Path("class"), offers_for(None, None), allows_hints=True, idle_seconds=60)

    def start(owner, nonce):
        ends = oldest.saved.id if (oldest := room.game_in_the_way(owner)) else ""
        return room.start(
            owner, StartForm(str(nonce), "Ada", "solitaire", "", hints=False, ends=ends)
        )

    assert [game.saved.closed for game in [start("ada", n) for n in range(4)]] == [
        True,
        False,
        False,
        False,
    ]
    bens = start("ben", 0)
    with pytest.raises(FullTableError, match="full"):
        start("cy", 0)
    for _ in range(2):
        bens.act(bens.turn, "deal")
    assert bens.saved.closed and len(bens.open_log()) == 2
    room.pause()
    monkeypatch.setattr(results, "MAX_JUDGED_ROUNDS", 1)
    found = (judged := results.Results(room)).look()
    assert len(found.entries) == 4 and "A long game" in found.others[0].words
    monkeypatch.setattr(results, "JUDGING_SECONDS", -1)
    assert all("Not judged yet" in other.words for other in results.Results(room).look().others)
    assert judged.look() == found


def test_what_keeps_it_from_starting_is_named(cli, server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        ran = cli("serve --port", busy.getsockname()[1])
    assert ran.code == 2 and "already in use" in ran.err
    assert "another table" in cli("serve --port 0", server.folder).err
    for flags, words in {
        "--dice 2": "--game",
        "--dealer chase": "--game",
        "--idle 0": "minutes",
        "--port 70000": "65,535",
    }.items():
        ran = cli(f"serve {flags}")
        assert (ran.code, ran.out) == (2, "") and words in ran.err
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert '".[web]"' in cli("serve").err
