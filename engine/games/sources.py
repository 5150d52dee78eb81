"""Where chance comes from. A source lists its outcomes; the driver draws them."""

from functools import cached_property
from itertools import product
from typing import ClassVar

from attrs import frozen

from twentyone.events import Card, Dealt, Rolled, Seat
from twentyone.events.cards import RANKS, SUITS

from ..basics.errors import LimitError
from ..basics.limits import MAX_DECKS, MAX_DICE, MAX_OUTCOMES, MAX_SIDES, setting
from ..basics.phrases import spelt


@frozen
class Die:
    """A fair die, of which `count` are rolled at once."""

    sides: int = setting(2, MAX_SIDES, default=6)
    count: int = setting(1, MAX_DICE, default=1)

    depletes: ClassVar[bool] = False
    weight: ClassVar[int] = 1
    verb: ClassVar[str] = "roll"

    def __attrs_post_init__(self) -> None:
        if self.sides**self.count > MAX_OUTCOMES:
            raise LimitError(
                f"{self.count} dice of {self.sides} sides fall in {self.sides**self.count:,} ways,"
                f" and the limit is {MAX_OUTCOMES:,}; use fewer dice or sides"
            )

    def __str__(self) -> str:
        dice = f"{spelt(self.count)} {'die' if self.count == 1 else 'dice'}"
        return dice if self.sides == 6 else f"{dice} of {self.sides} sides"

    @cached_property
    def outcomes(self) -> tuple[tuple[int, ...], ...]:
        """Every roll, each with weight 1."""
        return tuple(product(range(1, self.sides + 1), repeat=self.count))

    def events(self, seat: Seat) -> tuple[Rolled, ...]:
        """The event that records each outcome."""
        return tuple(Rolled(seat, faces) for faces in self.outcomes)


@frozen
class CardDeck:
    """`decks` packs of 52 cards, shuffled together afresh for each round."""

    decks: int = setting(1, MAX_DECKS, default=1)

    depletes: ClassVar[bool] = True
    verb: ClassVar[str] = "draw"
    outcomes: ClassVar[tuple[Card, ...]] = tuple(Card(r, s) for s in SUITS for r in RANKS)

    def __str__(self) -> str:
        return f"{spelt(self.decks)} deck{'s' * (self.decks > 1)}"

    @property
    def weight(self) -> int:
        """How many copies of each outcome a fresh deck holds."""
        return self.decks

    def events(self, seat: Seat) -> tuple[Dealt, ...]:
        """The event that records each outcome."""
        return tuple(Dealt(seat, card) for card in self.outcomes)


Source = Die | CardDeck


def slot_count(source: Source) -> int:
    """How many equally likely things a first draw picks from. Slot s is outcome s // weight."""
    return len(source.outcomes) * source.weight


def stream_of(source: Source, seat: Seat) -> int:
    """Which random stream a seat draws from: each has its own dice, but they share a deck."""
    return int(seat == Seat.DEALER and not source.depletes)
