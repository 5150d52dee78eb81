"""Counts, the fields beside them, ramps and a counter's figures, against plain work on events."""

import json
import random
from collections import Counter
from itertools import combinations_with_replacement
from math import ceil, exp, floor, log
from statistics import fmean, pvariance

import pytest
from attrs import frozen

from twentyone.engine import Blackjack, UsageError, simulate
from twentyone.engine.backends.blackjack.counting.betting import best_ramp
from twentyone.events import Dealt, Doubled, Held, Seat, Shuffled, Split, Surrendered
from twentyone.replays import bankroll, open_log, record, stats

VALUE = {rank: min(10, n) for n, rank in enumerate(["A", *map(str, range(2, 11)), *"JQK"], 1)}
KO = [-1, 1, 1, 1, 1, 1, 1, 0, 0, -1]
HALVES = [-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1]


def recorded(game, rounds):
    record("run.t21", game, rounds, seed=5)
    return open_log("run.t21")


def counts_before(log, tags, start):
    """For each round, the running count and the number of cards that are gone."""
    for played in log:
        if played.events[0] == Shuffled():
            running, gone = start, 0
        yield running, gone
        cards = [VALUE[each.card.rank] for each in played.events if isinstance(each, Dealt)]
        running, gone = running + sum(tags[value - 1] for value in cards), gone + len(cards)


def sizes(table):
    return {(*group.key.values(),): group.rounds for group in table.groups}


@pytest.mark.parametrize(("name", "tags", "start"), [("KO", KO, -8), ("halves", HALVES, 0)])
def test_an_unbalanced_count_starts_low_and_its_bets_go_by_the_running_count(name, tags, start):
    log = recorded(Blackjack(3), 900)
    counts = [(n, floor(n * 52 / (156 - gone))) for n, gone in counts_before(log, tags, start)]
    table = stats(log, by="running_count,true_count", count=name, bets="below:0, -2:1, 3:5")
    assert sizes(table) == Counter(counts)
    going_by = [running if start else true for running, true in counts]
    stakes = [0 if n < -2 else 1 if n < 3 else 5 for n in going_by]
    gains = [stake * each.result for stake, each in zip(stakes, log, strict=True)]
    betting = table.cell().betting
    assert (betting.mean_bet, betting.ramp) == (fmean(stakes), "below:0,-2:1,3:5")
    assert betting.win_per_100 == pytest.approx(100 * fmean(gains))
    assert bankroll(log, 9, 900, count=tags, bets={"below": 0, -2: 1, 3: 5}).finals == {
        sum(gains): 1
    }


def test_the_first_hand_and_action_are_those_of_the_events():
    log, words = recorded(Blackjack(surrender="late"), 1500), Counter()
    actions = {Held: "stand", Doubled: "double", Split: "split", Surrendered: "surrender"}
    for played in log:
        own = [each for each in played.events if getattr(each, "seat", None) == Seat.PLAYER]
        own = [each for each in own if type(each) in (Dealt, *actions)]
        low, high = sorted(VALUE[each.card.rank] for each in own[:2])
        row = f"S{11 + high}" if low == 1 else f"H{low + high}"
        row = row if low < high else f"P{'A' if low == 1 else low}"
        words[row, actions.get(type(own[2]), "hit") if own[2:] else None, False] += 1
    assert sizes(stats(log, by="first_hand,first_action,insured")) == words
    for typed in ("P8", "p8", "8,8", "8-8", "pair 8"):
        table = stats(log, where=[f"first_hand={typed}", "first_action = Split"])
        assert table.cell().rounds == words["P8", "split", False] > 0
    for wrong in ("first_hand=H99", "first_hand>H12", "first_action=run"):
        with pytest.raises(UsageError, match="takes = or != with"):
            stats(log, where=wrong)


def test_a_variants_own_field_keeps_its_name():
    @frozen
    class Own(Blackjack):
        name = "own"
        round_fields = {"insured": lambda count=7, event=None: count}  # noqa: RUF012

    assert sizes(simulate(Own(), 20, seed=1, player=17, by="insured")) == {(7,): 20}


