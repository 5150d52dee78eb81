"""The rules, as history, command and expected events."""

from functools import reduce
from itertools import permutations

import pytest

from twentyone.engine import (
    BUST,
    Deal,
    Dice,
    Hold,
    Move,
    Roll,
    Solitaire,
    Turn,
    UsageError,
    play_round,
)
from twentyone.engine.run.seating import match_for
from twentyone.events import Busted, Card, Dealt, Held, Outcome, Rolled, Seat, Settled

PLAYER, DEALER = Seat


def rolls(seat, total):
    return [Rolled(seat, (face,)) for face in [6] * (total // 6) + [total % 6] if face]


def duel(player, dealer):
    return [*rolls(PLAYER, player), Held(PLAYER), *rolls(DEALER, dealer)]


def hand(ranks):
    return [Dealt(PLAYER, Card(rank, "SHDC"[i % 4])) for i, rank in enumerate(ranks)]


def after(game, history):
    return reduce(game.evolve, history, game.initial())


def then(game, history, command):
    return list(game.decide(after(game, history), command))


def test_a_roll_up_to_the_target_is_only_a_roll():
    assert then(Dice(), rolls(PLAYER, 15), Roll(PLAYER, (6,))) == [Rolled(PLAYER, (6,))]


def test_a_busted_player_loses_before_the_dealer_rolls():
    events = then(Dice(), rolls(PLAYER, 16), Roll(PLAYER, (6,)))
    assert events == [Rolled(PLAYER, (6,)), Busted(PLAYER), Settled(Outcome.LOSS)]
    end = after(Dice(), rolls(PLAYER, 16) + events)
    assert (Dice().turn(end), Dice().result(end, PLAYER), Dice().result(end, DEALER)) == (
        None,
        BUST,
        None,
    )


def test_a_busted_dealer_loses():
    events = then(Dice(dice=2), duel(5, 20), Roll(DEALER, (1, 1)))
    assert events == [Rolled(DEALER, (1, 1)), Busted(DEALER), Settled(Outcome.WIN)]


@pytest.mark.parametrize(("dealer", "outcome"), [(17, "win"), (18, "tie"), (19, "loss")])
def test_the_higher_total_wins_and_equal_totals_tie(dealer, outcome):
    assert then(Dice(), duel(18, dealer), Hold(DEALER)) == [Held(DEALER), Settled(outcome)]


@pytest.mark.parametrize(("ties", "outcome"), [("dealer", "loss"), ("player", "win")])
def test_the_tie_rule_is_a_setting(ties, outcome):
    assert then(Dice(ties=ties), duel(18, 18), Hold(DEALER))[-1] == Settled(outcome)


def test_the_first_roll_is_forced_and_so_is_holding_on_the_target():
    assert Dice().turn(after(Dice(), [])) == Turn(PLAYER, can_hold=False)
    assert Dice().turn(after(Dice(), rolls(PLAYER, 20))) == Turn(PLAYER)
    assert Dice().turn(after(Dice(), rolls(PLAYER, 21))) == Turn(PLAYER, can_draw=False)


@pytest.mark.parametrize(
    ("history", "seat", "move"),
    [
        (rolls(PLAYER, 17), PLAYER, Move.DRAW),
        (rolls(PLAYER, 18), PLAYER, Move.HOLD),
        (duel(5, 16), DEALER, Move.DRAW),
        (duel(21, 17), DEALER, Move.HOLD),
    ],
)
def test_a_seat_draws_on_one_below_its_threshold_and_holds_on_it(history, seat, move):
    assert (
        match_for(Dice(), 18, 17).stepper.choice(after(Dice(), history), [*Seat].index(seat))
        == move
    )


@pytest.mark.parametrize(("dealer", "move"), [(12, Move.DRAW), (13, Move.HOLD)])
def test_a_chasing_dealer_draws_until_ahead(dealer, move):
    assert match_for(Dice(), 12, "chase").stepper.choice(after(Dice(), duel(12, dealer)), 1) == move


@pytest.mark.parametrize("ranks", sorted(set(permutations("AAA6"))))
def test_three_aces_and_a_six_are_a_soft_19_in_any_order(ranks):
    state = after(Solitaire(21), hand(ranks))
    assert (state.total, state.soft) == (19, True)


@pytest.mark.parametrize("ranks", [["A", "A", "10"], "5AA5"])
def test_an_ace_drops_to_one_rather_than_bust(ranks):
    game = Solitaire(21)
    before, state = after(game, hand(ranks)[:-1]), after(game, hand(ranks))
    assert (state.total, state.soft) == (12, False)
    assert game.remark(before, state) == "the ace drops from 11 to 1"


def test_a_soft_total_counts_towards_the_bound():
    assert Solitaire(17).turn(after(Solitaire(17), hand("A6"))) == Turn(PLAYER, can_draw=False)
    assert Solitaire(18).turn(after(Solitaire(18), hand("A6"))) == Turn(PLAYER, can_hold=False)
    assert then(Solitaire(17), hand("A6"), Hold(PLAYER)) == [Held(PLAYER), Settled(Outcome.WIN)]


def test_passing_21_loses_the_solitaire():
    card = Card("2", "C")
    events = then(Solitaire(21), hand("JQ"), Deal(PLAYER, card))
    assert events == [Dealt(PLAYER, card), Busted(PLAYER), Settled(Outcome.LOSS)]


def test_no_card_comes_twice_in_a_round():
    for number in range(1, 1000):
        events = play_round(Solitaire(21), number, seed=4).events
        assert len(set(events)) == len(events)


@pytest.mark.parametrize(
    ("game", "event"), [(Dice(), hand("A")[0]), (Solitaire(17), Rolled(PLAYER, (1,)))]
)
def test_evolve_raises_on_an_event_that_it_does_not_know(game, event):
    with pytest.raises(ValueError, match="no event"):
        after(game, [event])


@pytest.mark.parametrize("bound", [0, 22, "17", 17.5, True])
def test_a_bound_is_a_whole_number_from_1_to_21(bound):
    with pytest.raises(UsageError, match="from 1 to 21"):
        Solitaire(bound)
