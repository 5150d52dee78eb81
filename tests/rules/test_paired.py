"""Sweeps and what-ifs that compare the rules of a `Rules` game round by round."""

from fractions import Fraction
from functools import partial
from math import sqrt

import pytest
from attrs import frozen
from gain_games import Fee
from odd_games import ROOT
from odd_rules import cautious

from twentyone.engine import (
    Blackjack,
    Dice,
    Over,
    Pig,
    Rules,
    ToMove,
    UsageError,
    play_round,
    simulate,
    solve,
    sweep,
)
from twentyone.engine.games.registry import find_game
from twentyone.engine.run import pairs, sweeps
from twentyone.replays import play, record, record_sweep, stats


def duel(name="Duel"):
    return find_game(f"{ROOT}/docs/examples/duel.py:{name}")


@frozen
class Jackpot(Rules):
    """Holding on 1 buys a fair ticket that almost never wins. On 2 and 3 it pays a small fee."""

    name = "jackpot"
    thresholds = (1, 2)
    moves = {"buy": {"no": 10**6 - 1, "yes": 1}, "fee": None}  # noqa: RUF012

    def initial(self):
        return "start"

    def turn(self, state):
        paid = {"no": -1, "yes": 10**6 - 1, "fee": Fraction(-1, 10)}
        return Over([paid[state]]) if state in paid else ToMove(0, ["buy", "fee"])

    def evolve(self, state, event):
        return event.drawn or event.move

    def threshold(self, state, total):
        return "buy" if total == 1 else "fee"


@frozen
class Coins(Jackpot):
    """The two thresholds bet on opposite sides of a fair coin, so neither is better."""

    moves = {"buy": {"no": 1, "yes": 1}, "fee": {"yes": 1, "no": 1}}  # noqa: RUF012

    def turn(self, state):
        return ToMove(0, ["buy", "fee"]) if state == "start" else Over([int(state == "yes")])


def test_the_duel_as_rules_has_the_built_in_duels_odds():
    for dealer in (17, 19):
        ours, known = (solve(g, player=18, dealer=dealer).cell() for g in (duel()(), Dice()))
        assert [ours.win, ours.tie, ours.loss] == pytest.approx([known.win, known.tie, known.loss])
        assert ours.seats[1].win == pytest.approx(known.loss)
    dealer = solve(duel("ThreePlayers")(), player=18, dealer=19).cell().seats[3]
    assert dealer.payoff == pytest.approx(0.3330949881, abs=1e-10)


def test_a_margins_interval_comes_from_the_differences_round_by_round(both_paths):
    game, rounds = duel("DoublePay")(), 400
    table = sweep(game, rounds, player=18, dealer=[19, 20], seed=1)
    [best] = table.best
    results = [
        [
            -play_round(game, n, player=18, dealer=dealer, seed=1).result
            for n in range(1, rounds + 1)
        ]
        for dealer in (best.policy, best.runner_up)
    ]
    differences = [a - b for a, b in zip(*results, strict=True)] + [3, -3] * 2
    centre = sum(differences) / len(differences)
    reach = 1.959964 * sqrt(sum(d * d for d in differences)) / len(differences)
    assert table.paired and best.margin_interval == pytest.approx((centre - reach, centre + reach))


@pytest.mark.parametrize("game", [Pig(12), Fee(6)], ids=repr)
def test_cells_and_verdict_are_the_same_if_memory_holds_just_one_graph(game, kernels, monkeypatch):
    whole = sweep(game, 9000, player=[3, 4, 5], seed=1)
    monkeypatch.setattr(pairs, "KEPT_EDGES", 1)
    monkeypatch.setattr(pairs, "HELD_RESULTS", 1)
    monkeypatch.setattr(pairs, "MOST_ROUNDS", 4096)
    parts = sweep(game, 9000, player=[3, 4, 5], seed=1, workers=3)
    assert parts.cells == whole.cells and parts.conclusion == whole.conclusion
    assert whole.cell(4) == simulate(game, 9000, player=4, seed=1).cell()


@pytest.mark.parametrize("name", ["DoublePay", "OneOrTwo", "ThreePlayers"])
def test_a_what_if_equals_the_sweep_of_the_logs_seed(name, kernels):
    kind = duel(name)
    record("run.t21", kind(), 3000, dealer=17, seed=5)
    found = stats("run.t21", what_if=True, game=kind)
    swept = sweep(kind(), 3000, player=18, dealer=range(15, 22), seed=5)
    assert found.cells == swept.cells and len(found.cells) == 7
    assert found.paired and found.conclusion == swept.conclusion


