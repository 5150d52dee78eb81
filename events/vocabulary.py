"""What can happen in a round. Events record what came up; totals are state and are not stored."""

from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from typing import Any, ClassVar

from attrs import field, frozen

from .cards import Card
from .money import in_stakes


class Seat(StrEnum):
    """Who acts."""

    PLAYER = "player"
    DEALER = "dealer"


class Outcome(StrEnum):
    """How a round ended for the player."""

    WIN = "win"
    TIE = "tie"
    LOSS = "loss"


@frozen
class Rolled:
    """A seat rolled these faces."""

    seat: Seat
    faces: tuple[int, ...]


@frozen
class Dealt:
    """A seat was dealt this card."""

    seat: Seat
    card: Card


@frozen
class Held:
    """A seat stopped drawing."""

    seat: Seat


@frozen
class Busted:
    """A seat's last draw cost it its turn."""

    seat: Seat


@frozen
class Settled:
    """The round is over."""

    outcome: Outcome = field(converter=Outcome)


@frozen
class Shuffled:
    """The shoe was shuffled: before its first round, or when it ran out inside one."""

    seat: ClassVar[None] = None


@frozen
class Doubled:
    """The player doubled a hand's stake, for one more card."""

    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Split:
    """The player made two hands of a pair."""

    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Surrendered:
    """The player gave up a hand."""

    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Insured:
    """The player bet that the dealer has a natural."""

    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Paid:
    """One hand, or the insurance, gained the player so many tenths of a stake."""

    tenths: int
    insurance: bool = False
    seat: ClassVar[None] = None

    @property
    def amount(self) -> float:
        """The gain in stakes."""
        return in_stakes(self.tenths)


Token = str | int | tuple[Any, ...]
"""A move of a game's own, or an outcome: a string, a whole number or a tuple of those."""


@frozen(cache_hash=True)
class Moved:
    """A seat, counted from 0, made one of the game's own moves. The seat `None` is the table."""

    seat: int | None
    move: Any
    drawn: Any = None
    """What came up, if the move draws anything."""


def _as_tuple(payoffs: Iterable[int | Fraction]) -> tuple[int | Fraction, ...]:
    return tuple(payoffs)


@frozen(cache_hash=True)
class Ended:
    """A round of a `Rules` game is over, with this payoff for each seat."""

    payoffs: tuple[int | Fraction, ...] = field(converter=_as_tuple)

    seat: ClassVar[None] = None


Event = (
    Rolled
    | Dealt
    | Held
    | Busted
    | Settled
    | Shuffled
    | Doubled
    | Split
    | Surrendered
    | Insured
    | Paid
    | Moved
    | Ended
)
