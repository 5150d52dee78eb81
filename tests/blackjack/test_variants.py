"""A variant is right in every command, or is refused by the name of what it breaks.

`make fuzz` runs many more random cases. FUZZ_SEED picks other ones.
"""

import os
import random
from collections import Counter

import numpy as np
import pytest
import random_variants as changes
from attrs import evolve, frozen
from odd_games import ROOT
from random_variants import any_card, mean_tenths, random_policy, random_variant, top_card, variant

from twentyone.engine import (
    Action,
    Blackjack,
    GameError,
    Hand,
    UsageError,
    advise,
    setting,
    simulate,
    solve,
)
from twentyone.engine.backends.blackjack.assumptions import check_for_solver
from twentyone.engine.backends.blackjack.hands import hands_of
from twentyone.engine.backends.blackjack.kernels import flat_table
from twentyone.engine.backends.blackjack.solver.up_cards import HandSolver
from twentyone.engine.backends.blackjack.strategy import actions_of
from twentyone.engine.backends.blackjack.table import PlainTable
from twentyone.engine.errors import UnsupportedRulesError
from twentyone.engine.games.registry import find_game
from twentyone.engine.play.codec import EncodedRounds
from twentyone.engine.play.seeded import rounds_from_seed
from twentyone.engine.run.seating import match_for
from twentyone.events import Dealt
from twentyone.replays import audit, check_game, open_log, record, stats

CASES = int(os.environ.get("FUZZ_CASES", "60")) // 20  # each takes as long as 20 small games
ROUNDS = range(1, 201)
CHARLIE = f"{ROOT / 'docs/examples/charlie.py'}:Charlie"
BROKEN = {
    changes.AnAceEndsIt: "a round can go on after the peek",
    changes.HitsAfterDoubling: "a doubled hand takes one card, and stands",
    changes.SurrendersAfterDoubling: "a doubled hand takes one card, and stands",
    changes.HitsOn21: "a natural can only stand",
    changes.DoublesOnlyWithRoom: "room for another hand allows a split, and changes nothing else",
    changes.SplitsAnyTwoCards: "only two cards of one value can split",
    changes.BustsTie: "a bust or surrendered hand does not wait for the dealer",
    changes.BustsTieIfTheDealerPlays: "is paid alike whatever the dealer draws",
    changes.Any21IsANatural: "is paid alike whatever the dealer draws",
    changes.StandingAddsAPoint: "standing leaves a hand as it is",
    changes.DoublingCostsAPoint: "a split or a double changes no bust",
    changes.SplitHandsBustSooner: "a split or a double changes no bust",
    changes.AcesCountEleven: "a card adds its value to the total",
    changes.NinesCountTen: "some card has each value",
    changes.ALastSevenWins: "the order of a hand's cards does not matter",
}
"""What the solver says of each change that it cannot take. It has to take every other."""
QUICK = {
    changes.PeeksAt21,
    changes.PeeksAtATotal,
    changes.HitsAfterDoubling,
    changes.SurrendersAfterDoubling,
    changes.SurrendersAfterSplitting,
    changes.BustsTie,
    changes.NaturalsWait,
    changes.ATotalPays150,
}
EACH_CHANGE = [
    pytest.param(each, id=each.__name__, marks=() if each in QUICK else pytest.mark.slow)
    for each in changes.CHANGES
]

pytestmark = pytest.mark.filterwarnings("ignore:.*(runs through its reducers|basic is the chart)")


def assert_the_paths_agree(game, policy, dealer, seed):
    """The plain path gives the oracle's results, and the kernels give the plain path's rounds."""
    match = match_for(game, policy, dealer)
    rounds = list(rounds_from_seed(match, seed, ROUNDS))
    for each in rounds:
        values = tuple(game.value(e.card) for e in each.events if isinstance(e, Dealt))
        assert each.result == mean_tenths(game, policy, dealer, values, top_card) / 10, each
    simulator, scan = match.kernels.simulator(), match.kernels.scan()
    counts, written = simulator.write(seed, ROUNDS)
    encoded = EncodedRounds(bytes(written), ROUNDS)
    assert encoded.content == b"".join(match.codec.codebook.encode(each.events) for each in rounds)
    endings = Counter(match.stepper.ending(each.moments[-1]) for each in rounds)
    assert +Counter(dict(simulator.endings(counts))) == endings
    assert scan.cell(scan.count(encoded)).results == Counter(each.result for each in rounds)
    traced = [scan.parsed_events[each] for each in scan.trace(encoded).tolist()]
    assert [each[:2] for each in traced] == [(m.event, m.total) for r in rounds for m in r.moments]
    assert Counter(each.ending for each in traced if each.ending) == endings
    numbers, amounts, scale = scan.payoffs(encoded)
    assert (amounts[numbers] / scale).tolist() == [each.result for each in rounds]
    assert match.view.chart().rows


