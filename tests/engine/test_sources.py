"""Loaded dice, short decks and endless ones, and games that show their totals in their own way."""

from collections import Counter
from fractions import Fraction
from itertools import count

import icepool
import pytest
from odd_games import SEVEN_AND_A_HALF, Loaded, ShortSolitaire

from twentyone.engine import CardDeck, Die, UsageError, solve
from twentyone.engine.play.draws import SeedDraws
from twentyone.engine.text import listing
from twentyone.events import Card, Seat
from twentyone.replays import check_game


def draws(source, seed, rounds, each):
    sources = (SeedDraws(source, seed, number) for number in range(1, rounds + 1))
    return [[source.outcomes[one.draw(0)] for _ in range(each)] for one in sources]


def test_a_face_that_is_listed_twice_comes_up_twice_as_often():
    rolls = Counter(roll for each in draws(Die(faces=(0, -1, 6, 6)), 1, 1000, 4) for roll in each)
    assert rolls == pytest.approx({(0,): 1000, (-1,): 1000, (6,): 2000}, abs=110)
    assert draws(Die(faces=range(1, 7)), 1, 9, 30) == draws(Die(), 1, 9, 30)


def test_a_short_deck_runs_out_and_an_endless_one_does_not():
    assert all(len({*cards}) == 8 for cards in draws(CardDeck(ranks="AK"), 1, 20, 8))
    endless = draws(CardDeck(ranks=["A"], endless=True), 1, 1, 99)[0]
    assert {*endless} == {Card("A", suit) for suit in "SHDC"}
    assert len(CardDeck().outcomes) == 52 and CardDeck().depletes is True


def test_a_loaded_die_is_solved_as_icepool_solves_it():
    die = icepool.Die([1, 2, 3, 4, 5, 6, 6])
    player, dealer = (
        die.map(lambda t, stop=stop: t if t >= stop else t + die, repeat=stop) for stop in (18, 17)
    )
    wins = icepool.map(lambda p, d: p <= 21 and (d > 21 or p > d), player, dealer)
    assert solve(Loaded(), player=18, dealer=17).cell().win == wins.probability(True)


def test_short_and_endless_decks_are_solved_as_what_they_are():
    """With a bound of 8, only a 7 draws again. Nothing but 7-7, 7-8, 7-K and 7-A can follow."""
    for endless, chance in ((False, Fraction(4 * 3, 16 * 15)), (True, Fraction(1, 16))):
        assert solve(ShortSolitaire(8, endless=endless)).cell().totals[Seat.PLAYER][14] == chance


@pytest.mark.parametrize("game", [Loaded(target=12), ShortSolitaire(17, endless=True)], ids=repr)
def test_they_pass_the_conformance_suite(game):
    assert len(check_game(game)) == 11


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Die(faces=()), "from 2 to 100, not 0"),
        (lambda: Die(faces=count()), "from 2 to 100, not more"),
        (lambda: Die(faces=range(20), count=3), "8,000 ways"),
        (lambda: Die(faces=(1, 1.5)), "a face must be a whole number"),
        (lambda: Die(faces={1: 1, 6: 5}), "no weights"),
        (lambda: Die(4, faces=(1, 2)), "4 sides cannot have 2 faces"),
        (lambda: CardDeck(ranks=[]), "from 1 to 13, not 0"),
        (lambda: CardDeck(ranks=["A", "1"]), "'1' is no rank"),
        (lambda: CardDeck(ranks="AA"), "each rank once"),
        (lambda: CardDeck(endless="no"), "True or False"),
    ],
)
def test_an_empty_or_oversized_source_is_refused(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()


def test_every_screen_shows_a_total_as_the_game_does(cli):
    played = cli(
        "play", SEVEN_AND_A_HALF, "--seed=2", "--rounds=1", "--out=run.t21", typed="d\nh\n"
    )
    assert "QC: total 3½" in played.out and "You have 3½." in played.err
    assert "holds on 5 or more" in played.words
    assert "Hold on 3½" in cli("review run.t21 --game", SEVEN_AND_A_HALF).out
    assert " 3½ 100.00%" in cli("stats run.t21 --full --game", SEVEN_AND_A_HALF).out
    assert "½-3½ D" in cli("advise", SEVEN_AND_A_HALF).out
    assert cli("replay run.t21 --json --game", SEVEN_AND_A_HALF).json["events"][1]["total"] == 7


def test_a_run_of_negative_totals_is_legible():
    assert listing([-3, -2, -1, 2, 3, 4], lambda total: f"{total}p") == "-3p to -1p, 2p-4p"
