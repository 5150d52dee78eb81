"""Kernels and solver against the plain path and an oracle, on games that nobody designed.

`make fuzz` runs many more cases. FUZZ_SEED picks other ones.
"""

import os
import random
from collections import Counter

import pytest
from random_games import THRESHOLDS, Oracle, RandomDuel, RandomSolo, every_third_place

from twentyone.engine import UsageError, simulate, solve, sweep
from twentyone.engine.play import seeded
from twentyone.engine.run.seating import match_for
from twentyone.events import Dealt, Outcome, Rolled, Seat
from twentyone.replays import audit, open_log, record, stats

CASES = int(os.environ.get("FUZZ_CASES", "60"))
ROUNDS = 70


@pytest.fixture(params=range(CASES))
def rng(request, always_kernels):
    return random.Random(f"{os.environ.get('FUZZ_SEED')} {request.param}")


def random_match(rng):
    game = rng.choice([RandomDuel, RandomDuel, RandomDuel, RandomSolo])(rng.randrange(10**9))
    usual = [rng.choice(THRESHOLDS), THRESHOLDS[-1], every_third_place, "optimal"]
    choices = {"player": usual, "dealer": [*usual, "chase"]}
    policies = {seat.value: rng.choice(choices[seat]) for seat in game.seats}
    try:
        simulate(game, 1, seed=1, **policies)
    except UsageError as error:
        assert game.rules.is_used_up and "there is no optimal policy" in str(error)
        policies = dict.fromkeys(policies, every_third_place)
    return game, policies


def plain_rounds(game, policies, seed, first=1):
    numbers = range(first, first + ROUNDS)
    return list(seeded.rounds_from_seed(match_for(game, **policies), seed, numbers))


def margins(game, weights):
    """The weight of each outcome and of each seat's results, given that of each last place."""
    outcomes, totals = Counter(), {seat: Counter() for seat in game.seats}
    for last, weight in weights.items():
        place = game.rules.places[last]
        outcomes[place.outcome] += weight
        for seat, result in zip(game.seats, place.results, strict=True):
            if result is not None:
                totals[seat][result] += weight
    return [outcomes[outcome] for outcome in Outcome], totals


def assert_counts(cell, game, policies, rounds):
    oracle = Oracle(game.rules, policies)
    last_places = Counter(oracle.last_place(each.events) for each in rounds)
    assert ([cell.wins, cell.ties, cell.losses], cell.totals) == margins(game, last_places)


def draws(played, seat):
    return sum(isinstance(event, Rolled | Dealt) and event.seat == seat for event in played.events)


def test_the_kernels_play_write_and_read_the_rounds_of_the_reducers(rng):
    game, policies = random_match(rng)
    seed, first = rng.getrandbits(64), rng.choice([1, 65_500, 2**32 - 9])
    run = policies | {"seed": seed, "first_round": first, "workers": 1}
    rounds = plain_rounds(game, policies, seed, first)
    recorded = record("run.t21", game, ROUNDS, **run).cell()
    assert_counts(recorded, game, policies, rounds)
    log = open_log("run.t21", type(game))
    assert list(log) == rounds and audit(log, workers=1)
    folded = stats(log, workers=1).cell()
    assert folded == recorded == simulate(game, ROUNDS, **run).cell()
    assert folded.draws == {seat: sum(draws(each, seat) for each in rounds) for seat in game.seats}
    groups = stats(log, by="player_draws", workers=1).cell().groups
    assert {group.key["player_draws"]: group.rounds for group in groups} == Counter(
        draws(each, Seat.PLAYER) for each in rounds
    )


def test_the_solver_gives_the_oracles_fractions(rng):
    game, policies = random_match(rng)
    expected = margins(game, Oracle(game.rules, policies).endings(0, ()))
    odds = solve(game, **policies).cell()
    assert ([odds.win, odds.tie, odds.loss], odds.totals) == expected
    groups = solve(game, by="outcome", **policies).cell().groups
    shares = {group.key["outcome"]: group.share for group in groups}
    assert [shares.get(outcome, 0) for outcome in Outcome] == expected[0]


@pytest.mark.slow
def test_each_cell_of_a_sweep_counts_the_rounds_of_the_reducers(rng):
    game, _ = random_match(rng)
    lists = {seat.value: rng.sample(THRESHOLDS, 2) for seat in game.seats}
    cells = sweep(game, ROUNDS, seed=5, workers=1, **lists).cells
    assert len(cells) == 2 ** len(game.seats)
    for cell in cells:
        policies = {seat: getattr(cell, seat) for seat in lists}
        assert_counts(cell, game, policies, plain_rounds(game, policies, 5))


def test_a_what_if_is_refused_or_equals_a_run_with_each_lower_threshold(rng):
    game, player = RandomDuel(rng.randrange(10**9)), rng.choice(THRESHOLDS)
    record("run.t21", game, ROUNDS, player=player, dealer=6, seed=5, workers=1)
    try:
        cells = stats(open_log("run.t21", RandomDuel), what_if=True, workers=1).cells
    except UsageError as error:
        assert "use sweep" in str(error)
    else:
        assert cells == sweep(game, ROUNDS, player=player, seed=5, workers=1).cells
