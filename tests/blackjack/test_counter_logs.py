"""Reading a counter's rounds checks the rules, and leaves the indices to the audit."""

import random

import pytest
from forge import Forgery

from twentyone.engine import Blackjack
from twentyone.engine.play.codec import EncodedRounds
from twentyone.engine.play.plain_kernels import PlainScan
from twentyone.engine.run.seating import match_for
from twentyone.replays import audit, record, stats

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("game", "count"), [(Blackjack(), None), (Blackjack(1, 0.9), None), (Blackjack(2), "ko")]
)
def test_stats_counts_what_a_counter_played(game, count):
    indices = "i18" if count is None else "best"
    run = record("run.t21", game, 150_000, seed=1, indices=indices, count=count)
    assert stats("run.t21").cell() == run.cell()


def test_only_the_audit_minds_a_legal_play_at_the_wrong_count(always_kernels):
    record("run.t21", Blackjack(), 150, seed=1)
    record("counter.t21", Blackjack(), 1, seed=1, indices="i18")
    forgery = Forgery.of("run.t21")
    forgery.header = Forgery.of("counter.t21").header
    assert audit(forgery.write()).status == "illegal"
    assert stats("forged.t21").cell().payoffs == stats("run.t21").cell().payoffs


def test_a_counters_kernel_takes_only_rounds_that_the_rules_allow():
    game, chance, rounds = Blackjack(1, 0.9), random.Random(1), range(1, 61)
    match = match_for(game).with_indices("i18")
    good, scan = bytes(match.kernels.simulator().write(2, rounds)[1]), match.kernels.scan()
    by_the_rules, refused = PlainScan(match_for(game, "human", live=True)), 0
    for _ in range(400):
        at, byte = chance.randrange(len(good)), chance.choice([chance.randrange(256), *good[:3]])
        new = chance.choice(
            [b"", bytes([byte]), bytes([byte, good[at]]), bytes([(good[at] + 13) % 128])]
        )
        encoded = EncodedRounds(good[:at] + new + good[at + 1 :], rounds)
        if scan.count(encoded) is None:
            assert PlainScan(match).count(encoded) is None
            refused += 1
        else:
            assert by_the_rules.count(encoded) is not None
    assert 300 < refused < 400
