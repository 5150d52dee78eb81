"""The audit of a fair seed shows the player's word, and checks it."""

from pathlib import Path

import pytest
from forge import Forgery

from twentyone.engine import Dice, FairSeed, Move, UsageError
from twentyone.replays import audit, play, record


def played_with(word):
    fair = FairSeed(bytes(range(32)), word)
    with play("game.t21", Dice(), seed=fair) as live:
        live.play_round(lambda _: Move.HOLD)
    return fair


def test_the_audit_prints_the_word(cli):
    fair = played_with("Glück")
    ran = cli(f"audit game.t21 --commitment {fair.commitment}")
    assert ran.code == 0 and '"Glück"' in ran.out and "could have known" not in ran.words
    assert cli("audit game.t21 --json").json["word"] == "Glück"


@pytest.mark.parametrize(
    ("word", "code"), [("Glück", 0), (" Glu\u0308ck ", 0), ("glück", 1), ("", 1)]
)
def test_the_audit_checks_the_word(cli, word, code):
    played_with("Glück")
    assert cli("audit game.t21 --word", word).code == code


def test_a_word_that_the_table_has_padded_is_another_word():
    played_with("luck ")
    assert audit("game.t21", word="luck").status == "seed-mismatch"


def test_a_log_without_a_fair_seed_has_no_word():
    record("run.t21", Dice(), 3)
    assert audit("run.t21", word="luck").status == "seed-mismatch"


@pytest.mark.parametrize("path", ["game.t21", None])
def test_a_new_game_needs_a_word(path):
    with (
        pytest.raises(UsageError, match="needs the player's word"),
        play(path, Dice(), seed=FairSeed(bytes(32))),
    ):
        pass
    assert not Path("game.t21").exists()


def test_an_old_game_without_a_word_resumes_and_is_said_to_have_been_foreseeable(cli):
    fair = FairSeed(bytes(range(32)), "")
    assert f"{fair.seed:016x}" == fair.commitment[:16]
    with play("plain.t21", Dice(), seed=fair.seed) as live:
        live.play_round(lambda _: Move.HOLD)
    old = Forgery.of("plain.t21")
    old.header |= {"format": 2, "secret": fair.secret, "word": ""}
    path = old.write()
    assert cli("play dice --resume --hints --out", path, typed="h\n").code == 0
    ran = cli("audit", path)
    assert ran.code == 0 and "could have known every draw" in ran.words
    assert audit(path).seed_could_be_known and audit(path).rounds == 2


@pytest.mark.parametrize(("word", "is_proven"), [("luck", False), ("owl", True)])
def test_the_tables_default_word_proves_nothing(cli, word, is_proven):
    played_with(word)
    ran = cli("audit game.t21")
    assert ran.code == 0 and ("not proven fair" not in ran.words) == is_proven
    assert audit("game.t21").seed_could_be_known != is_proven
