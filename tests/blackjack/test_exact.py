"""The solver, against published answers and against brute force through the reducers."""

from functools import cache

import numpy as np
import pytest
from attrs import evolve

from twentyone.engine import Action, Blackjack, UsageError, advise, simulate, solve
from twentyone.engine.backends.blackjack.hands import hands_of
from twentyone.engine.backends.blackjack.solver.up_cards import HandSolver
from twentyone.engine.backends.blackjack.strategy import actions_of
from twentyone.engine.play.step import Need
from twentyone.engine.run.seating import match_for
from twentyone.events import Paid

# By Eric Farmer's analyzer (github.com/possibly-wrong/blackjack), for 1, 6 and 8 decks.
EDGES = [
    ({}, -0.001819343061, 0.004028702361, 0.004305806290),
    ({"max_hands": 1}, 0.003334915963, 0.009714135752, 0.010009458851),
    ({"max_hands": 2}, -0.001531199958, 0.004568862973, 0.004857803589),
    ({"soft_17": "hit"}, 0.000087347329, 0.006153891229, 0.006445538519),
    ({"surrender": "late"}, -0.002039823130, 0.003302680373, 0.003547628369),
    ({"peek": False}, -0.000742018520, 0.005140564553, 0.005423898070),
]


@pytest.mark.parametrize("known", EDGES, ids=lambda known: str(known[0]))
def test_the_edge_of_optimal_play(known):
    rules, *edges = known
    found = [solve(Blackjack(decks, **rules), player="optimal").cell().edge for decks in (1, 6, 8)]
    assert found == pytest.approx(edges, abs=1e-9)


def test_17_is_the_casinos_only_winning_rule():
    table = solve(Blackjack(), dealer=range(16, 19))
    edges = [
        table.cell("optimal", 16).edge,
        table.cell("basic", 17).edge,
        table.cell("optimal", 18).edge,
    ]
    assert edges == pytest.approx([-0.009221704027, 0.004059224177, -0.063984548377], abs=1e-9)
    assert table.verdict.safest.dealer == 17 and table.cell("basic", 17).win is None


def test_the_values_of_single_hands():
    eights = advise(Blackjack(), hand="8,8", up=10).states[0]
    known = {"stand": -0.5368532992, "hit": -0.5353610384, "split": -0.4748937508}
    assert eights.best == "split" and {a: eights.values[a] for a in known} == pytest.approx(
        known, abs=1e-9
    )
    soft = advise(Blackjack(), hand=["A", 7], up="2").states[0].values
    assert [soft["stand"], soft["double"]] == pytest.approx([0.1240007596, 0.1209800359], abs=1e-9)


@pytest.mark.parametrize("decks", [6, 8])
def test_the_basic_chart_is_the_published_one(decks):
    published = {
        "H8": "H H H H H H H H H H",
        "H9": "H Dh Dh Dh Dh H H H H H",
        "H11": "Dh Dh Dh Dh Dh Dh Dh Dh Dh H",
        "H12": "H H S S S H H H H H",
        "H16": "S S S S S H H H H H",
        "S13": "H H H Dh Dh H H H H H",
        "S15": "H H Dh Dh Dh H H H H H",
        "S18": "S Ds Ds Ds Ds S S H H H",
        "P4": "H H H P P H H H H H",
        "P6": "P P P P P H H H H H",
        "P9": "P P P P P S P P S S",
    }
    rows = advise(Blackjack(decks)).chart.rows
    assert {row: " ".join(rows[row]) for row in published} == published


def brute_force(match, shoe, step=None):
    """The mean result over every order of the shoe, whose cards are spades from ace to ten."""

    @cache
    def mean(step, shoe):
        if step.need == Need.MOVE:
            return after(step, match.stepper.choice(step.state, step.seat), shoe)
        return sum(
            count * after(step, card, (*shoe[:card], count - 1, *shoe[card + 1 :]))
            for card, count in enumerate(shoe)
            if count
        ) / sum(shoe)

    def after(step, given, shoe):
        step = match.stepper.next_step(step, given)
        if step.need == Need.NOTHING:
            return sum(m.event.amount for m in step.moments if isinstance(m.event, Paid))
        return mean(step._replace(moments=()), shoe)

    return mean(step or match.stepper.first_step(), shoe)


def eager(hand, up):
    wishes = [Action.SPLIT] if hand.total != 20 else []
    if hand.soft and up < 10:
        wishes.append(Action.DOUBLE)
    if hand.total == 17:
        wishes.append(Action.SURRENDER)
    return [*wishes, "hit" if hand.total < 17 else "stand", "stand"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "shoe"),
    [
        ({}, (0, 0, 0, 0, 0, 0, 0, 6, 0, 12)),
        ({"max_hands": 3, "surrender": "late", "soft_17": "hit"}, (1, 0, 0, 0, 0, 0, 0, 0, 5, 9)),
        ({"resplit_aces": True, "peek": False}, (5, 0, 0, 0, 0, 0, 0, 0, 0, 9)),
        (
            {"resplit_aces": True, "hit_split_aces": True, "max_hands": 3},
            (4, 0, 0, 0, 0, 0, 1, 0, 0, 12),
        ),
    ],
)
def test_the_solver_equals_brute_force_on_a_tiny_shoe_with_resplits(rules, shoe):
    match = match_for(Blackjack(**rules), eager)
    edge = HandSolver(hands := hands_of(match.game), 17, actions_of(hands, match.player)).edge(
        np.array(shoe)
    )
    assert edge == pytest.approx(-brute_force(match, shoe), abs=1e-12)


def test_cards_that_are_seen_leave_the_shoe():
    """With only tens and the two 9s left, all can be worked out by hand."""
    seen = [rank for rank in "A234567" for _ in range(4)] + [8, 8, 8, 9]
    values = advise(Blackjack(1), hand="10,8", up=9, seen=seen).states[0].values
    assert values["stand"] == pytest.approx(-15 / 17) and values["hit"] == -1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (
            {"hand": "A,A,A,A", "up": "A"},
            "5 cards of the value A, but a shoe of one deck has only 4",
        ),
        ({"hand": "K,Q,5", "up": 2}, "bust"),
        ({"hand": "8", "up": 2}, "two cards"),
        ({"hand": "8,X", "up": 2}, "'x' in the hand is no card"),
        ({"hand": "8,8"}, "up card"),
    ],
)
def test_a_hand_that_cannot_be_is_refused(asked, cause):
    with pytest.raises(UsageError, match=cause):
        advise(Blackjack(1), **asked)


def test_groups_have_no_exact_values():
    with pytest.raises(UsageError, match="use simulate"):
        solve(Blackjack(), by="hands")
    assert simulate(Blackjack(), 500, seed=1, by="hands").groups[0].exact is None


def test_intervals_cover_the_exact_edge_about_95_times_in_100():
    game = evolve(Blackjack(), penetration=0)
    intervals = [
        simulate(game, 3000, seed=seed, workers=1).cell().edge_interval for seed in range(200)
    ]
    assert 181 <= sum(low < 0.004059224177 < high for low, high in intervals) <= 198


@pytest.mark.parametrize("player", [17, eager])
def test_a_long_run_agrees_with_the_solver(player):
    cell = simulate(Blackjack(2, 0, surrender="late"), 4_000_000, player=player, seed=1).cell()
    assert cell.edge == pytest.approx(cell.exact.edge, abs=4 * cell.deviation / 2000)
