"""No command shows the seed or the secret of a table's game that can still go on."""

import shutil
from pathlib import Path

import pytest

from twentyone.cli.web.classroom import Classroom, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.engine import Dice
from twentyone.replays import open_log


@pytest.fixture
def game():
    """An open game with one finished round, at a table that has been stopped."""
    room = Classroom(Path("class"), offers_for(Dice(), None), allows_hints=True, idle_seconds=60)
    started = room.start("ada", StartForm("1", "Ada", "dice", "owl", hints=False))
    started.act(started.turn, "hold")
    room.pause()
    return started


def secrets_in(text, log):
    header = open_log(log).header
    return [each for each in (str(header.seed), header.secret.hex()) if each in text]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("info LOG", 0),
        ("info LOG --json", 0),
        ("stats class --json", 0),
        ("review class --json", 0),
        ("replay LOG --json", 0),
        ("audit class --json", 0),
        ("audit LOG --word fox", 1),
        (f"audit LOG --commitment {'0' * 64}", 1),
        ("export LOG --out out.jsonl", 0),
        pytest.param("report class --out out.html", 0, marks=pytest.mark.slow),
        ("recover LOG --out out.t21", 2),
        ("play dice --resume --out LOG", 2),
        ("play dice --resume --out LOG --seed 1", 2),
        ("simulate dice --resume --out LOG --seed 1", 2),
    ],
)
def test_a_stopped_table_keeps_an_open_games_seed(cli, game, line, code):
    log = Path("class", game.saved.log)
    before = log.read_bytes()
    ran = cli(line.replace("LOG", str(log)), typed="h\n")
    written = "".join(path.read_text() for path in Path().glob("out.*"))
    assert ran.code == code and secrets_in(ran.out + ran.err + written, log) == []
    assert log.read_bytes() == before


def test_a_copy_in_the_folder_and_a_damaged_record_keep_it_too(cli, game):
    shutil.copy(Path("class", game.saved.log), "class/copy.t21")
    assert "withheld" in cli("info class/copy.t21").out
    Path(f"class/.table/{game.saved.id}.json").write_text("{")
    found = cli("info class/copy.t21 --json").json
    assert (found["seed"], found["secret"], found["seed_withheld"]) == (None, None, True)


def test_an_ended_game_shows_its_seed_and_can_be_recovered_but_never_resumed(cli, game):
    game.close()
    log = Path("class", game.saved.log)
    assert len(secrets_in(cli("info", log).out, log)) == 2
    assert cli("recover --out saved.t21", log).code == 0
    assert "web table" in cli("play dice --resume --out", log, typed="h\n").err