def assert_the_solver_equals_the_oracle(game, policy, dealer, shoe):
    hands, chart = hands_of(game), match_for(game, policy, dealer).player
    check_for_solver(hands)
    edge = HandSolver(hands, dealer, actions_of(hands, chart)).edge(np.array(shoe))
    assert edge == pytest.approx(-mean_tenths(game, policy, dealer, shoe, any_card) / 10, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("change", EACH_CHANGE)
def test_each_change_is_played_rightly_and_is_solved_rightly_or_refused_by_name(change):
    game, policy = variant(change, decks=1, max_hands=2), random_policy(1)
    assert_the_paths_agree(game, policy, 17, seed=1)
    if change in BROKEN:
        with pytest.raises(UnsupportedRulesError, match=BROKEN[change]):
            solve(game)
    else:
        assert_the_solver_equals_the_oracle(game, policy, 17, (1, 0, 0, 0, 0, 0, 0, 6, 0, 12))


@pytest.mark.slow
@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize("surrender", ["early", "early-10"])
def test_early_surrender_is_played_and_solved_as_the_oracle_has_it(surrender, peek):
    game = Blackjack(1, blackjack_pays="2:1", max_hands=2, surrender=surrender, peek=peek)
    assert_the_paths_agree(game, random_policy(3), 17, seed=3)
    assert_the_solver_equals_the_oracle(game, random_policy(3), 17, (2, 0, 0, 0, 0, 4, 0, 0, 0, 12))


@pytest.mark.slow
@pytest.mark.parametrize("case", range(CASES))
def test_random_variants(case):
    rng = random.Random(f"{os.environ.get('FUZZ_SEED')} {case}")
    game, policy, dealer = random_variant(rng), random_policy(rng.random()), rng.randint(15, 19)
    assert_the_paths_agree(game, policy, dealer, rng.getrandbits(64))
    try:
        check_for_solver(hands_of(game))
    except UnsupportedRulesError:
        return
    counts = {rng.choice([1, 1, 2, 3, 4, 5]): 2, rng.randint(6, 9): 8, 10: 12}
    shoe = tuple(counts.get(value, 0) for value in range(1, 11))
    assert_the_solver_equals_the_oracle(game, policy, dealer, shoe)
    assert advise(game, dealer=dealer).chart.rows


@pytest.mark.slow
def test_a_peek_at_any_21_is_the_usual_game():
    game = variant(changes.PeeksAt21)
    assert solve(game, player="basic").cell().edge == pytest.approx(0.004059224177, abs=1e-9)
    recorded = record("run.t21", game, 2000, seed=1).cell()
    assert recorded.results == simulate(Blackjack(), 2000, seed=1).cell().results
    log = open_log("run.t21", type(game))
    assert audit(log) and audit(log, range(1, 400))


def test_rules_that_the_solver_cannot_take_are_measured_by_the_built_in_chart():
    with pytest.warns(UserWarning, match="basic is the chart of the built-in game.*bust"):
        cell = simulate(variant(changes.BustsTie), 400_000, seed=1).cell()
    assert cell.exact is None and cell.edge == pytest.approx(-0.035, abs=0.01)


class BustsWait(Blackjack):
    """This pays just as the built-in game does, but the solver cannot take it."""

    name = "busts-wait"

    def stands(self, hand):
        return super().stands(hand) or self.is_bust(hand)


@pytest.mark.parametrize(
    ("settings", "dealer"), [({}, 19), ({"surrender": "early", "peek": False}, 17)]
)
def test_the_built_in_chart_is_for_the_same_settings_and_dealer(settings, dealer):
    own, usual = (match_for(kind(**settings), "basic", dealer) for kind in (BustsWait, Blackjack))
    assert own.player == usual.player


def test_basic_is_refused_where_the_built_in_game_has_no_such_setting():
    game = type("Both", (BustsWait, ManyHands), {})()
    with pytest.raises(UsageError, match=r"has no basic chart.*max hands"):
        simulate(game, 9)


@frozen
class ManyHands(Blackjack):
    name = "many-hands"
    max_hands: int = setting(1, 9, default=9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bits", "cause"),
    [
        (variant(changes.SplitsAnyTwoCards), 13, "splits again leaves the same hand"),
        (ManyHands(), 13, "more than 255 events"),
        (variant(changes.PeeksAt21), 4, "too many different courses"),
    ],
)
def test_rules_that_the_kernels_cannot_take_run_through_the_reducers(
    monkeypatch, game, bits, cause
):
    monkeypatch.setattr(flat_table, "EFFECT_BITS", bits)
    with pytest.warns(UserWarning, match=f"runs through its reducers.*{cause}"):
        recorded = record("run.t21", game, 520, player=random_policy(1), seed=1).cell()
    log = open_log("run.t21", type(game))
    assert audit(log) and stats(log).cell() == recorded
    assert recorded.results == Counter(each.result for each in log)


def splits_any_16(self, hand, has_room):
    legal = Blackjack.actions(self, hand, has_room)
    return (*legal, Action.SPLIT) if has_room and hand.total == 16 and hand.size == 3 else legal


def ignores_late_aces(self, hand, value):
    return hand if hand.size == 3 and value == 1 else Blackjack.add(self, hand, value)


@pytest.mark.parametrize(
    ("members", "rule"),
    [
        ({"actions": splits_any_16}, "only a hand of two cards can split"),
        ({"actions": lambda *_: ()}, "a hand has an action"),
        ({"actions": lambda *_: [Action.SPLIT]}, "only if there is room"),
        ({"amounts": (12.5,), "pay": lambda *_: 12.5}, "an amount is an int.*see 12.5"),
        ({"amounts": (10**6,), "pay": lambda *_: 10**6}, "at most 10,000 either way"),
        ({"pay": lambda *_: 12.5}, "its amounts list all that it pays, such as 12.5"),
        ({"pay": lambda *_: 150}, "its amounts list all that it pays, such as 150"),
        ({"amounts": tuple(range(11))}, "at most ten amounts"),
        ({"insurance_amounts": (-5,)}, "insurance has two amounts"),
        ({"value": lambda *_: 11}, "value is from 1 to 10"),
        ({"value": lambda *_: 1, "decks": 1}, "a shoe lasts a whole round"),
        ({"add": ignores_late_aces}, "a hand is over before its cards are worth more than 37"),
        ({"after": lambda *_: Hand()}, "a hand's size is its number of cards"),
        ({"is_bust": lambda _, hand: hand.total > 10}, "one card is never bust"),
    ],
)
def test_rules_that_no_table_can_play_are_refused_by_name(members, rule):
    hooks = {name: each for name, each in members.items() if name != "decks"}
    game = type("Broken", (Blackjack,), {"name": "broken", **hooks})(members.get("decks", 6))
    with pytest.raises(GameError, match=f"broken breaks the rule that .*{rule}"):
        simulate(game, 10, player=17)


def by_size(hook, applies, answer):
    """A variant whose hook gives this answer where the rule applies to its arguments."""

    def changed(self, *given):
        return answer if applies(*given) else getattr(Blackjack, hook)(self, *given)

    return type("Sized", (Blackjack,), {"name": "sized", hook: changed})()


def five_cards(hand, *_):
    return hand.size >= 5 and hand.total <= 21


@pytest.mark.parametrize(
    ("hook", "applies", "answer", "cards"),
    [
        ("pay", five_cards, 10, 5),
        ("pay", lambda hand, _: hand.size == 3 and hand.total == 21, 20, 4),
        ("pay", lambda _, dealer: dealer.size > 7, 0, 8),
        ("actions", five_cards, (Action.STAND,), 5),
        ("stands", five_cards, False, 5),
        ("is_bust", five_cards, True, 5),
        ("dealer_draws", five_cards, False, 5),
    ],
)
def test_a_rule_that_asks_size_for_more_than_it_counts_is_refused(hook, applies, answer, cards):
    game, cause = by_size(hook, applies, answer), rf"{hook}\(\).* of {cards} cards.*charlie.py"
    for run in (solve, advise, check_game, lambda game: simulate(game, 9, player=17)):
        with pytest.raises(GameError, match=cause):
            run(game)


def test_a_rule_for_three_cards_or_more_is_taken():
    game = by_size("pay", lambda hand, _: hand.size >= 3, 20)
    assert 2 in simulate(game, 50, player=17, seed=1).cell().results


def test_a_log_of_a_rule_that_never_fired_still_opens_and_passes_its_audit():
    plain = by_size("pay", lambda *_: False, 10)
    cell = record("old.t21", plain, 50, player=17, seed=1).cell()
    log = open_log("old.t21", type(by_size("pay", five_cards, 10)))
    assert audit(log) and stats(log).cell().results == cell.results


@pytest.mark.slow
def test_a_five_card_charlie_is_right_and_worth_what_is_published():
    game, policy = find_game(CHARLIE)(max_hands=2), random_policy(2)
    assert_the_paths_agree(evolve(game, decks=1), policy, 17, seed=2)
    assert_the_solver_equals_the_oracle(game, policy, 17, (2, 2, 0, 0, 0, 0, 0, 0, 0, 14))
    usual, charlie = (
        solve(g, player="optimal").cell().edge for g in (Blackjack(max_hands=2), game)
    )
    assert usual - charlie == pytest.approx(0.0146, abs=0.0005)  # by the Wizard of Odds


@pytest.mark.slow
def test_check_says_what_rules_the_solver_and_the_kernels_cannot_take():
    skipped = {}
    passed = check_game(variant(changes.SplitsAnyTwoCards), on_skip=skipped.__setitem__)
    assert "the log passes its audit" in passed and "a live game passes its audit" in passed
    assert "only two cards of one value" in skipped["the simulation agrees with the solver"]
    assert "no kernels" in skipped["the kernel's events equal the reducers'"]


@pytest.mark.slow
def test_check_finds_a_fault_that_the_default_policy_never_meets(monkeypatch):
    def wrongly(table, state):
        paid = real(table, state)
        split_tens = state.player[1:] and table.game.value(state.player[0].cards[0]) == 10
        return [evolve(each, tenths=0) for each in paid] if split_tens else paid

    real = PlainTable.payments
    monkeypatch.setattr(PlainTable, "payments", wrongly)
    with pytest.raises(GameError, match=r"player at_random.*round \d+.*the reducers give.*splits"):
        check_game(variant(changes.PeeksAt21))
