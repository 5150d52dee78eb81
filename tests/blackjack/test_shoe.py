"""Shoes, kernels and counting, each against plain work on the events."""

import random
from collections import Counter
from math import floor
from pathlib import Path
from statistics import fmean, pstdev

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from twentyone.engine import Action, Blackjack, UsageError, advise, play_round, simulate
from twentyone.engine.backends.blackjack import shoe as cards
from twentyone.engine.backends.blackjack.codes import CODE, SHUFFLED
from twentyone.engine.backends.blackjack.counting.counts import card_count
from twentyone.engine.backends.blackjack.counting.fields import true_count_field
from twentyone.engine.backends.blackjack.hands import hands_of
from twentyone.engine.backends.blackjack.solver.best_play import off_the_top
from twentyone.engine.play.codec import EncodedRounds
from twentyone.engine.play.plain_kernels import PlainScan
from twentyone.engine.play.seeded import rounds_from_seed
from twentyone.engine.run.seating import match_for
from twentyone.events import Card, Dealt, Doubled, Seat, Shuffled, Split
from twentyone.events.codebook import split_rounds
from twentyone.replays import audit, bankroll, export, open_log, play, record, review, stats
from twentyone.replays.analysis import reviews
from twentyone.replays.format import records

HI_LO = dict.fromkeys("23456", 1) | dict.fromkeys("789", 0) | dict.fromkeys(["10", *"JQKA"], -1)


def greedy(hand, up):
    """Takes so many cards that a shoe often runs out."""
    special = {11: Action.DOUBLE, 15: Action.SURRENDER}
    return [Action.SPLIT, special.get(hand.total, "hit"), "hit", "stand"]


RULES = st.builds(
    Blackjack,
    decks=st.sampled_from([1, 1, 2, 8]),
    penetration=st.sampled_from([0, 0.3, 0.75, 0.9, 0.9]),
    soft_17=st.sampled_from(["stand", "hit"]),
    blackjack_pays=st.sampled_from(["3:2", "6:5", "1:1"]),
    double=st.sampled_from(["any", "9-11", "10-11", "none"]),
    double_after_split=st.booleans(),
    max_hands=st.integers(1, 4),
    resplit_aces=st.booleans(),
    hit_split_aces=st.booleans(),
    surrender=st.sampled_from(["none", "late"]),
) | st.builds(Blackjack, decks=st.just(1), peek=st.just(False), resplit_aces=st.booleans())


@settings(max_examples=14)
@example(Blackjack(1, 0.9, resplit_aces=True, hit_split_aces=True), greedy, 21, 2**64 - 1)
@given(
    RULES, st.sampled_from([greedy, greedy, 12, 18]), st.integers(12, 21), st.integers(0, 2**64 - 1)
)
def test_the_kernels_equal_the_reducers(game, player, dealer, seed):
    match, numbers = match_for(game, player, dealer), range(2**33 + 1, 2**33 + 401)
    rounds = list(rounds_from_seed(match, seed, numbers))
    simulator, scan = match.kernels.simulator(), match.kernels.scan()
    counts, written = simulator.write(seed, numbers)
    content = bytes(written)
    assert content == b"".join(match.codec.codebook.encode(each.events) for each in rounds)
    endings = Counter(match.stepper.ending(each.moments[-1]) for each in rounds)
    assert +Counter(dict(simulator.endings(counts))) == endings
    assert (simulator.play(seed, numbers) == counts).all()
    assert (scan.count(EncodedRounds(content, numbers))[:-2] == counts).all()
    traced = [
        scan.parsed_events[each] for each in scan.trace(EncodedRounds(content, numbers)).tolist()
    ]
    assert [each[:2] for each in traced] == [(m.event, m.total) for r in rounds for m in r.moments]
    assert Counter(each.ending for each in traced if each.ending) == endings


def shoes(log):
    """The rounds of each shoe."""
    found = []
    for each in log:
        if each.events[0] == Shuffled():
            found.append([])
        found[-1].append(each)
    return found


def dealt(*rounds):
    return [event.card for each in rounds for event in each.events if isinstance(event, Dealt)]


def test_a_round_ends_from_its_own_shoe_and_one_that_runs_out_takes_the_earlier_cards():
    record("run.t21", Blackjack(1, 0.9), 2000, player=greedy, dealer=21, seed=1)
    refills = 0
    for *earlier, last in shoes(open_log("run.t21"))[:-1]:
        all_cards = dealt(*earlier, last)
        assert len(dealt(*earlier)) < 47 <= len(all_cards)
        assert len(set(all_cards[:52])) == len(all_cards[:52])
        assert (len(all_cards) > 52) == (Shuffled() in last.events[1:])
        assert len(set(dealt(last))) == len(dealt(last)) and set(all_cards[52:]) <= set(
            dealt(*earlier)
        )
        refills += len(all_cards) > 52
    assert refills > 30


