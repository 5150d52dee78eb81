"""What a player is shown at the web table, and what they are asked first."""

import os
from hashlib import sha256
from pathlib import Path

import pytest
from odd_games import Pig
from web_table import DOUBLE_WINS, TWENTY_AGAINST_A_NATURAL, Server, Visitor, with_known_secrets

from twentyone.cli.web.classroom import Classroom, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.cli.web.site import make_site
from twentyone.engine import Dice
from twentyone.engine.text import printable
from twentyone.replays import WriteError, audit, open_log


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(with_known_secrets(tmp_path_factory.mktemp("class"))) as started:
        yield started


@pytest.fixture
def ada(server):
    return Visitor(server)


def classroom_for(game):
    return Classroom(Path("class"), offers_for(game, None), allows_hints=True, idle_seconds=-1)


def test_without_a_word_nothing_that_is_shown_gives_the_seed_away(server, ada):
    seen = [ada.start(), ada.first_page, ada.get(f"{ada.game}/review"), ada.get("/")]
    header = open_log(log := server.log_of(ada)).header
    shown = " ".join([log.name, *(page.path + page.text for page in seen)])
    assert f"{header.seed:016x}"[:8] not in shown and str(header.seed) not in shown
    assert header.seed == int(sha256(header.secret + b"luck").hexdigest()[:16], 16)
    assert "nothing proves" in ada.end().words
    ada.start(word="clover")
    assert "nothing proves" not in ada.end().words


def test_a_new_secret_asks_for_a_new_word(ada):
    ada.start(word="clover")
    page = ada.get("/", ada.first_page.hidden | {"name": "Ada", "game": "dice", "word": "horse"})
    assert page.status == 409 and "horse" not in page.text and 'value="Ada"' in page.text
    assert "after it saw your word, so choose a new word" in page.words


def test_insurance_shows_beside_the_hand_with_what_each_paid(server):
    ada = Visitor.dealt(server, TWENTY_AGAINST_A_NATURAL)
    words = ada.move("insure").words
    assert "You break even" in words and "It is a tie" not in words and "Net 0" in words
    assert "You 20 pays -1" in words and "Insurance pays +1" in words
    assert "Insurance pays +1" in ada.get(f"{ada.game}/rounds/1").words


def test_a_doubled_hand_says_so(server):
    words = Visitor.dealt(server, DOUBLE_WINS).move("double").words
    assert "doubled pays +2" in words and "You win 2 stakes" in words


def test_a_dice_hint_shows_the_figure_that_decides(server):
    ada = Visitor.knowing_the_secrets(server)
    ada.start(nonce="hints", word="x", hints="on")
    while "You have 17." not in ada.page.words:
        ada.move(ada.page.moves[0])
    # The dealer draws to 17. These are the chances of passing through each total on the way.
    through = [1.0]
    for total in range(1, 23):
        through.append(sum(through[max(0, total - 6) : min(total, 17)]) / 6)
    win, lose = through[22], sum(through[18:22])
    assert f"Hold h {win - lose:+.1%} win {win:.0%}, lose {lose:.0%}" in ada.page.words
    assert "your chance to win minus your chance to lose" in ada.page.words
    ada.end()


def test_an_open_game_comes_first_on_the_start_page_with_its_id(ada):
    table, mark = ada.start(), f"#{ada.game[-16:-12]}"
    words = ada.get("/").words
    assert words.index(f"Go on with Dice duel Ada {mark}") < words.index("Your name")
    assert mark in table.words


def test_ending_asks_first_about_the_very_hand_that_is_open(ada):
    table = ada.start()
    asked = ada.get(f"{ada.game}/end", table.hidden)
    assert "in the middle of a round?" in asked.words and ada.get(ada.game).tiles == table.tiles
    ada.move("draw")
    assert "in the middle of a round?" in ada.get(asked.path, asked.hidden).words
    ada.move("hold", ada.get(ada.game))
    asked = ada.get(f"{ada.game}/end", ada.page.hidden)
    assert "End the game?" in asked.words and ada.get(ada.game).moves == ["deal"]
    assert ada.get(asked.path, asked.hidden).code("secret")


