"""A round's moments, sorted into the hands that lie on the table."""

from collections.abc import Sequence

from attrs import Factory, define

from twentyone.engine import Moment
from twentyone.events import Busted, Dealt, Held, Rolled, Seat, Settled

STATUS = {Held: "holds", Busted: "bust"}


@define
class ShownHand:
    seat: Seat
    draws: list[Rolled | Dealt] = Factory(list)
    total: int | None = None
    status: str = ""


def hands_of(moments: Sequence[Moment]) -> list[ShownHand]:
    """The hands that hold anything, the player's first."""
    hands = {seat: ShownHand(seat) for seat in Seat}
    for event, _, total in moments:
        if not isinstance(event, Settled):
            hand = hands[event.seat]
            hand.total, hand.status = total, STATUS.get(type(event), "")
            if isinstance(event, Rolled | Dealt):
                hand.draws.append(event)
    return [hand for hand in hands.values() if hand.draws]
