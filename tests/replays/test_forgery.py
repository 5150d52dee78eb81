"""Logs that are rewritten with every hash valid again."""

import pytest
import zstandard
from forge import Forgery

from twentyone.engine import Dice, Move, Solitaire, play_round
from twentyone.engine.backends.draw_or_hold.backend import GameKernels
from twentyone.engine.play.rounds import describe
from twentyone.engine.run.seating import match_for
from twentyone.replays import audit, open_log, play, record, recover

WIN, TIE, LOSS, PLAYER_HELD, DEALER_HELD = range(5)


@pytest.fixture(params=[False, True], ids=["raw", "zstd"])
def forgery(request, small_chunks, both_audits):
    record("run.t21", Dice(), 40, player=18, seed=1, compress=request.param)
    return Forgery.of("run.t21")


def first_round(forgery, wanted):
    return next((number, codes) for number, codes in forgery.numbered()[10:] if wanted(codes))


def assert_caught(path, status, number):
    found = audit(path)
    assert (found.status, found.first_bad_round, found.rounds) == (status, number, number - 1)
    assert f"round {number} " in found.problem and found.recorded != found.expected
    return found


def test_one_changed_face(forgery):
    # One pip more, in a round that the player busts anyway, leaves it legal.
    six = forgery.code(seat="player", faces=[6])
    number, codes = first_round(forgery, lambda c: PLAYER_HELD not in c and c[-3] != six)
    codes[-3] += 1
    found = assert_caught(forgery.write(), "seed-mismatch", number)
    assert found.expected == describe(play_round(Dice(), number, player=18, seed=1).events)
    assert found.recorded == describe(open_log("forged.t21")[number].events)


def test_a_dealer_who_holds_early(forgery, cli):
    number, codes = first_round(forgery, lambda codes: codes[-2:] == [DEALER_HELD, WIN])
    del codes[-3]
    assert "have the dealer draw" in assert_caught(forgery.write(), "illegal", number).problem
    for command in ("stats", "stats --what-if", "review", "export --out rows.csv"):
        ran = cli(f"{command} forged.t21")
        assert (ran.code, ran.out) == (
            1,
            "",
        ) and f"round {number} of forged.t21 is illegal" in ran.err


def test_a_false_outcome(forgery, cli):
    number, codes = first_round(forgery, lambda codes: codes[-1] == LOSS)
    codes[-1] = WIN
    found = assert_caught(forgery.write(), "illegal", number)
    ran = cli("audit forged.t21")
    assert ran.code == 1 and f"Recorded: {found.recorded}\nExpected: {found.expected}" in ran.out
    assert audit("forged.t21", range(1, number)) and not audit(
        "forged.t21", range(number, number + 1)
    )
    assert recover("forged.t21", "saved.t21").rounds == number - 1 and audit("saved.t21")