@pytest.mark.slow
def test_the_checking_kernel_and_the_reducers_refuse_the_same_changes():
    match, rng = match_for(Blackjack(1, 0.9), greedy, 20), random.Random(1)
    good, scan, refused = (
        bytes(match.kernels.simulator().write(2, range(1, 25))[1]),
        match.kernels.scan(),
        0,
    )
    assert any(SHUFFLED in each[1:] for each in split_rounds(good))
    for _ in range(500):
        at, byte = (
            rng.randrange(len(good)),
            rng.choice([SHUFFLED, rng.randrange(128), rng.choice(good)]),
        )
        new = rng.choice(
            [b"", bytes([byte]), bytes([byte, good[at]]), bytes([(good[at] + 13) % 128])]
        )
        encoded = EncodedRounds(good[:at] + new + good[at + 1 :], range(1, 25))
        is_legal = PlainScan(match).count(encoded) is not None
        assert (scan.count(encoded) is not None) == is_legal
        refused += not is_legal
    assert 400 < refused < 500


def test_blocks_make_workers_slices_resuming_and_single_rounds_agree():
    game, block = Blackjack(), 2**16
    whole = record("whole.t21", game, 2 * block + 50, seed=1, workers=2)
    assert record("part.t21", game, block + 7, seed=1, workers=1) != whole
    assert record("part.t21", game, 2 * block + 50, resume=True) == whole
    record("slice.t21", game, 900, seed=1, first_round=block + 1)
    log = open_log("whole.t21")
    assert log[block + 1].events[0] == Shuffled()
    for number in (block + 1, block + 60, block + 900):
        assert log[number] == open_log("slice.t21")[number] == play_round(game, number, seed=1)
        assert audit(log, range(number, number + 1))
    assert audit(log, range(block - 5, block + 999)) and stats(log).cell() == whole.cell()
    assert stats(log, rounds=range(100, 701)).cell().rounds == 601
    assert Path("whole.t21").stat().st_size < 10 * len(log)
    for run in (simulate, lambda *given, **more: record("other.t21", *given, **more)):
        with pytest.raises(UsageError, match="1 or 65,537"):
            run(game, 10, first_round=2)


def test_the_true_count_is_for_each_deck_left_and_rounds_down():
    def true_count(*ranks):
        played = bytes([SHUFFLED, *(CODE[Dealt(Seat.PLAYER, Card(r, "S"))] for r in ranks), 0])
        own = bytes([CODE[Dealt(Seat.PLAYER, Card("5", "S"))]] * 9 + [0])
        encoded = EncodedRounds(own, range(2, 3), cards.Shoe(0, played))
        numbers, values = true_count_field(card_count(Blackjack(penetration=0.9), None)).of_rounds(
            encoded
        )
        return values[numbers[0]]

    assert true_count(*"555", *"8" * 257) == 3
    assert (true_count(*"55555"), true_count("K")) == (0, -1)


@pytest.mark.parametrize("workers", [1, 2])
def test_counts_bets_and_fields_equal_plain_counting(monkeypatch, workers):
    monkeypatch.setattr(records, "CHUNK_ROUNDS", 512)
    monkeypatch.setattr(cards, "BLOCK_ROUNDS", 512)
    record("run.t21", Blackjack(2, surrender="late"), 1500, seed=3)
    log, counts = open_log("run.t21"), []
    for shoe in shoes(log):
        for place in range(len(shoe)):
            gone = dealt(*shoe[:place])
            counts.append(floor(sum(HI_LO[card.rank] for card in gone) * 52 / (104 - len(gone))))
    rounds = list(log)
    rows = [
        (n, r.result, 1 + r.events.count(Split()), Doubled() in r.events)
        for n, r in zip(counts, rounds, strict=True)
    ]
    table = stats(log, by="true_count,result,hands,doubled", bets="2:4, 3:8", workers=workers)
    assert {(*group.key.values(),): group.rounds for group in table.groups} == Counter(rows)

    bets = [8 if count >= 3 else 4 if count == 2 else 1 for count in counts]
    gains = [bet * each.result for bet, each in zip(bets, rounds, strict=True)]
    betting = table.cell().betting
    assert [betting.mean_bet, betting.result_per_round, betting.deviation] == pytest.approx(
        [fmean(bets), fmean(gains), pstdev(gains)]
    )
    assert bankroll(log, 50, 1500, bets={2: 4, 3: 8}).finals == {sum(gains): 1}
    assert table.cell().deviation == pytest.approx(pstdev(each.result for each in rounds))

    high = [n for n, count in enumerate(counts, 1) if count >= 3]
    assert [each.number for each in log.rounds(where="true_count>=3")] == high
    late = stats(log, rounds=range(700, 1501), where="true_count>=3", count="-1 1 1 1 1 1 0 0 0 -1")
    assert late.cell().rounds == sum(n >= 700 for n in high)
    export(log, "rounds.parquet", per="round")
    export(log, "events.parquet")
    assert (
        duckdb.sql("select true_count, result, hands, doubled from 'rounds.parquet'").fetchall()
        == rows
    )
    assert duckdb.sql("select sum(amount) from 'events.parquet'").fetchall()[0][0] == sum(
        r[1] for r in rows
    )


