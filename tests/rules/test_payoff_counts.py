"""`stats` counts the payoffs that end a `Rules` game's rounds, and leaves the rest to the audit."""

import json
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from forge import Forgery
from odd_games import ROOT

from twentyone.engine import Pig, UsageError
from twentyone.engine.games.registry import find_game
from twentyone.replays import LogError, audit, record, stats

FARKLE = f"{ROOT}/docs/examples/farkle.py:Farkle"
pytestmark = pytest.mark.filterwarnings("ignore:.*is not installed")


def forged(texts, seats=2):
    """A log with sound hashes whose rounds end on these strings, of a game that nobody has."""
    record("pig.t21", Pig(5, seats), len(texts), seed=1, force=True)
    forgery = Forgery.of("pig.t21")
    forgery.header["game"] = "unknown"
    for codes, text in zip(forgery.chunks[0], texts, strict=True):
        codes[-2] = text
    return forgery


def test_payoffs_of_every_length_are_counted():
    chance = Random(1)

    def amount(digits):
        return Fraction(
            chance.randrange(-(10**digits), 10**digits), chance.randrange(1, 10**digits + 1)
        )

    payoffs = [tuple(amount(digits) for _ in range(6)) for digits in range(16) for _ in range(4)]
    payoffs = chance.choices(payoffs, k=90)
    texts = [" ".join(map(str, each)) for each in payoffs]
    assert min(map(len, texts)) < 16 and max(map(len, texts)) > 128
    assert stats(forged(texts, 6).write()).cell().payoffs == Counter(payoffs)
    lone = [10**digits for digits in range(16)]
    counted = stats(forged([*map(str, lone)], 1).write()).cell().payoffs
    assert counted == {(amount,): 1 for amount in lone}


@pytest.mark.parametrize(
    "text",
    ["", "1", "1 0 0", "1  0", "01 0", "2/2 0", "1/0 0", "x 0", "é", "1" * 300, 7, "9" * 16 + " 0"],
)
def test_a_round_that_ends_on_no_payoffs_is_damage(text):
    with pytest.raises(LogError, match="corrupt from round 1"):
        stats(forged(["1 0", text, "0 1"]).write())


@pytest.mark.slow
def test_no_bytes_crash_the_count():
    chance, forgery, counted = Random(1), forged(["1 0"] * 3), 0
    pieces = [b"\0", b"\2", b"\xa31 0\0", b"\xd9", b"\xff", b"1", b" ", b"\5" * 9, b"1" * 260]
    for content in [bytes(300), *(b"".join(chance.choices(pieces, k=3)) for _ in range(400))]:
        rounds = max(1, sum(byte < 3 for byte in content))
        fields = {"content": content, "rounds": rounds}
        try:
            cell = stats(forgery.write(tamper=lambda _, old, new=fields: old.update(new))).cell()
        except LogError:
            continue
        assert cell.payoffs == {(1, 0): content.count(b"\xa31 0\0")}
        counted += 1
    assert counted > 5


@pytest.mark.parametrize("text", ["0 1", "-7 1000000000000000"])
def test_the_audit_and_not_stats_holds_payoffs_to_the_rules(cli, text):
    record("run.t21", Pig(10), 50, seed=1)
    forgery = Forgery.of("run.t21")
    number, codes = next(each for each in forgery.numbered() if each[1][-2] == "1 0")
    codes[-2:] = text, 2
    assert cli("stats --full", forgery.write()).code == 0
    assert stats("forged.t21").cell().wins == stats("run.t21").cell().wins - 1
    assert audit("forged.t21").first_bad_round == number


def test_without_the_game_stats_gives_each_mean_and_no_wins(cli):
    run = record("run.t21", game := find_game(FARKLE)(goal=500), 60, seed=1).cell()
    ran = cli("stats run.t21 --json")
    cell = ran.json["cells"][0]
    assert [seat["payoff"] for seat in cell["seats"]] == [seat.payoff for seat in run.seats]
    assert cell["wins"] is None and "--game FILE.py:NAME would add" in " ".join(ran.err.split())
    assert "wins" not in cli("stats run.t21 --full").words
    assert stats("run.t21", rounds=range(5, 9)).cell().rounds == 4
    assert cli("stats run.t21 --by winner").code == 2

    record("more.t21", game, 10, seed=2)
    tables = json.loads(cli("stats run.t21 more.t21 --json").out)["tables"]
    assert [table["cells"][0]["rounds"] for table in tables] == [60, 10]
    with pytest.raises(UsageError, match="not installed"):  # Only the game can vouch for pooling.
        stats("run.t21", "more.t21")
