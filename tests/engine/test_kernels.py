"""Each kernel against its plain twin."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from odd_games import HitOrStand, Leapfrog, Loaded, Pig, ShortSolitaire, Turns

from twentyone.engine import CardDeck, Dice, Die, Move, Solitaire, simulate
from twentyone.engine.backends.draw_or_hold.kernels.comparison import GameComparison
from twentyone.engine.backends.draw_or_hold.kernels.read import build_parser, overdraws
from twentyone.engine.backends.draw_or_hold.referee import referee_of
from twentyone.engine.backends.draw_or_hold.solver.best_play import moves_of
from twentyone.engine.backends.draw_or_hold.state_graph import graph_of
from twentyone.engine.jit.draws import DrawSpec, fill_draws
from twentyone.engine.play.draws import SeedDraws
from twentyone.engine.play.seeded import rounds_from_seed
from twentyone.engine.run.seating import line_up, match_for
from twentyone.events import Seat
from twentyone.replays import audit, open_log, record, stats

POINTS = {"win": 1, "tie": 0, "loss": -1}


def on_primes(state):
    return Move.HOLD if getattr(state, state.seat) in (2, 7, 11, 17, 19) else Move.DRAW


@st.composite
def matches(draw):
    game = draw(
        st.builds(
            Dice,
            st.integers(1, 2),
            st.integers(2, 7),
            st.integers(1, 24),
            st.sampled_from(["push", "dealer", "player"]),
        )
        | st.builds(Solitaire, st.integers(1, 21), st.integers(1, 8))
        | st.builds(Pig, st.integers(2, 25))
        | st.builds(Leapfrog)
        | st.builds(Loaded, st.integers(1, 2))
        | st.builds(ShortSolitaire, st.integers(1, 21), st.integers(1, 2), st.booleans())
    )
    if not game.default_policies:
        return game, None, None
    policies = st.sampled_from([*game.thresholds, "optimal", on_primes])
    return game, draw(policies), draw(policies | st.just("chase"))


@pytest.mark.slow
@settings(max_examples=40)
@given(matches(), st.integers(0, 2**64 - 1), st.sampled_from([1, 65_500, 2**32 - 99, 10**15 - 200]))
@example((Dice(dice=3), 15, 14), 2**64 - 1, 1)
@example((Dice(sides=100), 3, 9), 1, 1)
@example((Dice(sides=2, target=60), 58, 59), 2, 1)
@example((Turns(sides=2, target=34), 33, 31), 5, 1)
@example((Turns(dice=2, target=40), 36, 30), 6, 1)
@example((HitOrStand(), 20, 17), 7, 1)
@example((Leapfrog(), 0, 0), 3, 1)
@example((Leapfrog(cards=True), 8, 7), 4, 1)
def test_the_kernels_events_equal_the_reducers_and_a_log_folds_to_its_run(
    always_kernels, match, seed, first
):
    game, player, dealer = match
    run = {"player": player, "dealer": dealer, "seed": seed, "first_round": first, "workers": 1}
    recorded = record("run.t21", game, 200, force=True, **run)
    log, plain = open_log("run.t21", type(game)), match_for(game, player, dealer)
    rounds = list(rounds_from_seed(plain, seed, range(first, first + 200)))
    assert list(log) == rounds
    folded = stats(log).cell()
    assert folded == recorded.cell() == simulate(game, 200, **run).cell()
    assert folded.wins == sum(each.outcome == "win" for each in rounds)
    draws = [e for each in rounds for e in each.events if e in referee_of(game).draw_of]
    assert folded.draws == {seat: sum(e.seat == seat for e in draws) for seat in game.seats}
    assert audit(log)


@pytest.mark.parametrize("source", [Die(), Die(6, 3), Die(100), CardDeck(), CardDeck(8)])
def test_bulk_draws_equal_the_plain_ones(source):
    draws = np.empty((1 if source.depletes else 2, 30, 20), np.uint16)
    fill_draws(DrawSpec.of(source), np.uint64(2**63 + 5), 2**32 - 10, draws)
    for lane in range(20):
        chance = SeedDraws(source, 2**63 + 5, 2**32 - 10 + lane)
        for seat, stream in zip(Seat, draws, strict=False):
            assert list(stream[:, lane] // source.weight) == [
                chance.draw([*Seat].index(seat)) for _ in range(30)
            ]


@pytest.mark.parametrize(
    ("game", "players", "dealers"),
    [
        (Dice(), [19, 3, 18, "optimal", on_primes], [17, 20, "chase", "optimal"]),
        (Pig(12), [2, 9, 12], [1, 5, 11]),
        (Leapfrog(cards=True), [0, 4, 8], [0, 5, 6]),
    ],
)
def test_the_walks_counts_and_paired_differences_equal_round_by_round_play(
    always_kernels, game, players, dealers
):
    [lineup] = line_up(game, players, dealers)
    comparison = GameComparison([lineup], recorded=False)
    cells, groups = comparison.results([comparison.play(5, range(1, 131))], None)
    points = {
        m.matchup.key: [POINTS[each.outcome] for each in rounds_from_seed(m, 5, range(1, 131))]
        for m in lineup
    }
    for cell, match in zip(cells, lineup, strict=True):
        assert cell == simulate(game, 130, player=match.player, dealer=match.dealer, seed=5).cell()
    assert len(groups) == len(players) + len(dealers)
    for keys, _, squares, _ in groups:
        plain = [[int((np.subtract(points[a], points[b]) ** 2).sum()) for b in keys] for a in keys]
        assert squares == plain


@given(st.lists(st.lists(st.sampled_from([3, 3, 7, 8, 59, 60, 110]), max_size=5), min_size=1))
def test_the_search_for_a_card_too_many_equals_plain_counting(rounds):
    match = match_for(Leapfrog(cards=True))
    parser = build_parser(graph_of(match.game), moves_of(match))[0]
    events = match.codec.codebook.events
    cards = [Counter(events[code].card for code in codes if code > 3) for codes in rounds]
    most = max(max(counts.values(), default=0) for counts in cards)
    data = bytes(2040) + b"".join(bytes([*codes, 1]) for codes in rounds)  # across two blocks
    for copies in (1, 2, 3):
        found = overdraws(parser._replace(copies=copies), np.frombuffer(data, np.uint8))
        assert found == (most > copies)
