"""Each compiled answer against plain counting over rounds that the reducers played."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import accumulate, groupby
from pathlib import Path

import icepool
import numpy as np
import pyarrow
import pytest
from attrs import frozen
from forge import Forgery
from hypothesis import given, settings
from hypothesis import strategies as st
from odd_games import Leapfrog, Pig

from twentyone.engine import (
    BUST,
    Dice,
    GameError,
    LimitError,
    Solitaire,
    UsageError,
    play_round,
    simulate,
    solve,
)
from twentyone.engine.backends.draw_or_hold.kernels.read import GameScan
from twentyone.engine.play import seeded as choosing
from twentyone.events import Busted, Dealt, Held, Rolled, Settled
from twentyone.replays import LogError, bankroll, export, open_log, record, stats

GAMES = [Dice(), Dice(3, 6, 12), Solitaire(19), Solitaire(17, 2), Pig(12), Leapfrog(cards=True)]
FIRST, ROUNDS = 5, 60
SIGNS = {
    "=": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}


@pytest.fixture(autouse=True)
def _few_plain_rounds(small_chunks, monkeypatch):
    monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 11)
    monkeypatch.setattr(choosing, "FIRST_ROUNDS", 11)


def sixes_or_hearts(count=0, event=None):
    if isinstance(event, Rolled):
        return count + event.faces.count(6)
    return count + (isinstance(event, Dealt) and event.card.suit == "H")


def facts(game, played):
    """A round's fields, worked out without any of the product's."""
    found = {
        "outcome": played.outcome.value,
        "sixes_or_hearts": reduce(sixes_or_hearts, played.events, 0),
    }
    for seat in game.seats:
        drawn = [
            t for e, _, t in played.moments if isinstance(e, Rolled | Dealt) and e.seat == seat
        ]
        result = game.result(played.moments[-1].state, seat)
        found |= {
            f"{seat}_total": drawn[-1] if result == BUST else result,
            f"{seat}_draws": len(drawn),
            f"{seat}_bust": result == BUST,
            f"{seat}_first": drawn[0] if drawn else None,
        }
    return found


def recorded(game, seed):
    record("run.t21", game, ROUNDS, seed=seed, first_round=FIRST, force=True, workers=1)
    played = [play_round(game, number, seed=seed) for number in range(FIRST, FIRST + ROUNDS)]
    return open_log("run.t21", type(game)), played


def counts_of(groups):
    return Counter(
        {
            (tuple(group.key.items()), outcome): count
            for group in groups
            for outcome, count in (("win", group.wins), ("tie", group.ties), ("loss", group.losses))
        }
    )


@pytest.mark.slow
@settings(max_examples=40)
@given(st.sampled_from(GAMES), st.integers(0, 2**64 - 1), st.integers(1, 3), st.data())
def test_groups_and_conditions_equal_plain_counting(game, seed, workers, data):
    log, played = recorded(game, seed)
    rows = [facts(game, each) for each in played]
    names = data.draw(st.lists(st.sampled_from(list(rows[0])), max_size=3, unique=True))
    numeric = st.sampled_from([name for name in rows[0] if name.endswith(("l", "ws", "irst"))])
    tests = data.draw(
        st.lists(st.tuples(numeric, st.sampled_from(list(SIGNS)), st.integers(0, 20)), max_size=2)
    )
    kept = [
        (each, row)
        for each, row in zip(played, rows, strict=True)
        if all(row[f] is not None and getattr(row[f], SIGNS[sign])(n) for f, sign, n in tests)
    ]
    by = [sixes_or_hearts if name == "sixes_or_hearts" else name for name in names]
    where = [f"{field}{sign}{number}" for field, sign, number in tests]

    cell = stats(log, by=by, where=where, workers=workers).cell()
    assert (cell.rounds, cell.left_out) == (len(kept), ROUNDS - len(kept))
    assert cell.wins == sum(row["outcome"] == "win" for _, row in kept)
    plain = Counter((tuple((n, row[n]) for n in names), row["outcome"]) for _, row in kept if names)
    assert counts_of(cell.groups) == plain
    assert cell == simulate(game, ROUNDS, seed=seed, first_round=FIRST, by=by, where=where).cell()
    assert list(log.rounds(where=where)) == [each for each, _ in kept]
    exported = pyarrow.table(log.to_arrow(where=where)).to_pylist()
    assert [row | {"sixes_or_hearts": 0} for row in exported] == [
        row | {"round": each.number, "sixes_or_hearts": 0} for each, row in kept
    ]


@settings(max_examples=15)
@given(st.sampled_from(GAMES), st.integers(0, 2**64 - 1), st.integers(1, 3), st.data())
def test_a_tally_a_fold_and_a_bankroll_equal_plain_counting(game, seed, workers, data):
    log, played = recorded(game, seed)

    def last_two(seen, event):
        return seen if isinstance(event, Settled | Held) else (*seen[-1:], event)

    plain = Counter(((("last_two", reduce(last_two, r.events, ())),), r.outcome) for r in played)
    assert counts_of(log.tally(last_two, (), workers=workers).groups) == plain
    assert log.fold(lambda seen, e: [*seen, e], []) == [e for r in played for e in r.events]

    start, stretch = data.draw(st.integers(1, 4)), data.draw(st.integers(1, 70))
    gains = [{"win": 1, "tie": 0, "loss": -1}[each.outcome] for each in played]
    parts = [
        list(accumulate(gains[i : i + stretch])) for i in range(0, ROUNDS - stretch + 1, stretch)
    ]
    found = bankroll(log, start, stretch, workers=workers)
    assert (found.stretches, found.ruined) == (len(parts), sum(min(p) <= -start for p in parts))
    assert found.finals == Counter(part[-1] for part in parts)
    assert [[total for _, total in path[1:]] for path in found.paths] == parts[:12]
    assert all(mean == sum(gains[:rounds]) / rounds for rounds, mean, _ in found.checkpoints)
    runs = [(gain, len(list(run))) for gain, run in groupby(gains)]
    assert found.longest_streaks == {
        word: max((n for gain, n in runs if gain == sign), default=0)
        for word, sign in (("win", 1), ("loss", -1))
    }


def test_the_spread_of_results_equals_numpys():
    record("run.t21", Dice(), 2000, seed=1)
    found = bankroll("run.t21", 3, 20)
    finals = list(Counter(found.finals).elements())
    known = np.percentile(finals, [0, 5, 25, 50, 75, 95, 100], method="inverted_cdf")
    assert list(found.spread.values()) == pytest.approx([np.mean(finals), np.std(finals), *known])


def test_groups_pool_over_logs_and_come_in_order_of_key():
    record("a.t21", Dice(), 70, seed=1)
    record("b.t21", Dice(), 130, seed=1, first_round=71)
    pooled = stats(".", by="dealer_first", where="player_first>1")
    assert (
        pooled.cells
        == simulate(Dice(), 200, seed=1, by="dealer_first", where="player_first>1").cells
    )
    assert [group.key["dealer_first"] for group in pooled.groups] == [1, 2, 3, 4, 5, 6, None]
    assert sum(group.share for group in pooled.groups) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.parametrize("by", ["player_first,player_draws", "player_total", sixes_or_hearts])
def test_exact_groups_sum_to_the_whole(game, by):
    seats = {seat.value: policy for seat, policy in game.default_policies.items()}
    whole, groups = solve(game, **seats).cell(), solve(game, by=by, **seats).groups
    assert sum(group.share for group in groups) == 1 and len(groups) > 1
    for name in ("win", "tie", "loss"):
        assert sum(group.share * getattr(group, name) for group in groups) == getattr(whole, name)


def test_exact_groups_on_a_condition_equal_icepool():
    @cache
    def turn(total, rolls, stop):
        return (
            (total, rolls)
            if total >= stop
            else icepool.d6.map(lambda f: turn(total + f, rolls + 1, stop))
        )

    def outcome(mine, theirs):
        if mine[0] > 21 or theirs[1] < 5:  # a dealer who never rolls has no five rolls either
            return "left out"
        return (
            "win"
            if theirs[0] > 21 or mine[0] > theirs[0]
            else "tie"
            if mine[0] == theirs[0]
            else "loss"
        )

    question = {"player": 18, "dealer": 17, "by": "player_first", "where": "dealer_draws>=5"}
    cell = solve(Dice(), **question).cell()
    for first, group in enumerate(cell.groups, 1):
        theirs = icepool.map(outcome, turn(first, 1, 18), turn(0, 0, 17), star=False)
        assert [
            cell.share * group.share * chance for chance in (group.win, group.tie, group.loss)
        ] == [theirs.probability(each) / 6 for each in ("win", "tie", "loss")]
    measured = simulate(Dice(), 1000, seed=1, **question)
    assert [group.exact for group in measured.groups] == list(cell.groups) and first == 6
    assert measured.cell().exact.win == cell.win


def test_exact_groups_follow_the_suits_that_leave_a_deck():
    groups = solve(Solitaire(1), by=sixes_or_hearts).groups
    assert [group.share for group in groups] == [Fraction(3, 4), Fraction(1, 4)]

    def hearts_in_two(seen=(0, 0), event=None):
        return (
            (seen[0] + 1, sixes_or_hearts(seen[1], event))
            if isinstance(event, Dealt) and seen[0] < 2
            else seen
        )

    assert solve(Solitaire(12), by=hearts_in_two).groups[-1].share == Fraction(13 * 12, 52 * 51)


def test_a_reducer_is_called_only_for_each_new_pair():
    calls = Counter()

    def counted(count, event):
        calls[count, event] += 1
        return count + isinstance(event, Rolled)

    record("run.t21", Dice(), 2000, seed=1)
    assert open_log("run.t21").tally(counted, 0).cell().rounds == 2000
    assert set(calls.values()) == {2}  # the second call shows that it is pure


@pytest.mark.parametrize(
    ("reducer", "initial", "error", "cause"),
    [
        (
            lambda n, e: n + e.faces[0],
            0,
            GameError,
            r"in round 1, .* fails on \d+ and (Held|Busted).*AttributeError",
        ),
        (lambda n, e: [n], 0, GameError, r"in round 1, .* returns \[0\] on 0 and Rolled.*hashable"),
        (lambda n, e: n, [], GameError, r"starts from \[\]"),
        (lambda n, e: (*n, e), (), LimitError, r"in round [\d,]+, value takes more than 10,000"),
        (5, 0, UsageError, "a reducer is a function"),
    ],
)
def test_a_reducer_that_cannot_be_tallied_is_refused_with_the_place(reducer, initial, error, cause):
    record("run.t21", Dice(), 3000, seed=1)
    with pytest.raises(error, match=cause):
        open_log("run.t21").tally(reducer, initial)


def test_too_many_groups_are_refused(monkeypatch):
    monkeypatch.setattr("twentyone.engine.query.question.MAX_GROUPS", 30)
    record("run.t21", Dice(), 500, seed=1)
    for ask in (partial(stats, "run.t21"), partial(simulate, Dice(), 500), partial(solve, Dice())):
        with pytest.raises(LimitError, match="more than 30 groups"):
            ask(by="player_first,dealer_first")


@pytest.mark.parametrize("damage", ["flipped", "illegal"])
def test_no_figure_comes_from_a_bad_chunk_and_iterating_gives_the_rounds_before_it(damage):
    record("run.t21", Dice(), 40, seed=1)
    forgery = Forgery.of("run.t21")
    forgery.chunks[3][2][-1] = (forgery.chunks[3][2][-1] + 1) % 3
    data = bytearray(Path("run.t21" if damage == "flipped" else forgery.write()).read_bytes())
    data[data.index(b"data\xcf" + (25).to_bytes(8)) + 120] ^= damage == "flipped"
    Path("bad.t21").write_bytes(data)
    log, seen = open_log("bad.t21"), []
    for ask in (
        lambda: stats(log, by="player_first"),
        lambda: stats(log, where="player_draws>99"),
        lambda: log.tally(sixes_or_hearts, 0),
        lambda: log.fold(sixes_or_hearts, 0),
        lambda: bankroll(log),
        lambda: export(log, "rows.csv", where="outcome=tie"),
        lambda: seen.extend(log),
    ):
        with pytest.raises(LogError) as caught:
            ask()
        assert caught.value.round == (25 if damage == "flipped" else 27)
    assert len(seen) == caught.value.round - 1
    with pytest.raises(Exception, match=r"bad\.t21 is (corrupt|illegal)"):
        pyarrow.table(log.to_arrow())


def test_a_game_can_add_a_field():
    @frozen
    class Counted(Pig):
        @property
        def round_fields(self):
            return {"busts": lambda count=0, event=None: count + isinstance(event, Busted)}

    record("run.t21", Counted(), 50, seed=1)
    log = open_log("run.t21", Counted)
    rows = pyarrow.table(log.to_arrow()).to_pylist()
    assert all(row["busts"] == row["player_bust"] + row["dealer_bust"] for row in rows)
    assert stats(log, where="busts=2").cell().ties == sum(row["busts"] == 2 for row in rows) > 0


@pytest.mark.parametrize("game", [Dice(target=6), Dice(3, 6, 12), Solitaire(19)], ids=repr)
def test_later_chunks_are_answered_from_their_bytes_and_are_still_checked(game, monkeypatch):
    record("run.t21", game, 400, seed=1)
    traces, trace = [], GameScan.trace
    monkeypatch.setattr(GameScan, "trace", lambda *given: traces.append(1) or trace(*given))
    groups = stats("run.t21", by="player_bust", workers=1).groups
    busts = Counter(facts(game, each)["player_bust"] for each in open_log("run.t21")[:])
    assert {group.key["player_bust"]: group.rounds for group in groups} == busts
    traces.clear()
    stats("run.t21", by="player_bust", workers=1)
    assert 0 < len(traces) < 25  # of 50 chunks
    for change in (lambda codes: codes.insert(0, codes[0]), lambda codes: codes.insert(1, 120)):
        forgery = Forgery.of("run.t21")
        change(max(forgery.chunks[-1], key=len))
        with pytest.raises(LogError, match=r"round (39.|400) of forged.t21 is illegal"):
            stats(forgery.write(), by="player_bust", workers=1)
