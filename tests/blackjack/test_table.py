"""The rules of blackjack, each on a stacked shoe."""

import pytest

from twentyone.engine import Action, Blackjack, Round, UsageError
from twentyone.engine.backends.blackjack.codes import CARDS
from twentyone.engine.backends.blackjack.table import PlainTable
from twentyone.engine.play.step import Need
from twentyone.engine.rules.scoring import Scoring
from twentyone.events import Card, Dealt, Held, Seat

KEYS = dict(zip("hsdpuyn", Action, strict=True))


def deal(ranks, keys="", dealer=17, **rules):
    """Cards go player, up, player, hole. Gives the round, and what was legal at each choice."""
    table, ranks, keys = PlainTable(Blackjack(**rules), dealer), ranks.split(), list(keys)
    step, moments, offers = table.first_step(), [], []
    while step.need != Need.NOTHING:
        if step.need == Need.DRAW:
            given = CARDS.index(Card(ranks.pop(0), "S"))
        else:
            offers.append(
                "".join(k for k, action in KEYS.items() if action in table.legal(step.state))
            )
            assert keys[0] in offers[-1]
            given = KEYS[keys.pop(0)]
        step = table.next_step(step, given)
        moments += step.moments
    assert not ranks and not keys
    return Round(1, tuple(moments), Scoring(("player", "dealer"))), offers


def result(*arguments, **rules):
    return deal(*arguments, **rules)[0].result


def test_split_aces_get_one_card_each_and_their_21_is_no_natural():
    assert result("A 10 A 8 K 9", "p") == 2


def test_a_bust_hand_loses_and_the_other_ties():
    assert result("8 10 8 9 5 K A", "phs") == -1


def test_a_split_hand_is_finished_before_the_next_gets_a_card():
    played, _ = deal("4 5 4 10 7 6 5 10", "pds")
    first, second = played.moments[-1].state.player
    assert [card.rank for card in first.cards] == ["4", "7", "6"] and first.hand.doubled
    assert [card.rank for card in second.cards] == ["4", "5"] and played.result == 3


def test_two_aces_that_cannot_be_split_are_soft_12():
    played, offers = deal("A 10 A 7 9", "h", max_hands=1)
    assert played.moments[2].total == 12 and offers == ["hsd"] and played.result == 1


@pytest.mark.parametrize(
    ("ranks", "keys", "net"),
    [
        ("10 A 9 K", "y", 0),
        ("A A K K", "y", 1),
        ("A A K 5", "y", 1),
        ("10 A 9 7", "ys", 0.5),
        ("A A K K", "n", 0),
    ],
)
def test_insurance_costs_half_a_stake_and_pays_two_to_one(ranks, keys, net):
    assert result(ranks, keys) == net


def test_a_natural_takes_one_stake_after_a_peek_and_every_stake_without():
    assert result("6 K 5 A") == -1
    assert result("6 K 5 A 10", "d", peek=False) == -2
    assert result("8 K 8 A 10 10", "pss", peek=False) == -2


@pytest.mark.parametrize(("pays", "net"), [("3:2", 1.5), ("6:5", 1.2), ("1:1", 1)])
def test_a_natural_is_paid_at_once(pays, net):
    played, _ = deal("A 6 K 5", blackjack_pays=pays)
    assert played.result == net and Held(Seat.DEALER) not in played.events


def test_the_dealer_hits_a_soft_total_on_its_threshold_only_if_told_to():
    assert result("10 6 8 A", "s") == 1
    assert result("10 6 8 A 2", "s", soft_17="hit") == -1
    assert result("10 7 8 A", "s", soft_17="hit") == 0
    assert result("10 7 9 A 2", "s", dealer=18, soft_17="hit") == -1


def test_the_dealer_does_not_draw_against_a_bust():
    played, _ = deal("10 2 6 3 K", "h")
    assert sum(isinstance(e, Dealt) and e.seat == Seat.DEALER for e in played.events) == 2


def test_surrender_is_for_the_first_two_cards_only():
    assert result("10 10 6 7", "u", surrender="late") == -0.5
    assert deal("10 10 2 7 4", "hs", surrender="late")[1] == ["hsdu", "hs"]
    assert deal("8 10 8 7 9 9", "pss", surrender="late")[1] == ["hsdpu", "hsd", "hsd"]


@pytest.mark.parametrize(
    ("rule", "doubles"),
    [("any", [1, 1, 1, 1]), ("9-11", [0, 1, 1, 0]), ("10-11", [0, 0, 1, 0]), ("none", [0] * 4)],
)
def test_which_totals_may_double(rule, doubles):
    hands = ["3 10 5 7", "4 10 5 7", "6 10 5 7", "A 10 8 7"]
    assert ["d" in deal(ranks, "s", double=rule)[1][0] for ranks in hands] == doubles


def test_any_two_cards_of_equal_value_split_up_to_the_most_hands():
    assert deal("K 9 10 8 Q J 5 5", "ppsss", max_hands=3, double_after_split=False)[1][:3] == [
        "hsdp",
        "hsp",
        "hs",
    ]


def test_split_aces_split_again_or_draw_only_if_the_rules_say_so():
    assert deal("A 9 A 8 A 5", "p")[1] == ["hsdp"]
    assert deal("A 9 A 8 A 5 5 5", "pp", resplit_aces=True)[1] == ["hsdp", "sp"]
    assert deal("A 9 A 8 A 5", "pss", hit_split_aces=True)[1] == ["hsdp", "hsd", "hsd"]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"surrender": "late", "peek": False}, "contradicts"),
        ({"penetration": 0.95}, "0 to 0.9"),
        ({"penetration": float("nan")}, "0 to 0.9"),
        ({"decks": 9}, "1 to 8"),
        ({"peek": "no"}, "peek must be"),
        ({"blackjack_pays": "3:1"}, "'3:2' or"),
    ],
)
def test_impossible_rules_are_refused(rules, cause):
    with pytest.raises(UsageError, match=cause):
        Blackjack(**rules)