def test_the_counters_figures_follow_from_the_mean_and_the_variance(cli):
    shoe = recorded(Blackjack(1), 3000)
    counts = [floor(n * 52 / (52 - gone)) for n, gone in counts_before(shoe, HALVES, 0)]
    gains = [(8 if n >= 2 else 1) * each.result for n, each in zip(counts, shoe, strict=True)]
    mean, variance = fmean(gains), pvariance(gains)
    found = cli("stats run.t21 --count halves --bets 2:8 --json").json["cells"][0]["betting"]
    assert [found[name] for name in ("win_per_100", "n0", "score")] == pytest.approx(
        [100 * mean, variance / mean**2, 1e6 * mean**2 / variance]
    )
    for name in ("win_per_100", "n0", "score"):
        low, high = found[f"{name}_interval"]
        assert low < found[name] < (high or 1e99)
    for risk in ("5%", "5", "0.05", "0,05", " 5 % "):
        money = cli(
            "bankroll run.t21 --count halves --bets 2:8 --start 70 --json --risk", risk
        ).json
        r = -log(money["lifetime_ruin"]) / 70
        assert fmean(exp(-r * gain) for gain in gains) == pytest.approx(1, abs=1e-12)
        assert r == pytest.approx(2 * mean / variance, rel=0.05)
        assert money["bankroll_needed"] == ceil(-log(0.05) / r)


def test_without_a_gain_there_is_no_score_and_ruin_is_sure(cli):
    record("run.t21", Blackjack(), 2000, player=21, seed=1)
    for bets, ruin in (("2:4", (1, None)), ("below:0", (0, 1))):  # Who sits out loses nothing.
        ran = cli("stats run.t21 --json --bets", bets)
        betting = json.loads(ran.out, parse_constant=pytest.fail)["cells"][0]["betting"]
        assert [betting[name] for name in ("n0", "score", "n0_interval")] == [None] * 3
        money = cli("bankroll run.t21 --risk 1% --json --bets", bets).json
        assert (money["lifetime_ruin"], money["bankroll_needed"]) == ruin
    assert "no gain" in cli("stats run.t21 --bets 2:4").words
    assert "no gain" in cli("bankroll run.t21 --risk 1%").words


@pytest.mark.parametrize("seed", range(8))
def test_the_fitted_ramp_is_the_best_of_all_rising_ramps(seed):
    chance, counts = random.Random(seed), {}
    for count in range(5):
        counts[(count, 0), -1] = losses = chance.randint(200, 900)
        counts[(count, 0), 1] = losses + chance.randint(-20, 20 + 15 * count)

    def score(stakes):
        gain = sum(stakes[at] * result * n for ((at, _), result), n in counts.items())
        return gain / sum(stakes[at] ** 2 * n for ((at, _), _), n in counts.items()) ** 0.5

    ramps = [(1, *rest) for rest in combinations_with_replacement(range(1, 7), 4)]
    ramp = best_ramp(counts, 6)
    assert score([*map(ramp.stake_at, range(5))]) == pytest.approx(max(map(score, ramps)))


@pytest.mark.slow
def test_a_ramp_that_is_fitted_to_noise_shows_no_gain():
    """These tags tell nothing, so every ramp loses. Yet on its own rounds the best one gains."""
    fair, flattered = [], []
    for seed in range(40):
        run = {"seed": seed, "count": "0 1 -1 1 -1 0 0 0 0 0"}
        betting = simulate(Blackjack(), 3000, bet_spread=12, **run).cell().betting
        fair.append(betting.win_per_100)
        own = simulate(Blackjack(), 3000, bets=betting.ramp, **run)
        flattered.append(own.cell().betting.win_per_100)
    assert fmean(fair) < 1 and fmean(flattered) > 3


def test_logs_pool_before_a_ramp_is_fitted_and_bankroll_stakes_the_same():
    block = 2**16
    whole = record("run.t21", Blackjack(), 2 * block, seed=2, bet_spread=8).cell().betting
    record("a.t21", Blackjack(), block, seed=2)
    record("b.t21", Blackjack(), block, seed=2, first_round=block + 1)
    pooled = stats("a.t21", "b.t21", bet_spread=8).cell().betting
    assert (pooled, pooled.ramp) == (whole, whole.ramp) and whole.mean_bet > 1
    (final,) = bankroll("run.t21", 9, 2 * block, bet_spread=8).finals
    assert final == pytest.approx(2 * block * whole.result_per_round)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("stats run.t21 --bets 2:4 --bet-spread 8", "only one"),
        ("stats run.t21 --bet-spread 0", "from 1 to 1,000"),
        ("stats run.t21 --bet-spread wide", "whole number"),
        ("stats run.t21 --bets below:0,below:1", "two bets"),
        ("bankroll run.t21 --risk 0", "between 0% and 100%"),
        ("bankroll run.t21 --risk 100%", "between 0% and 100%"),
        ("simulate dice --rounds 9 --bet-spread 4", "no cards to count"),
    ],
)
def test_a_bad_spread_or_risk_is_refused(cli, line, cause):
    record("run.t21", Blackjack(), 9, player=17)
    ran = cli(line)
    assert ran.code == 2 and cause in " ".join(ran.err.split())
