"""A round's moments, sorted into the hands that lie on the table."""

from collections.abc import Sequence

from attrs import Factory, define

from twentyone.engine import Moment
from twentyone.engine.play import Match
from twentyone.events import Busted, Dealt, Doubled, Held, Paid, Rolled, Seat, Split, Surrendered

STATUS = {Busted: "bust", Surrendered: "gives up", Doubled: "doubles"}
BETS = {Doubled: "doubled", Surrendered: "surrendered"}


@define
class ShownHand:
    seat: Seat
    draws: list[Rolled | Dealt] = Factory(list)
    total: int | None = None
    status: str = ""
    bet: str = ""
    """What the player did with the hand's stake, if anything."""
    hidden: int = 0
    """How many more cards lie face down."""
    paid: float | None = None
    is_latest: bool = False
    """Whether it is the hand that its seat plays, or played last."""


def hands_of(match: Match, moments: Sequence[Moment]) -> list[ShownHand]:
    """The hands that hold anything, the player's first."""
    mine, dealer = [ShownHand(Seat.PLAYER)], ShownHand(Seat.DEALER, is_latest=True)
    finished = 0
    for event, _, total in moments:
        if isinstance(event, Paid) and not event.insurance:
            next(hand for hand in mine if hand.paid is None).paid = event.amount
        if (seat := getattr(event, "seat", None)) is None:
            continue
        hand = dealer if seat == Seat.DEALER else mine[min(finished, len(mine) - 1)]
        hand.total = total
        hand.status = match.view.holds if isinstance(event, Held) else STATUS.get(type(event), "")
        hand.bet = BETS.get(type(event), hand.bet)
        if isinstance(event, Rolled | Dealt):
            hand.draws.append(event)
        elif isinstance(event, Split):
            mine.insert(finished + 1, ShownHand(seat, [hand.draws.pop()], total))
        finished += seat == Seat.PLAYER and isinstance(event, Held | Busted)
    mine[min(finished, len(mine) - 1)].is_latest = True
    dealer.hidden = match.view.hidden_draws(moments[-1].state) if moments else 0
    return [hand for hand in (*mine, dealer) if hand.draws]


def hand_names(hands: Sequence[ShownHand], player: str = "You") -> list[str]:
    """What to call each, when the player's only hand is called so."""
    mine = sum(hand.seat == Seat.PLAYER for hand in hands)
    names = [player] if mine == 1 else [f"Hand {number + 1}" for number in range(mine)]
    return [*names, "Dealer"][: len(hands)]
