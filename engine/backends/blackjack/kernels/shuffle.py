"""From a seed to the cards of many shoes at once: the compiled twin of `shoe.py`."""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ....arrays import I64, U8, U32, U64
from ....jit import Word, kernel, kernel_part, philox, split, take_digits
from ....play import draws_per_word
from ..codes import CARD_COUNT

SHOES_AT_ONCE = 64  # so few that their cards stay in the first-level cache


class Shoes(NamedTuple):
    """Many shoes that are shuffled side by side, one in each lane."""

    cards: U8
    """The cards, by position and lane. Any refill lies past the shoe's own cards."""
    known: I64
    """By lane: how many of its cards are in their final order."""
    size: int
    per_word: int
    seed: Word
    block_start: Word
    first_place: int
    """The place of the first lane's shoe in its block."""


@kernel_part
def _fill_words(shoes: Shoes, block: int, first: U64, second: U64) -> None:
    for lane in range(SHOES_AT_ONCE):
        shoe = uint64(shoes.first_place + lane + 1)
        first[lane], second[lane] = philox(shoes.seed, shoes.block_start, uint64(block), shoe)


@kernel_part
def _swap(cards: U8, position: int, digits: U32) -> None:
    """Swaps each shoe's card at that position with the one that lies its digit further on.

    The lanes take turns out of order, since reading a byte right after its neighbour was written is
    slow. Flat indexes let the compiler see the length of a row.
    """
    for turn in range(SHOES_AT_ONCE):
        lane = uint64(turn * 9 % SHOES_AT_ONCE)
        here = uint64(position * SHOES_AT_ONCE) + lane
        pick = here + digits[lane] * uint64(SHOES_AT_ONCE)
        cards.flat[here], cards.flat[pick] = cards.flat[pick], cards.flat[here]


@kernel_part
def shuffle_all(shoes: Shoes, depth: int, words: U64, digits: U32) -> None:
    """Starts every shoe afresh, and puts its first cards in order."""
    cards, decks = shoes.cards, shoes.size // CARD_COUNT
    for card in range(CARD_COUNT):
        for position in range(card * decks, (card + 1) * decks):
            for lane in range(SHOES_AT_ONCE):
                cards[position, lane] = card
    for word, first in enumerate(range(0, depth, shoes.per_word)):
        if word % 2 == 0:
            _fill_words(shoes, word // 2, words[0], words[1])
        for position in range(first, min(depth, first + shoes.per_word)):
            take_digits(words[word % 2], shoes.size - position, digits)
            _swap(cards, position, digits)
    shoes.known[:] = depth


@kernel_part
def shuffle_one(shoes: Shoes, lane: int, start: int) -> None:
    """Puts one more card of one shoe in order, for a round that began at `start`."""
    cards, position, size = shoes.cards, shoes.known[lane], shoes.size
    if position == size:
        for earlier in range(start):
            cards[size + earlier, lane] = cards[earlier, lane]
    index, shoe = position // shoes.per_word, uint64(shoes.first_place + lane + 1)
    both = philox(shoes.seed, shoes.block_start, uint64(index // 2), shoe)
    digit, word = uint64(0), both[1] if index % 2 else both[0]
    for each in range(index * shoes.per_word, position + 1):
        digit, word = split(word, uint64(size - each + start * (each >= size)))
    pick = position + uint32(digit)
    cards[position, lane], cards[pick, lane] = cards[pick, lane], cards[position, lane]
    shoes.known[lane] += 1


@kernel
def _shuffle_whole(shoes: Shoes, words: U64, digits: U32) -> None:
    shuffle_all(shoes, shoes.size, words, digits)


def whole_shoes(size: int, seed: int, block_start: int, first_place: int) -> list[bytes]:
    """The shuffled cards of consecutive shoes, for Python to deal."""
    cards, known = np.empty((size, SHOES_AT_ONCE), np.uint8), np.empty(SHOES_AT_ONCE, np.int64)
    words, digits = np.empty((2, SHOES_AT_ONCE), np.uint64), np.empty(SHOES_AT_ONCE, np.uint32)
    origin = uint64(seed), uint64(block_start), first_place
    _shuffle_whole(Shoes(cards, known, size, draws_per_word(size), *origin), words, digits)
    return [shoe.tobytes() for shoe in cards.T]
