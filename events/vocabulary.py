"""What can happen in a round. Events record what came up; totals are state and are not stored."""

from enum import StrEnum
from typing import ClassVar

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
)
