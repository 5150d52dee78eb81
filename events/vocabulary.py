"""What can happen in a round. Events record what came up; totals are state and are not stored."""

from enum import StrEnum

from attrs import field, frozen

from .cards import Card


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


Event = Rolled | Dealt | Held | Busted | Settled
