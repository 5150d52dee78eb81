"""The shoe from round to round, and the mapping from a seed to its cards.

Logs depend on that mapping, so it never changes. `docs/format.md` specifies it, and
`kernels/shuffle.py` is its compiled twin.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from twentyone.events import Seat
from twentyone.events.codebook import ROUND_ENDS

from ..games.blackjack import Blackjack
from ..matches.piece import Memory, Piece
from ..plain.draws import WORD, draws_per_word, word_of
from ..plain.recorded import Supply
from .codes import CARD_COUNT, PLAYER_CARDS, SHUFFLED
from .table import SHUFFLE

BLOCK_ROUNDS = 2**16
"""A new shoe starts after each multiple of this, so that blocks can be played apart."""

_ENDS_AS_ZERO = bytes(0 if byte < ROUND_ENDS else byte for byte in range(256))
_NEW_SHOE = bytes([0, SHUFFLED])
_CARD_OF = bytes((byte - PLAYER_CARDS) % CARD_COUNT for byte in range(256))
_NO_CARDS = bytes(byte for byte in range(256) if not PLAYER_CARDS <= byte < SHUFFLED)


class Shoe(NamedTuple):
    """The shoe that the next round is dealt from."""

    place: int = 0
    """How many shoes came before it in its block."""
    played: bytes = b""
    """The encoded events of its rounds so far."""

    @property
    def gone(self) -> bytes:
        """Its dealt cards in order, each as its place among the 52."""
        return self.played.translate(_CARD_OF, _NO_CARDS)


def shoe_in(memory: Memory) -> Shoe:
    return memory if isinstance(memory, Shoe) else Shoe()


def played_before(piece: Piece) -> bytes:
    """The earlier rounds of the shoe that the piece starts in."""
    return shoe_in(piece.memory).played


def size_of(game: Blackjack) -> int:
    return game.decks * CARD_COUNT


@lru_cache(maxsize=64)
def cut_of(game: Blackjack) -> int:
    """No round starts once this many cards are gone."""
    return max(1, ceil(Fraction(str(game.penetration)) * size_of(game)))


def shoe_after(game: Blackjack, shoe: Shoe, content: bytes) -> Shoe:
    """The shoe after these encoded rounds."""
    played = shoe.played + content
    marked = played.translate(_ENDS_AS_ZERO)
    shoe = Shoe(shoe.place + marked.count(_NEW_SHOE), played[marked.rfind(_NEW_SHOE) + 1 :])
    return Shoe(shoe.place + 1) if len(shoe.gone) >= cut_of(game) else shoe


class ShoeSupply(Supply):
    """What is left of a shoe during one round."""

    def __init__(self, game: Blackjack, shoe: Shoe) -> None:
        super().__init__(game.source)
        self._earlier = Counter(shoe.gone)
        self._drawn += self._earlier
        self.position = len(shoe.gone)
        self._shuffles = {0, size_of(game)}

    def interlude(self) -> int | None:
        """A shuffle comes before a shoe's first card. When it runs out, earlier cards come back."""
        if self.position not in self._shuffles:
            return None
        self._shuffles.remove(self.position)
        self._drawn -= self._earlier
        return SHUFFLE

    def take(self, draw: int) -> bool:
        self.position += 1
        return super().take(draw)


@lru_cache(maxsize=2**14)
def _word(seed: int, block_start: int, place: int, index: int) -> int:
    """Each round shuffles its shoe again from the top, so the words are kept for a while."""
    return word_of(seed, block_start, *divmod(index, 2), place + 1)


def _cards_from(first: int, decks: int, seed: int, block_start: int, place: int) -> Iterator[int]:
    """The cards of a round that starts at that position in a shoe."""
    cards = [*_unshuffled(decks)]
    size, per_word, word = len(cards), draws_per_word(len(cards)), 0
    for position in range(size + first):
        if position == size:
            cards += cards[:first]
        if position % per_word == 0:
            word = _word(seed, block_start, place, position // per_word)
        digit, word = divmod(word * (len(cards) - position), WORD)
        cards[position], cards[position + digit] = cards[position + digit], cards[position]
        if position >= first:
            yield cards[position]


@lru_cache
def _unshuffled(decks: int) -> tuple[int, ...]:
    return tuple(slot // decks for slot in range(decks * CARD_COUNT))


class ShoeDraws:
    """The cards that a seed gives one round."""

    def __init__(self, game: Blackjack, seed: int, block_start: int, shoe: Shoe) -> None:
        self._supply = ShoeSupply(game, shoe)
        self._cards = _cards_from(len(shoe.gone), game.decks, seed, block_start, shoe.place)

    def draw(self, seat: Seat) -> int:
        if self._supply.interlude():
            return SHUFFLE
        self._supply.take(card := next(self._cards))
        return card
