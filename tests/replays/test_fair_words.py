"""The audit of a fair seed shows the player's word, and checks it."""

import pytest

from twentyone.engine import Dice, FairSeed, Move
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


def test_a_game_without_a_word_passes_and_is_said_to_have_been_foreseeable(cli):
    fair = played_with("")
    assert f"{fair.seed:016x}" == fair.commitment[:16]
    ran = cli("audit game.t21")
    assert ran.code == 0 and "could have known every draw" in ran.words
    assert audit("game.t21").seed_could_be_known
