"""The kernels of `Rules` games, held to the reducers."""

import random
from pathlib import Path

import pytest
from gain_games import SoloPig, Tolls
from odd_rules import Baccarat, ShutTheBox, Waiting, Wheel, Wide, cautious, wavering

from twentyone.engine import Pig, simulate
from twentyone.engine.backends.any_rules import backend as engine
from twentyone.engine.play import seeded as choosing
from twentyone.engine.play.codec import EncodedRounds
from twentyone.engine.play.plain_kernels import PlainKernels
from twentyone.engine.run.seating import match_for
from twentyone.replays import audit, open_log, record, stats

MATCHES = {
    "in lanes": (Pig(25), [7, 12]),
    "long rounds in lanes": (Waiting(), []),
    "best play": (Pig(12), ["optimal", cautious]),
    "chance in policies": (Pig(12, 3), ["random", wavering, 4]),
    "shares": (Wheel(), ["optimal", "random", 14]),
    "a deck": (Baccarat(1), []),
    "tuples": (ShutTheBox(one_die=True), ["random"]),
    "wide codes": (Wide(), []),
    "gains in lanes": (SoloPig(30), [9]),
    "gains by event": (Tolls(), [1, "random"]),
}
each_match = pytest.mark.parametrize(("game", "seats"), MATCHES.values(), ids=MATCHES)
SEED, ROUNDS = 2**63 + 5, range(2**32 - 150, 2**32 + 150)


def both_kernels(game, seats):
    match = match_for(game, seats=seats)
    compiled = match.kernels.for_job(10**9)
    assert compiled.is_compiled
    return match, compiled, PlainKernels(match)


@each_match
def test_the_kernels_write_and_count_what_the_reducers_do(game, seats):
    match, *kernels = both_kernels(game, seats)
    found = []
    for simulator in (each.simulator() for each in kernels):
        counts, content = simulator.write(SEED, ROUNDS)
        unwritten = match.cell(simulator.endings(simulator.play(SEED, ROUNDS)))
        found.append((bytes(content), match.cell(simulator.endings(counts)), unwritten))
    assert found[0] == found[1]
    assert found[0][1] == found[0][2] and found[0][1].rounds == len(ROUNDS)


def events_read(scan, encoded):
    ids = scan.trace(encoded)
    return None if ids is None else [scan.parsed_events[each].event for each in ids.tolist()]


@each_match
def test_the_kernels_read_and_refuse_the_same_bytes_as_the_reducers(game, seats):
    _, compiled, plain = both_kernels(game, seats)
    good, rng = bytes(plain.simulator().write(1, range(1, 4))[1]), random.Random(1)
    scans, refused = (compiled.scan(), plain.scan()), 0
    for case in range(60):
        place = rng.randrange(len(good))
        byte = bytes([rng.choice([*good, rng.randrange(256)])])
        changed = good[:place] + rng.choice([b"", byte, byte * 2]) + good[place + 1 :]
        encoded = EncodedRounds(changed if case else good, range(1, 4))
        fast, slow = (events_read(scan, encoded) for scan in scans)
        # The graph may leave out moves that a function never makes. The reducers allow those.
        assert fast == slow or (fast is None and any(map(callable, [*seats, game.default_policy])))
        assert case or fast
        refused += fast is None
    assert refused


@pytest.mark.parametrize("name", ["in lanes", "best play", "chance in policies"])
def test_the_digest_is_the_same_however_the_log_is_made(name, small_chunks, monkeypatch):
    game, seats = MATCHES[name]
    plainly = record("plain.t21", game, 70, seats=seats, seed=3)
    monkeypatch.setattr(engine, "EDGES_AN_EVENT", 10**6)
    monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 0)
    record("fast.t21", game, 70, seats=seats, seed=3, workers=3)
    assert Path("fast.t21").read_bytes() == Path("plain.t21").read_bytes()
    assert audit("plain.t21", digest=plainly.digest, seats=seats)
    assert stats("plain.t21").cell() == plainly.cell()
    assert simulate(game, 70, seats=seats, seed=3).cell() == plainly.cell()
    assert sum(each.result for each in open_log("plain.t21")) == plainly.cell().wins


@pytest.mark.slow
def test_a_cluster_writes_the_same_bytes(cluster):
    run = {"seats": [cautious, "random"], "seed": 4}
    there = record("there.t21", Pig(15), 20_000, **run, scheduler=cluster.scheduler_address)
    assert there.digest == record("here.t21", Pig(15), 20_000, **run).digest
