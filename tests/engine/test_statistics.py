import numpy as np
import pandas as pd
import polars as pl
import pytest

from twentyone.cli.views.captions import notes
from twentyone.engine import (
    Cell,
    Dealer,
    Dice,
    Player,
    Solitaire,
    UsageError,
    simulate,
    solve,
    sweep,
)
from twentyone.engine.run.seating import match_for
from twentyone.engine.stats.intervals import critical_z, wilson
from twentyone.engine.stats.verdict import judge


def duel_cell(wins, ties, losses, name=None):
    matchup = match_for(Dice(), Player("human", name), live=True).matchup
    return Cell(**matchup.fields(), payoffs={(1, -1): wins, (0, 0): ties, (-1, 1): losses})


def edge_interval(wins, losses, rounds):
    return duel_cell(wins, rounds - wins - losses, losses).edge_interval


def test_wilson_intervals_match_newcombes_examples():
    # Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


def test_more_comparisons_raise_the_bar():
    assert [critical_z(n) for n in (1, 5, 50)] == pytest.approx([1.960, 2.576, 3.291], abs=1e-3)


@pytest.mark.parametrize(
    ("wins", "losses", "rounds"), [(1, 0, 1), (0, 1, 1), (0, 0, 1), (50, 0, 50), (0, 50, 50)]
)
def test_one_round_all_wins_and_all_losses_give_sane_intervals(wins, losses, rounds):
    low, high = wilson(wins, rounds)
    assert 0 <= low <= wins / rounds <= high <= 1 and high - low > 1 / rounds / 2
    low, high = edge_interval(wins, losses, rounds)
    assert -1 <= low <= (losses - wins) / rounds <= high <= 1 and high - low > 1 / rounds


@pytest.mark.slow
def test_intervals_cover_the_exact_value_about_95_times_in_100(always_kernels):
    cells = [simulate(Dice(), 400, player=18, seed=seed, workers=1).cell() for seed in range(600)]
    wins = sum(c.win_interval.low <= 0.5060331933 <= c.win_interval.high for c in cells)
    edges = sum(c.edge_interval.low <= -0.165775 <= c.edge_interval.high for c in cells)
    assert 0.925 < wins / 600 < 0.975 and 0.925 < edges / 600 < 0.975


@pytest.mark.parametrize("rounds", [1, 10, 300])
def test_a_small_sweep_does_not_claim_a_winner_that_it_cannot_know(rounds):
    rules = range(15, 22)
    misses = 0
    for seed in range(20):
        verdict = sweep(Dice(), rounds, player=rules, dealer=rules, seed=seed, workers=1).verdict
        truths = zip([*verdict.best, verdict.safest], [17, 18, 18, 19, 20, 20, 21, 19], strict=True)
        misses += any(truth not in (pick.dealer, *pick.rivals) for pick, truth in truths)
    assert misses <= 1


@pytest.mark.slow
def test_a_close_call_says_how_many_rounds_would_settle_it():
    close = sweep(Dice(dice=2), 100_000, player=[15, 16], dealer=[17, 21], seed=1)
    reply = close.verdict.reply
    assert {reply.player, *reply.rivals} == {15, 16} and not reply.level
    assert (
        f"about as good as {reply.rivals[0]}" in " ".join(notes(close)) and reply.rounds_to_settle
    )
    settled = sweep(
        Dice(dice=2), 20_000_000, player=[15, 16], dealer=[17, 21], seed=1
    ).verdict.reply
    assert (settled.player, settled.rivals) == (15, ())


def test_rules_that_differed_in_no_round_are_level():
    table = sweep(Dice(), 1000, player=1, dealer=[8, 9], seed=1)
    assert (table.verdict.safest.level, table.verdict.safest.rounds_to_settle) == ((9,), None)
    assert "Just as good in every round here: 9" in table.answer and "rule out" not in table.answer


def test_each_cell_of_a_sweep_equals_simulate_with_that_seed():
    for cell in sweep(Dice(), 70_000, seed=8).cells[::13]:
        seats = {"player": Player(cell.player), "dealer": Dealer(cell.dealer)}
        assert cell == simulate(Dice(), 70_000, seed=8, **seats).cell()


def test_a_sweep_can_have_more_thresholds_than_a_word_has_bits():
    table = sweep(Dice(sides=3, target=70), 2000, player=[66, 69], seed=8)
    assert (
        table.cell(69, 68)
        == simulate(Dice(sides=3, target=70), 2000, player=69, dealer=68, seed=8).cell()
    )


def test_solitaire_rates_agree_with_the_known_ones():
    known = {
        1: 1,
        11: 1,
        17: 0.71641460,
        18: 0.61927465,
        19: 0.50743724,
        20: 0.37533252,
        21: 0.17923122,
    }
    table = sweep([Solitaire(bound) for bound in known], seed=2)
    assert {cell.bound: cell.win for cell in table.cells} == pytest.approx(known, abs=0.002)
    assert (table.verdict, table.rules) == (None, {"decks": 1})


def test_results_go_into_dataframes_and_notebooks():
    table = sweep(Dice(), 100, player=[17, "optimal"], dealer=[17, 18], seed=1)
    wins = sum(cell.wins for cell in table.cells)
    assert (
        pd.DataFrame(table.rows())["wins"].sum() == pl.DataFrame(table.rows())["wins"].sum() == wins
    )
    assert table._repr_html_().count("<tr>") == 5


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve(Dice(), dealer=[]), "empty"),
        (lambda: solve([Dice(), Solitaire(17)]), "differ only"),
        (lambda: simulate(Dice, 10), "such as Dice"),
        (lambda: simulate(Dice(), 10, player="human"), "cannot be simulated"),
        (lambda: solve(Dice(), dealer=17).cell(), "21 cells fit"),
        (lambda: solve(Dice(), player=[lambda s: "hold", lambda s: "draw"]), "same name"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


def test_the_best_player_or_bound_comes_with_its_doubts():
    close = sweep(Dice(dice=2), 10_000, player=[15, 16, 21], dealer=17, seed=3)
    assert {close.lead.player, *close.lead.rivals} == {
        15,
        16,
    } and "cannot rule out" in close.answer
    assert {*sweep(Solitaire, 5, seed=1).lead.rivals} >= {*range(2, 20)}
    for lead in (sweep(Solitaire, 1e4, seed=1).lead, solve(Solitaire).lead):
        assert (lead.bound, lead.rivals, lead.level) == (1, (*range(2, 13),), (*range(2, 13),))


def test_among_equally_good_players_someone_seems_beaten_in_at_most_one_trial_of_twenty():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(400):
        counts = enumerate(rng.multinomial(200, [0.5, 0.15, 0.35], 21).tolist())
        [lead], *_ = judge([duel_cell(*each, name=f"P{n}") for n, each in counts], [])
        alarms += len(lead.rivals) < 20
    assert alarms <= 20
