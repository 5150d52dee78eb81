"""Blackjack's screens show the whole table, and speak as a dealer does."""

import re

import pytest
from attrs import frozen
from odd_games import ROOT

from twentyone.engine import Blackjack

SAMPLE = ROOT / "replays/samples/blackjack-v2.t21"


def names_on(screen):
    """The names beside the hands that are drawn, from the top down."""
    return re.findall(r"^  (You|Player|Dealer|Hand \d)  ", screen, re.MULTILINE)


def test_play_shows_the_whole_table_before_each_move_and_at_the_end(cli):
    out = cli("play blackjack --seed 200 --rounds 1 --no-record", typed="p\nd\ns\n").out
    before, after = out.split("  You split two queens\n")
    assert names_on(before) == ["You", "Dealer"]
    assert names_on(after) == ["Hand 1", "Hand 2", "Dealer"] * 3
    assert "Dealer's hole card is 6H: total 13\n" in after
    assert "Hand 1 loses 2 stakes\n  Hand 2 wins 1 stake\n" in after


def test_a_split_names_both_cards(cli):
    out = cli("play blackjack --seed 326 --no-record", typed="p\np\n").out
    assert "You split a queen and a jack\n" in out


def test_insurance_shows_on_the_table_with_what_it_won(cli):
    out = cli("play blackjack --seed 28 --rounds 1 --no-record", typed="y\n").out
    assert "Dealer's hole card is QD: total 21 (a natural)" in out
    assert "The insurance wins 1 stake\n  The hand loses 1 stake\n" in out
    assert "  Insurance wins 1\n" in out and "net 0" in out and "+0" not in out


def test_each_step_of_a_replay_has_every_hand_and_fits_the_screen(cli):
    out = cli(f"replay {SAMPLE} --round 8 --step", typed="n\n" * 20).out
    screens = out.split("Round 8\n")[1:]
    assert names_on(screens[-1]) == ["Hand 1", "Hand 2", "Hand 3", "Dealer"]
    assert max(screen.count("\n") for screen in screens) <= 20


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"peek": False}, "dealer does not peek"),
        ({"soft_17": "hit", "surrender": "late"}, "dealer hits soft 17, late surrender"),
        ({"penetration": 0, "max_hands": 1}, "shuffled after every round, no splitting"),
        ({"penetration": 0.55, "max_hands": 2}, "cut card at 55%, split to 2 hands"),
        ({"blackjack_pays": "6:5", "double": "9-11"}, "a natural pays 6:5, double only on 9-11"),
        ({"double_after_split": False}, "no doubling after a split"),
        ({"resplit_aces": True}, "resplitting of aces"),
    ],
)
def test_a_title_gives_the_rules_in_words(rules, words):
    assert Blackjack(**rules).in_words() == f"Blackjack, six decks, {words}"


def test_a_title_has_a_variants_own_settings():
    @frozen
    class Charlie(Blackjack):
        name = "charlie"
        winning_cards: int = 5

    assert Charlie(winning_cards=6).in_words() == "Charlie, six decks, winning cards: 6"


@pytest.mark.parametrize(("decks", "points"), [(1, "0.12"), (2, "0.06"), (6, "0.02")])
def test_the_cost_of_a_cut_card_is_given_for_the_decks_at_hand(cli, decks, points):
    # Runs of 400 million rounds and more measure 0.113, 0.061 and 0.021.
    screen = cli(f"simulate blackjack --decks {decks} --rounds 100 --seed 1").words
    assert f"about {points} points" in screen


def test_a_shallow_cut_gets_no_figure_and_one_within_the_first_round_no_caveat(cli):
    line = "simulate blackjack --decks 1 --rounds 100 --seed 1 --rule"
    assert "cut card adds a little" in cli(line, "penetration=0.25").words
    assert "cut card adds" not in cli(line, "penetration=0.05").words


def test_advice_ends_on_what_the_cut_card_makes_of_its_edge(cli):
    line = "advise blackjack --decks 1 --rule double_after_split=false"
    # A run of a billion rounds at this table loses 0.114%, give or take 0.007.
    assert cli(line).words.endswith(
        "earns 0.003% of the stake a round. That is for a fresh shoe. With this table's cut card,"
        " the player loses about 0.12%."
    )
    assert cli(line, "--rule", "penetration=0").words.endswith("0.003% of the stake a round.")
    assert cli(line, "--rule", "penetration=0.25").words.endswith("simulate measures it.")


def test_a_cut_card_gets_no_figure_against_an_unusual_dealer(cli):
    # Against this dealer, 200 million rounds show that it takes 0.04 points off the edge.
    table = "blackjack --decks 1 --dealer 14"
    assert cli(f"advise {table}").words.endswith("simulate measures it.")
    assert "cut card moves it a little" in cli(f"simulate {table} --rounds 100 --seed 1").words
