from collections import Counter

import pytest

from twentyone.engine import CardDeck, Dice, Die, play_round
from twentyone.engine.play.draws import SeedDraws, draws_per_word, philox
from twentyone.events import Rolled, Seat

# Random123's known answers: counter, key, output.
KNOWN = """
00000000 00000000 00000000 00000000  00000000 00000000  6627e8d5 e169c58d bc57ac4c 9b00dbd8
ffffffff ffffffff ffffffff ffffffff  ffffffff ffffffff  408f276d 41c83b0e a20bc7c6 6d5451fd
243f6a88 85a308d3 13198a2e 03707344  a4093822 299f31d0  d16cfe09 94fdcceb 5001e420 24126ea1
"""


@pytest.mark.parametrize("line", KNOWN.strip().splitlines())
def test_philox_gives_its_known_answers(line):
    words = tuple(int(word, 16) for word in line.split())
    assert philox(words[:4], words[4:6]) == words[6:]


def test_a_word_gives_only_as_many_draws_as_keep_the_bias_small():
    assert [draws_per_word(slots) for slots in (2, 6, 36, 216, 52, 416)] == [32, 12, 6, 4, 5, 3]


def test_a_deck_deals_each_copy_of_each_card_once():
    chance = SeedDraws(CardDeck(2), 9, 1)
    assert Counter(chance.draw(0) for _ in range(104)) == dict.fromkeys(range(52), 2)


def test_faces_are_even_across_words():
    chance = SeedDraws(Die(), 1, 1)
    counts = Counter(chance.draw(1) for _ in range(60_000))
    chi_squared = sum((counts[face] - 10_000) ** 2 / 10_000 for face in range(6))
    assert chi_squared < 20.5  # the 99.9th percentile at five degrees of freedom


def test_the_dealers_dice_do_not_depend_on_the_players_policy():
    def dealer_rolls(number, player):
        events = play_round(Dice(), number, player=player, seed=3).events
        return [e for e in events if isinstance(e, Rolled) and e.seat == Seat.DEALER]

    for number in range(1, 100):
        assert dealer_rolls(number, 2) == dealer_rolls(number, 16) != []
