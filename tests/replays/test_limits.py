import resource
from pathlib import Path

import msgpack
import program
import pytest
from forge import MAGIC, Forgery, pack_record
from odd_games import ROOT

from twentyone.engine import Dice, LimitError, Solitaire
from twentyone.engine.backends.draw_or_hold.referee import Referee
from twentyone.engine.backends.draw_or_hold.state_graph import graph_of
from twentyone.replays import audit, record, stats


def capped(line):
    """The command, under a memory cap of 1 GB."""
    return program.run(
        line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    )


@pytest.fixture
def forgery():
    return Forgery.of(ROOT / "replays/samples/dice-v1.t21")


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [Dice(dice=3), Dice(sides=100), Dice(target=100), Solitaire(21, 8)], ids=repr
)
def test_what_users_bring_is_within_the_limits(game):
    run = record("run.t21", game, 1000, seed=1, first_round=10**12)
    assert audit("run.t21") and stats("run.t21").cells == run.cells and run.cell().exact


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        ("dice --dice 9 --sides 2", "dice must be a whole number from 1 to 8,"),
        ("dice --dice 5", "7,776 ways, and the limit is 1,296"),
        ("dice --dice 1e30", "dice must be a whole number from 1 to 8,"),
        ("dice --sides 101", "sides must be a whole number from 2 to 100,"),
        ("dice --target 101", "target must be a whole number from 1 to 100,"),
        ("solitaire --lower-bound 17 --decks 9", "decks must be a whole number from 1 to 8,"),
        ("dice --seed 18446744073709551616", "seed must be a whole number from 0 to 18,446,"),
        ("dice --first-round 1e15", "rest must be a whole number from 1 to 1,000,000,000,000,000,"),
        ("dice --workers 1M", "workers must be a whole number from 1 to 256,"),
    ],
)
def test_a_flag_past_a_limit_is_refused(cli, flags, limit):
    ran = cli(f"simulate {flags} --rounds 2 --out run.t21")
    assert ran.code == 2 and limit in ran.err
    assert not Path("run.t21").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        Dice(3, 6, 100),
        Dice(1, 100, 100),
        Dice(4, 6, 30),
        Dice(2, 8, 95),
        Dice(4, 6, 22),
        Dice(8, 2, 51),
        Dice(6, 2, 93),
    ],
    ids=repr,
)
def test_the_joint_bound_is_found_without_walking_every_outcome(game, monkeypatch):
    moves, real = [], Referee.play
    monkeypatch.setattr(Referee, "play", lambda *arguments: moves.append(1) or real(*arguments))
    with pytest.raises(LimitError, match="states times outcomes"):
        graph_of(game)
    assert len(moves) < 70_000


@pytest.mark.parametrize("rules", [{"dice": 2**62}, {"dice": 3, "target": 100}])
def test_a_header_past_a_limit_is_refused_under_a_memory_cap(forgery, rules):
    forgery.header["rules"] |= rules
    ran = capped(f"stats {forgery.write()}")
    assert ran.returncode == 2 and "cannot read forged.t21" in ran.stderr


@pytest.mark.parametrize(
    "body",
    [b"\x91" * 500_000, b"\xdd\x00\x0f\x00\x00" * 200_000, b"\xc6\xff\xff\xff\xff"],
    ids=["deep", "deep and wide", "long"],
)
@pytest.mark.slow
def test_deep_nesting_and_huge_lengths_are_refused_under_a_memory_cap(forgery, body):
    for path in (
        forgery.write("header.t21", header=body),
        forgery.write("end.t21", end=lambda _: body),
    ):
        ran = capped(f"audit {path}")
        assert ran.returncode == 1 and "malformed" in ran.stdout


@pytest.mark.parametrize(
    "content", [b"\x07" * (2**24 - 1) + b"\0", bytes(2**24)], ids=["one", "many"]
)
@pytest.mark.slow
def test_a_chunk_of_one_endless_round_or_of_millions_is_refused_under_a_memory_cap(
    forgery, content
):
    forgery.compress = True
    ran = capped(f"audit {forgery.write(tamper=lambda _, fields: fields.update(content=content))}")
    assert ran.returncode == 1 and "round 1 of forged.t21 is illegal" in ran.stdout


def test_a_record_that_declares_four_gigabytes_is_corrupt(forgery):
    huge = 2**32 - 1
    Path("header.t21").write_bytes(MAGIC + pack_record("head", 0, 0, huge, 0, b"", bytes(32), huge))
    forgery.write("chunk.t21", tamper=lambda _, fields: fields.update(size=huge, length=huge))
    for path in ("header.t21", "chunk.t21"):
        assert "a size that no log has" in audit(path).problem


def test_an_end_record_cannot_claim_more_rounds_than_the_file_has_room_for(forgery, cli):
    ran = cli("info", forgery.write(tamper=lambda _, fields: fields.update(rounds=2**32 - 1)))
    assert (ran.code, ran.out) == (1, "")


def test_a_log_never_gets_a_file_run(forgery, cli):
    Path("trap.py").write_text("open('sprung', 'w')")
    for field in ("game", "player"):
        forgery.write(header=msgpack.packb(forgery.header | {field: "trap.py:Trap"}))
        assert cli("audit forged.t21").code in (1, 2)
    assert not Path("sprung").exists()