def test_a_what_if_needs_any_function_and_solves_optimal_anew(kernels):
    record("own.t21", Pig(12), 200, seats=[cautious, 5], seed=1)
    with pytest.raises(UsageError, match=r"needs cautious.*--seat"):
        stats("own.t21", what_if=True)
    found = stats("own.t21", what_if=True, seats=[cautious])
    assert found.cell(seats=[None, 5]) == stats("own.t21").cell()
    record("best.t21", Pig(12), 200, seats=["optimal", 5], seed=1)
    found = stats("best.t21", what_if=True)
    other = found.cells[-1]
    assert other == simulate(Pig(12), 200, seats=other.policies, seed=1).cell()
    assert "solved anew" in found.conclusion
    record("none.t21", Pig(12), 5, seats=["random", "random"])
    with pytest.raises(UsageError, match="no seat of this log holds on one"):
        stats("none.t21", what_if=True)


def test_a_live_game_has_a_what_if_unless_the_person_would_move_again():
    with play("duel.t21", duel()(), dealer=17, seed=3) as live:
        for _ in range(30):
            live.play_round(lambda state: "hold" if state.total >= 16 else "roll")
    found = stats("duel.t21", what_if=True, game=duel())
    swept = sweep(duel()(), 30, player=16, dealer=range(15, 22), seed=3)
    assert [cell.payoffs for cell in found.cells] == [cell.payoffs for cell in swept.cells]
    with play("pig.t21", Pig(40), dealer=20, seed=3) as live:
        for _ in range(5):
            live.play_round(lambda state: "hold" if state.pot else "roll")
    with pytest.raises(UsageError, match="a person would have to move again"):
        stats("pig.t21", what_if=True)


def test_a_jackpot_that_has_not_come_up_stays_a_rival(kernels, monkeypatch):
    assert sweep(Jackpot(), 5000, seed=1).best[0].rivals == (1,)
    monkeypatch.setattr(sweeps, "AUTO_SECONDS", 0)
    table = sweep(Jackpot(), "auto", seed=1)
    assert table.best[0].rivals == (1,) and "was stopped" in table.conclusion


@pytest.mark.parametrize(
    ("game", "seats"),
    [(Dice(), [18, [18, 19, 20]]), (Pig(12), [[2, 6, 12], 5]), (Blackjack(), ["basic", [15, 17]])],
    ids=repr,
)
def test_auto_doubles_until_no_rival_is_left(game, seats, kernels):
    table = sweep(game, "auto", seats=seats, seed=1)
    rounds = table.cells[0].rounds
    assert not any(lead.unsure_of for lead in table.answers) and table.answers
    assert f"That took {rounds:,} rounds" in table.conclusion
    assert table.cells == sweep(game, rounds, seats=seats, seed=1).cells


def test_rivals_that_never_differ_do_not_keep_auto_going(kernels):
    table = sweep(Jackpot(), "auto", player=[2, 3], seed=1)
    assert (table.cells[0].rounds, table.best[0].level) == (1000, (3,))


def interrupt_after(rounds):
    def progress(more):
        nonlocal rounds
        if (rounds := rounds - more) < 0:
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_ends_auto_with_what_is_known(kernels):
    table = sweep(Coins(), "auto", seed=1, progress=interrupt_after(10_000))
    assert table.cells == sweep(Coins(), 4000, seed=1).cells
    assert "stopped by Ctrl-C" in table.conclusion and "would" in table.conclusion
    with pytest.raises(KeyboardInterrupt):
        sweep(Coins(), "auto", progress=interrupt_after(0))


@pytest.mark.slow
def test_looking_often_is_paid_for(kernels):
    """Eight looks at the usual 5% would be sure of one of two equal rules one time in five."""
    run = partial(sweep, Coins(), "auto", workers=1)
    tables = [run(seed=seed, progress=interrupt_after(2 * 128_000)) for seed in range(150)]
    assert sum(not table.best[0].rivals for table in tables) <= 0.05 * 150 + 3


def test_auto_is_refused_with_a_folder():
    with pytest.raises(UsageError, match="number of rounds beforehand"):
        record_sweep("logs", Pig(12), "auto")


def test_a_what_if_stays_paired_over_logs_of_different_thresholds(kernels):
    for seed, own in ((1, 8), (2, 9)):
        record(f"{own}.t21", Pig(20), 1000, seats=[8, own], seed=seed)
    [best] = stats("8.t21", "9.t21", what_if=True).best
    assert (best.policy, best.level) == (20, (21, 22, 23, 24, 25, 26))
