"""Where chance comes from. A source lists its outcomes; the driver draws them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations_with_replacement, islice, product
from math import comb, factorial, prod
from typing import Any, ClassVar

from attrs import field, fields, frozen

from twentyone.events import Card, Dealt, Rolled, Seat
from twentyone.events.cards import RANKS, SUITS

from ..errors import LimitError, UsageError
from ..limits import (
    MAX_DECKS,
    MAX_DICE,
    MAX_FACE,
    MAX_MOVE_OUTCOMES,
    MAX_OUTCOMES,
    MAX_SIDES,
    MAX_WEIGHT,
    setting,
    switch,
    whole,
)
from ..text import spelt


def _listed(what: str, given: Any, fewest: int, most: int) -> list[Any]:
    if not isinstance(given, Iterable):
        raise UsageError(f"{what} must be a list, not {given!r:.60}")
    items = list(islice(given, most + 1))
    if not fewest <= len(items) <= most:
        error, has = (LimitError, "more") if len(items) > most else (UsageError, len(items))
        raise error(f"{what} must number from {fewest} to {most}, not {has}")
    return items


def _faces(given: Iterable[int] | None) -> tuple[int, ...] | None:
    if given is None:
        return None
    if isinstance(given, Mapping):
        raise UsageError("faces take no weights; list a face twice to make it twice as likely")
    faces = _listed("the faces of a die", given, 2, MAX_SIDES)
    return tuple(whole("a face", face, -MAX_FACE, MAX_FACE) for face in faces)


def _ranks(given: Iterable[str | int]) -> tuple[str, ...]:
    names = [str(rank).upper() for rank in _listed("the ranks of a deck", given, 1, len(RANKS))]
    if unknown := [name for name in names if name not in RANKS]:
        raise UsageError(f"{unknown[0]!r:.20} is no rank; the ranks are {', '.join(RANKS)}")
    if len({*names}) < len(names):
        raise UsageError("a deck has each rank once; for more cards of each, give it more decks")
    return tuple(rank for rank in RANKS if rank in names)


def _is_endless(given: bool) -> bool:
    return switch("endless", given)


@frozen
class Die:
    """A die, of which `count` are rolled at once. Each side is as likely as any other.

    Its sides show 1, 2, 3 and so on, unless `faces` lists them. A face that is listed twice comes
    up twice as often.
    """

    sides: int = setting(2, MAX_SIDES, default=6)
    count: int = setting(1, MAX_DICE, default=1)
    faces: tuple[int, ...] | None = field(default=None, converter=_faces, kw_only=True)

    depletes: ClassVar[bool] = False
    weight: ClassVar[int] = 1
    verb: ClassVar[str] = "roll"

    def __attrs_post_init__(self) -> None:
        if self.faces and self.sides not in (fields(Die).sides.default, len(self.faces)):
            raise UsageError(f"a die of {self.sides} sides cannot have {len(self.faces)} faces")
        object.__setattr__(self, "sides", len(faces_of(self)))
        if self.sides**self.count > MAX_OUTCOMES:
            raise LimitError(
                f"{self.count} dice of {self.sides} sides fall in {self.sides**self.count:,} ways,"
                f" and the limit is {MAX_OUTCOMES:,}; use fewer dice or sides"
            )

    def __str__(self) -> str:
        dice = f"{spelt(self.count)} {'die' if self.count == 1 else 'dice'}"
        if self.faces:
            return f"{dice} with the faces {', '.join(map(str, self.faces))}"
        return dice if self.sides == 6 else f"{dice} of {self.sides} sides"

    @cached_property
    def outcomes(self) -> tuple[tuple[int, ...], ...]:
        """Every different roll."""
        return tuple(product(dict.fromkeys(faces_of(self)), repeat=self.count))

    def events(self, seat: Seat) -> tuple[Rolled, ...]:
        """The event that records each outcome."""
        return tuple(Rolled(seat, faces) for faces in self.outcomes)


def faces_of(die: Die) -> Sequence[int]:
    """What each side shows."""
    return die.faces or range(1, die.sides + 1)


@frozen
class CardDeck:
    """`decks` packs with these ranks in four suits, shuffled together afresh for each round.

    From an `endless` deck, each card is as likely as at first, whatever has been dealt.
    """

    decks: int = setting(1, MAX_DECKS, default=1)
    ranks: tuple[str, ...] = field(default=RANKS, converter=_ranks, kw_only=True)
    endless: bool = field(default=False, converter=_is_endless, kw_only=True)

    verb: ClassVar[str] = "draw"

    def __str__(self) -> str:
        decks = f"{spelt(self.decks)} deck{'s' * (self.decks > 1)}"
        short = f" of the ranks {', '.join(self.ranks)}" * (self.ranks != RANKS)
        return ("an endless deck" if self.endless else decks) + short

    @property
    def depletes(self) -> bool:
        return not self.endless

    @property
    def outcomes(self) -> tuple[Card, ...]:
        """Every different card."""
        return _cards(self.ranks)

    @property
    def weight(self) -> int:
        """How many copies of each outcome a fresh deck holds."""
        return self.decks

    def events(self, seat: Seat) -> tuple[Dealt, ...]:
        """The event that records each outcome."""
        return tuple(Dealt(seat, card) for card in self.outcomes)


@cache
def _cards(ranks: tuple[str, ...]) -> tuple[Card, ...]:
    return tuple(Card(rank, suit) for suit in SUITS for rank in ranks)


Source = Die | CardDeck


@lru_cache
def slots_of(source: Source) -> tuple[int, ...]:
    """The equally likely things that a first draw picks from, each as the index of its outcome."""
    if isinstance(source, CardDeck):
        return tuple(card for card in range(len(source.outcomes)) for _ in range(source.weight))
    places = {roll: place for place, roll in enumerate(source.outcomes)}
    return tuple(places[roll] for roll in product(faces_of(source), repeat=source.count))


def stream_of(source: Source, seat: int) -> int:
    """Which random stream a seat draws from: each has its own dice, but they share a deck."""
    return 0 if source.depletes else seat


@frozen
class Pool:
    """So many dice, rolled at once, whose order does not matter. An outcome is the sorted faces."""

    sides: int = setting(2, MAX_SIDES, default=6)
    count: int = setting(1, 32, default=2)

    def __attrs_post_init__(self) -> None:
        outcomes = comb(self.sides + self.count - 1, self.count)
        if self.sides**self.count > MAX_WEIGHT or outcomes > MAX_MOVE_OUTCOMES:
            raise LimitError(
                f"{self.count} dice of {self.sides} sides fall in too many ways: the limits are"
                f" 2^32 in order, and {MAX_MOVE_OUTCOMES:,} sorted; roll them in two moves"
            )

    @property
    def weights(self) -> dict[tuple[int, ...], int]:
        """Each outcome, with the number of orders in which the dice can show it."""
        rolls = combinations_with_replacement(range(1, self.sides + 1), self.count)
        orders = factorial(self.count)
        return {roll: orders // prod(map(factorial, Counter(roll).values())) for roll in rolls}
