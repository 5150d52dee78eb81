"""No damage passes the audit, raises a foreign exception or yields a wrong figure."""

import random
from contextlib import suppress
from itertools import accumulate, combinations
from pathlib import Path

import pytest
from forge import MAGIC, pieces

from twentyone.engine import Blackjack, Dice, UsageError, simulate
from twentyone.replays import LogError, audit, info, open_log, record, recover, stats

GAME, ROUNDS, CHUNK = Dice(sides=2, target=5), 7, 2
DAMAGED = Path("damaged.t21")


@pytest.fixture(params=[False, True], ids=["raw", "zstd"])
def parts(request, monkeypatch):
    monkeypatch.setattr("twentyone.replays.format.records.CHUNK_ROUNDS", CHUNK)
    record("good.t21", GAME, ROUNDS, player=4, dealer=3, seed=1, compress=request.param)
    return pieces("good.t21")


def rounds_within(parts, offset):
    """The rounds of the chunks that end by that offset."""
    ends = list(accumulate(map(len, parts)))[2:-2]
    return min(ROUNDS, CHUNK * sum(end <= offset for end in ends))


def audited(data):
    DAMAGED.unlink(missing_ok=True)  # ext4 flushes a file that is rewritten, which is slow
    DAMAGED.write_bytes(data)
    return audit(DAMAGED, workers=1)


def assert_no_wrong_figures():
    good = open_log("good.t21")
    with suppress(LogError):
        table = stats(DAMAGED, workers=1)
        assert not table.complete
        for cell in table.cells:
            assert cell == simulate(GAME, cell.rounds, player=4, dealer=3, seed=1, workers=1).cell()
    with suppress(LogError):
        assert not info(DAMAGED).complete
    for number in (1, 5, ROUNDS):
        with suppress(LogError):
            assert open_log(DAMAGED)[number] == good[number]


@pytest.mark.slow
def test_every_cut_is_unfinished_and_keeps_the_whole_chunks(parts):
    data = b"".join(parts)
    for cut in range(len(MAGIC), len(data)):
        found = audited(data[:cut])
        assert (found.status, found.rounds) == ("unfinished", rounds_within(parts, cut))
        if cut % 5 == 0:
            assert_no_wrong_figures()


@pytest.mark.slow
@pytest.mark.parametrize("bits_of_each_byte", [1, pytest.param(8, marks=pytest.mark.slow)])
def test_every_flipped_bit_is_corrupt_and_is_traced_to_its_chunk(parts, bits_of_each_byte):
    data = b"".join(parts)
    for offset in range(len(MAGIC), len(data)):
        sound = rounds_within(parts, offset)
        first_bad = sound + 1 if offset >= len(parts[0] + parts[1]) else None
        for bit in ((offset + each) % 8 for each in range(bits_of_each_byte)):
            found = audited(data[:offset] + bytes([data[offset] ^ 1 << bit]) + data[offset + 1 :])
            assert (found.status, found.rounds, found.first_bad_round) == (
                "corrupt",
                sound,
                first_bad,
            )
        if offset % 3 == 0:
            assert_no_wrong_figures()


def test_a_file_without_the_whole_magic_is_no_log(parts):
    flips = [
        (int.from_bytes(MAGIC) ^ 1 << bit).to_bytes(len(MAGIC)) for bit in range(8 * len(MAGIC))
    ]
    for data in [
        *(flip + b"".join(parts[1:]) for flip in flips),
        *(MAGIC[:n] for n in range(len(MAGIC))),
    ]:
        with pytest.raises(UsageError, match="not a twentyone log"):
            audited(data)


def test_tails_of_zeros_and_of_garbage_never_pass(parts):
    for kept in range(2, len(parts) + 1):
        for size in (1, 17, 110, 5000):
            for tail in (bytes(size), random.Random(size).randbytes(size)):
                assert not audited(b"".join(parts[:kept]) + tail)
                assert_no_wrong_figures()


def test_dropped_swapped_and_repeated_records_are_corrupt(parts):
    records = range(1, len(parts) - 1)
    variants = [parts[:i] + parts[i + 1 :] for i in records] + [
        parts[: i + 1] + parts[i:] for i in records
    ]
    variants += [
        [*parts[:i], parts[j], *parts[i + 1 : j], parts[i], *parts[j + 1 :]]
        for i, j in combinations(records, 2)
    ]
    for variant in variants:
        assert audited(b"".join(variant)).status == "corrupt"
        assert_no_wrong_figures()


def test_bytes_lost_from_the_middle_are_never_called_unfinished(parts):
    data = b"".join(parts)
    for start in range(len(MAGIC), len(data) - 18, 7):
        for stop in (start + 1, len(data) - 18):
            assert audited(data[:start] + data[stop:]).status == "corrupt"


def test_damage_before_a_torn_tail_is_corrupt_for_every_command(parts, cli):
    parts[3] = parts[3][:-1] + b"\x55"
    assert audited(b"".join(parts[:-2])).status == "corrupt"
    for command in ("info", "stats", "review", "export --out rows.csv"):
        ran = cli(f"{command} {DAMAGED}")
        assert (ran.code, ran.out) == (1, "") and "corrupt from round 3" in ran.err


def test_a_chunk_from_another_log_breaks_the_chain(parts):
    record("other.t21", GAME, ROUNDS, player=4, dealer=3, seed=2)
    parts[3] = pieces("other.t21")[3]
    assert audited(b"".join(parts)).first_bad_round == 3


@pytest.mark.parametrize("damage", ["cut", "flip"])
def test_recover_keeps_the_rounds_before_the_fault_and_leaves_its_input(parts, damage):
    data = b"".join(parts)
    for offset in range(len(parts[0] + parts[1]), len(data), 41):
        broken = data[:offset] + (bytes([data[offset] ^ 4]) + data[offset + 1 :]) * (
            damage == "flip"
        )
        DAMAGED.write_bytes(broken)
        saved = recover(DAMAGED, "saved.t21", force=True, workers=1)
        assert saved.rounds == rounds_within(parts, offset) and DAMAGED.read_bytes() == broken
        assert audit("saved.t21", digest=saved.digest).rounds == saved.rounds
        assert (
            audit("saved.t21")
            and list(open_log("saved.t21")) == list(open_log("good.t21"))[: saved.rounds]
        )


@pytest.mark.slow
def test_damage_to_a_shoe_is_traced_to_its_block_and_recovery_keeps_the_rest(small_chunks):
    record("good.t21", Blackjack(), 30, player=17, seed=1)
    parts = pieces("good.t21")
    data, ends = b"".join(parts), list(accumulate(map(len, parts)))[2:-2]
    for offset in range(len(parts[0] + parts[1]), ends[-1], 13):
        sound = 8 * sum(end <= offset for end in ends)
        flipped = data[:offset] + bytes([data[offset] ^ 4]) + data[offset + 1 :]
        for broken, status in ((data[:offset], "unfinished"), (flipped, "corrupt")):
            assert ((found := audited(broken)).status, found.rounds) == (status, sound)
        with pytest.raises(LogError):
            stats(DAMAGED, workers=1)
    recover(DAMAGED, "saved.t21")
    assert record("saved.t21", Blackjack(), 30, resume=True).digest == open_log("good.t21").digest


def test_recover_refuses_to_write_over_its_input(parts):
    with pytest.raises(UsageError, match="also being read"):
        recover("good.t21", "./good.t21", force=True)