def test_the_player_first_gains_at_a_true_count_of_one():
    table = simulate(Blackjack(), 12_000_000, seed=1, by="true_count")
    groups = {group.key["true_count"]: group for group in table.groups}
    assert groups[0].edge > 0 > groups[1].edge and groups[1].share == pytest.approx(
        0.118, abs=0.001
    )
    assert groups[3].edge == pytest.approx(-0.013, abs=0.005)
    assert table.cell().deviation == pytest.approx(1.154, abs=0.002)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"count": "red-7"}, "hi-lo, ko, hi-opt-i"),
        ({"count": [1, 2]}, "ten tags"),
        ({"bets": "2-4"}, "2:4,3:8"),
        ({"bets": "2:4,2:8"}, "two bets"),
        ({"bets": "1:5000"}, "a bet must be"),
    ],
)
def test_a_bad_count_or_ramp_is_refused(asked, cause):
    with pytest.raises(UsageError, match=cause):
        simulate(Blackjack(), 10, **asked)


def test_a_live_shoe_and_its_count_carry_through_resume(small_chunks):
    def whim(live, rounds):
        for _ in range(rounds):
            rng = random.Random(live.next_round)
            live.play_round(lambda _, rng=rng: rng.choice(live.legal_moves()))

    game = Blackjack(1, 0.9, surrender="late")
    with play("whole.t21", game, seed=4) as whole:
        whim(whole, 60)
    for rounds in (3, 57):
        with play("part.t21", game, seed=4, resume=rounds > 3) as part:
            whim(part, rounds)
    assert part.digest == whole.digest and audit("part.t21")
    assert stats("part.t21").cell().results == Counter(each.result for each in open_log("part.t21"))
    assert len(stats("part.t21", by="true_count").groups) > 5


def test_the_hole_card_is_hidden_until_it_is_turned():
    def check(state):
        assert len(state.dealer.cards) == 1 and state.finished < len(state.player)
        assert all(len(moment.state.dealer.cards) < 2 for moment in watched)
        return rng.choice(live.legal_moves())

    rng, insured = random.Random(1), 0
    with play(None, Blackjack(), seed=1) as live:
        for _ in range(300):
            watched = []
            played = live.play_round(check, watched.append)
            assert Counter(moment.event for moment in watched) == Counter(played.events)
            insured += played.moments[-1].state.insured
    assert insured > 5


def test_hints_are_the_advice_for_the_cards_not_yet_seen():
    def choose(state):
        if not state.offered and len(state.player) == 1 and len(seen) < 30:
            asked = advise(game, hand=state.holding.cards, up=state.dealer.cards, seen=seen)
            assert live.values() == pytest.approx(asked.states[0].values)
            compared.append(state)
        return live.best_move()

    game, seen, compared = Blackjack(1, 0.9), [], []
    with play(None, game, seed=2) as live:
        for _ in range(150):
            played = live.play_round(choose)
            seen += dealt(played)
            if len(seen) >= 47:
                seen = []
    assert len(compared) > 60


def test_a_review_names_the_wrong_cells_alike_on_both_paths(monkeypatch):
    def timid(hand, up):
        return (
            "stand"
            if (hand.total, hand.soft or hand.pair, up) == (16, False, 7)
            else basic(hand, up)
        )

    basic = off_the_top(hands_of(Blackjack()), 17).strategy
    record("run.t21", Blackjack(), 2500, player=timid, seed=1)
    found = review("run.t21")
    (cell,) = found.cells
    assert (cell.hand, cell.up, cell.move, cell.best) == ("H16", "7", "stand", "hit")
    assert cell.cost / cell.times == pytest.approx(0.068, abs=0.01)
    assert found.result == sum(each.result for each in open_log("run.t21"))
    monkeypatch.setattr(reviews, "DETAILED_ROUNDS", 2500)
    assert review("run.t21") == found