@pytest.mark.parametrize("recount", [True, False])
def test_a_losing_round_removed(forgery, recount):
    number, _ = first_round(forgery, lambda codes: codes[-1] == LOSS)
    del forgery.chunks[(number - 1) // 8][(number - 1) % 8]
    tamper = None if recount else lambda _, fields: fields.update(rounds=8)
    assert_caught(forgery.write(tamper=tamper), "seed-mismatch", number)


def test_two_rounds_swapped(forgery):
    forgery.chunks[1][2], forgery.chunks[3][0] = forgery.chunks[3][0], forgery.chunks[1][2]
    assert_caught(forgery.write(), "seed-mismatch", 11)


def test_another_seed(forgery):
    forgery.header["seed"] = 2
    assert_caught(forgery.write(), "seed-mismatch", 1)


def test_other_rules(forgery):
    forgery.header["rules"]["ties"] = "dealer"
    assert_caught(
        forgery.write(), "illegal", next(n for n, c in forgery.numbered() if c[-1] == TIE)
    )


def test_a_false_table_of_events(forgery):
    forgery.header["events"][WIN]["outcome"] = "loss"
    assert "table of events" in audit(forgery.write()).problem


def test_a_false_index(forgery, cli):
    def misdirect(summary):
        summary["index"][2][1:] = summary["index"][1][1:]
        return summary

    found = audit(forgery.write(end=misdirect))
    assert (found.status, found.first_bad_round) == (
        "corrupt",
        17,
    ) and found.recorded != found.expected
    ran = cli("replay forged.t21 --round 18")
    assert (ran.code, ran.out) == (1, "")
    assert recover("forged.t21", "saved.t21").digest == open_log("run.t21").digest


def test_only_a_digest_catches_a_log_that_is_shortened_or_replaced(forgery):
    digest = open_log("run.t21").digest
    del forgery.chunks[-1]
    record("other.t21", Dice(), 40, player=18, seed=2)
    for path in (forgery.write(), "other.t21"):
        assert audit(path) and audit(path, digest=digest).status == "digest-mismatch"
        assert audit(path, range(3, 4), digest=digest).status == "digest-mismatch"
    assert audit("run.t21", digest=f" {digest.upper()}\n")


def test_a_card_dealt_twice(small_chunks, both_audits):
    record("run.t21", Solitaire(21), 40, seed=1)
    forgery = Forgery.of("run.t21")
    number, codes = first_round(forgery, lambda codes: len(codes) > 4)
    codes[1] = codes[0]
    assert "already left the deck" in assert_caught(forgery.write(), "illegal", number).problem


def test_a_live_game_with_a_better_roll():
    with play("live.t21", Dice(), seed=3) as live:
        live.play_round(lambda _: Move.HOLD)
    forgery = Forgery.of("live.t21")
    forgery.chunks[0][0][0] = forgery.code(seat="player", faces=[6])
    assert_caught(forgery.write(), "seed-mismatch", 1)


@pytest.mark.parametrize("declares_size", [True, False])
def test_a_chunk_that_inflates_past_its_declared_size(forgery, declares_size):
    bomb = zstandard.ZstdCompressor(write_content_size=declares_size).compress(bytes(2**27))

    def tamper(number, fields):
        if number == 1:
            fields.update(codec=1, size=len(bomb), body=bomb)

    found = audit(forgery.write(tamper=tamper))
    assert (found.status, found.first_bad_round) == ("corrupt", 9) and "inflate" in found.problem


@pytest.mark.parametrize(("moved", "first_bad"), [(1, 9), (-1, 16)], ids=["later", "sooner"])
def test_a_chunk_with_a_round_too_many(forgery, moved, first_bad):
    rounds = forgery.chunks[1] + forgery.chunks[2]
    forgery.chunks[1:3] = rounds[: 8 + moved], rounds[8 + moved :]
    found = audit(forgery.write())
    assert (found.status, found.first_bad_round) == ("corrupt", first_bad)
    recover("forged.t21", "saved.t21")
    assert record("saved.t21", Dice(), 40, resume=True).digest == open_log("run.t21").digest


@pytest.mark.parametrize(
    ("cuts", "first_bad"), [((7, 15), 16), ((3, 8), 12)], ids=["shifted", "halved"]
)
def test_a_chunk_boundary_moved(forgery, cuts, first_bad):
    """No chunk grows past the largest size, so only its place is at fault."""
    rounds = forgery.chunks[1] + forgery.chunks[2]
    forgery.chunks[1:3] = rounds[: cuts[0]], rounds[cuts[0] : cuts[1]], rounds[cuts[1] :]
    found = audit(forgery.write())
    assert (found.status, found.first_bad_round) == ("corrupt", first_bad)
    assert "not cut at the multiples of 8" in found.problem
    recover("forged.t21", "saved.t21")
    assert record("saved.t21", Dice(), 40, resume=True).digest == open_log("run.t21").digest


def with_face(face):
    def change(header):
        header["events"][7]["faces"] = [face]
        return header

    return change


@pytest.mark.parametrize(
    "change",
    [
        lambda header: header | {"live": True},
        lambda header: header | {"live": True, "player": "human"},
        lambda header: header | {"rules": {}},
        lambda header: header | {"format": 2},
        lambda header: header | {"format": 2, "hints": True},
        lambda header: header | {"hints": False},
        lambda header: header | {"note": "hello"},
        lambda header: dict(reversed(header.items())),
        with_face(True),
        with_face(1.0),
    ],
)
def test_a_header_that_the_format_rules_out(change, cli):
    record("run.t21", Dice(), 40, seed=1)
    forgery = Forgery.of("run.t21")
    forgery.header = change(forgery.header)
    assert audit(forgery.write()).status == "corrupt"
    assert cli("stats run.t21 forged.t21").code == 1


def test_a_solitaire_run_that_is_called_live():
    record("run.t21", Solitaire(17), 40, seed=1)
    forgery = Forgery.of("run.t21")
    forgery.header["live"] = True
    assert audit(forgery.write()).status == "corrupt"


def test_an_end_record_with_its_keys_in_another_order(forgery):
    assert audit(forgery.write(end=lambda end: dict(reversed(end.items())))).status == "corrupt"


@pytest.mark.parametrize("decks", [1, 2])
def test_every_reader_refuses_a_card_that_the_deck_does_not_hold_so_often(cli, decks):
    record("run.t21", Solitaire(17, decks), 600, seed=1)
    forgery = Forgery.of("run.t21")
    two, king = forgery.code(card="2S"), forgery.code(card="KS")
    legal = [*[two] * decks, king, forgery.code(card="5H")]
    forgery.chunks[0][499] = [*legal, PLAYER_HELD, WIN]
    assert cli("stats", forgery.write()).code == 0
    forgery.chunks[0][499] = [two, *legal, PLAYER_HELD, WIN]
    forgery.write()
    for command in ("stats", "stats --what-if", "review", "export --out rows.csv", "replay"):
        ran = cli(f"{command} forged.t21")
        assert ran.code == 1 and "round 500 of forged.t21 is illegal" in ran.err
        assert "already left the deck" in ran.err


@pytest.mark.parametrize(("rounds", "wrong_from"), [(4000, 1), (4000, 3000), (900_000, 800_000)])
def test_the_audit_sees_a_kernel_that_writes_other_rounds(monkeypatch, rounds, wrong_from):
    real = GameKernels.simulator

    def with_another_dealer(kernels, **options):
        right = real(kernels, **options)
        wrong = real(match_for(Dice(), 17, 12).kernels, **options)

        def write(seed, numbers):
            cut = max(0, wrong_from - numbers.start)
            parts = right.write(seed, numbers[:cut]), wrong.write(seed, numbers[cut:])
            return right.play(seed, numbers), memoryview(b"".join(part for _, part in parts))

        return right._replace(write=write)

    monkeypatch.setattr(GameKernels, "simulator", with_another_dealer)
    record("wrong.t21", Dice(), rounds, seed=1)
    found = audit("wrong.t21")
    assert found.status == "illegal" and found.first_bad_round >= wrong_from