def test_a_fourth_game_ends_the_oldest_only_if_the_player_agrees(ada):
    oldest, *_ = [ada.start().path for _ in range(3)]
    refused = ada.start()
    assert (
        refused.status == 400
        and f"End my oldest game, Dice duel #{oldest[-16:-12]}" in refused.words
    )
    assert ada.get(oldest).moves and ada.start(ends=oldest[-16:]).moves
    assert "only 3 games open" in ada.get(oldest).words


@pytest.mark.parametrize(
    "typed",
    ["می\u200cروم", "👩\u200d🚀", "a\u00a0b\u3000c", "🏴\U000e0067\U000e007f", "\U0001fae9"],
)
def test_a_word_is_filled_in_again_as_typed(ada, typed):
    assert f'value="{typed}"' in ada.start(name="", word=typed).text


def test_a_name_keeps_its_joiners_but_not_what_would_steer_a_screen(ada):
    assert "a\u200cb\u200dc\\u202ed\\x1b" in ada.start(name="a\u200cb\u200dc\u202ed\x1b").words
    assert printable("\u2066\u2028\x9b\udcff\n") == r"\u2066\u2028\x9b\udcff\n"


def test_a_game_whose_log_is_gone_waits_until_it_is_back(server, ada):
    ada.start()
    ada.play(1)
    table, log = ada.move("deal"), server.log_of(ada)
    kept = log.read_bytes()
    log.unlink()
    for page in (ada.move("hold", table), ada.get(ada.game)):
        assert page.status == 400 and f"{log.name}, is gone" in page.words
    log.write_bytes(kept)
    assert ada.get(ada.game).tiles == table.tiles
    log.unlink()
    log.write_bytes(kept)  # this time it is swapped between two requests
    ada.move("hold", table)
    ada.end()
    assert audit(log) and len(open_log(log)) == 2


def test_only_moves_that_the_table_made_count_as_forced(monkeypatch):
    def fail(_):
        raise WriteError("the disk is full")

    game = (classroom := classroom_for(Dice())).start(
        "ada", StartForm("1", "Ada", "dice", "", hints=False)
    )
    with monkeypatch.context() as patch:
        patch.setattr(classroom.store, "save", fail)
        classroom.close_idle_games()
    assert (game.saved.closed, game.saved.forced) == (False, 0)
    game.act(game.turn, "draw")
    classroom.close_idle_games()
    [saved] = classroom_for(Dice()).logs_and_games()[1].values()
    assert saved.moves[0] == "draw" and saved.forced == len(saved.moves) - 1 > 0
    assert saved.why_closed == "nobody played it for a while"


def test_a_move_in_mid_round_is_on_the_disk_before_it_is_shown(monkeypatch):
    room, synced = classroom_for(Dice()), set()
    game = room.start("ada", StartForm("1", "Ada", "dice", "w", hints=False))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
        game.act(game.turn, "draw")
    assert Path(f"class/.table/{game.saved.id}.json").stat().st_ino in synced
    room.pause()


def test_a_log_is_listed_whatever_the_case_of_its_name():
    classroom = classroom_for(Dice())
    for name in ("UP.T21", "low.t21", "notes.txt"):
        (classroom.folder / name).touch()
    assert classroom.log_names() == ["UP.T21", "low.t21"]


def test_a_problem_shows_the_way_back(server, ada):
    ada.get(server.sign_in)
    assert 'href="/class">The class' in ada.get("/class/logs/no.t21").text
    assert 'href="/">To the start' in ada.get("/games/none").text


@pytest.mark.parametrize(("game", "is_asked"), [(None, True), (Dice(), True), (Pig(), False)])
def test_only_a_game_of_21_asks_how_close_to_21(game, is_asked):
    page = make_site(classroom_for(game), "localhost", "").test_client().get("/")
    assert ("How close to 21" in page.text) == is_asked and page.status_code == 200
