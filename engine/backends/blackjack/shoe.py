"""The shoe from round to round, and the mapping from a seed to its cards.

Logs depend on that mapping, so it never changes. `docs/format.md` specifies it, and
`kernels/shuffle.py` is its compiled twin.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil
from typing import Any, NamedTuple

from twentyone.events import Event, Shuffled
from twentyone.events.codebook import ROUND_ENDS

from ...games import Blackjack
from ...play import WORD, CarryOver, EncodedRounds, Supply, draws_per_word, word_of
from .codes import CARD_COUNT, PLAYER_CARDS, SHUFFLED
from .table import SHUFFLE

FEWEST_CARDS = 4  # in a round
BLOCK_ROUNDS = 2**16
"""A new shoe starts after each multiple of this, so that blocks can be played apart."""

_ENDS_AS_ZERO = bytes(0 if byte < ROUND_ENDS else byte for byte in range(256))
_NEW_SHOE = bytes([0, SHUFFLED])
_CARD_OF = bytes((byte - PLAYER_CARDS) % CARD_COUNT for byte in range(256))
_NO_CARDS = bytes(byte for byte in range(256) if not PLAYER_CARDS <= byte < SHUFFLED)


class Shoe(NamedTuple):
    """The shoe that the next round is dealt from."""

    place: int = 0
    """How many shoes came before this one in its block."""
    played: bytes = b""
    """The encoded events of the rounds that have been dealt from it."""

    @property
    def gone(self) -> bytes:
        """The cards that have been dealt from it, in order, each as its index among the 52."""
        return self.played.translate(_CARD_OF, _NO_CARDS)


def shoe_in(carried: CarryOver) -> Shoe:
    return carried if isinstance(carried, Shoe) else Shoe()


def cards_gone(carried: CarryOver, events: Iterable[Event]) -> bytes:
    """The cards of earlier rounds that are still out of the shoe after these events of a round."""
    return b"" if any(isinstance(event, Shuffled) for event in events) else shoe_in(carried).gone


def played_before(encoded: EncodedRounds) -> bytes:
    """The earlier rounds of the shoe that these rounds start in."""
    return shoe_in(encoded.carried).played


def size_of(game: Blackjack) -> int:
    return game.decks * CARD_COUNT


@lru_cache(maxsize=64)
def cut_of(game: Blackjack) -> int:
    """The position of the cut card. No round starts once this many cards have been dealt."""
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
        self.earlier = shoe.gone
        """The cards of earlier rounds that are out of the shoe."""
        self._drawn += Counter(self.earlier)
        self.position = len(self.earlier)
        self._shuffles = {0, size_of(game)}

    def interlude(self) -> int | None:
        """A shuffle comes before a shoe's first card. When it runs out, earlier cards come back."""
        if self.position not in self._shuffles:
            return None
        self._shuffles.remove(self.position)
        self._drawn -= Counter(self.earlier)
        self.earlier = b""
        return SHUFFLE

    def take(self, draw: int) -> bool:
        self.position += 1
        return super().take(draw)


@lru_cache(maxsize=1024)
def _shuffled(
    decks: int, seed: int, block_start: int, place: int, words: int, earlier: int
) -> bytes:
    """The shoe after `words` random words of its shuffle, each of which settles a few cards.

    `earlier` is how many cards come back if those words reach past its end, and otherwise 0.
    """
    size = decks * CARD_COUNT
    if not words:
        return b"".join(bytes([card]) * decks for card in range(CARD_COUNT))
    start = (words - 1) * (per_word := draws_per_word(size))
    come_back = earlier if start > size else 0
    cards = bytearray(_shuffled(decks, seed, block_start, place, words - 1, come_back))
    word = word_of(seed, block_start, *divmod(words - 1, 2), place + 1)
    for position in range(start, min(start + per_word, size + earlier)):
        if position == size:
            cards += cards[:earlier]
        digit, word = divmod(word * (len(cards) - position), WORD)
        cards[position], cards[position + digit] = cards[position + digit], cards[position]
    return bytes(cards)


def card_at(decks: int, seed: int, block_start: int, place: int, first: int, position: int) -> int:
    """The card at a position of a shoe, in a round that began at `first`."""
    size = decks * CARD_COUNT
    words = position // (per_word := draws_per_word(size)) + 1
    come_back = first if words * per_word > size else 0
    return _shuffled(decks, seed, block_start, place, words, come_back)[position]


class ShoeDraws:
    """The cards that a seed gives one round."""

    def __init__(self, game: Blackjack, seed: int, block_start: int, shoe: Shoe) -> None:
        self.earlier = shoe.gone
        """The cards of earlier rounds that are out of the shoe."""
        self._position, self._shuffles = len(self.earlier), {0, size_of(game)}
        self._card_at = partial(card_at, game.decks, seed, block_start, shoe.place, self._position)

    def draw(self, seat: int, source: Any = None) -> int:
        if (position := self._position) in self._shuffles:
            self._shuffles.remove(position)
            self.earlier = b""
            return SHUFFLE
        self._position += 1
        return self._card_at(position)
