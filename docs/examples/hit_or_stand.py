"""The blackjack of Sutton and Barto's textbook, as Gymnasium's `Blackjack-v1` plays it.

From an endless deck it makes no difference when the dealer's second card is drawn. Here that is
after the player has stood, so no card is ever hidden.
"""

from attrs import evolve, frozen

from twentyone.engine import BUST, CardDeck, Command, Deal, Game, Result, Turn
from twentyone.events import Busted, Card, Dealt, Event, Held, Outcome, Seat, Settled


@frozen
class Hands:
    player: int = 0
    dealer: int = 0
    soft: bool = False
    """Whether the player has an ace that counts 11."""
    natural: bool = False
    dealer_soft: bool = False
    dealt: int = 0
    """The player's two cards and the dealer's first two, as they come."""
    seat: Seat | None = Seat.PLAYER


def plus(total: int, soft: bool, card: Card) -> tuple[int, bool]:
    points = 1 if card.rank == "A" else 10 if card.rank in "JQK" else int(card.rank)
    hard = total - 10 * soft + points
    soft = (soft or card.rank == "A") and hard <= 11
    return hard + 10 * soft, soft


@frozen
class HitOrStand(Game[Hands]):
    name = "hit-or-stand"
    source = CardDeck(endless=True)
    thresholds = range(12, 22)

    @property
    def default_policies(self) -> dict[Seat, int]:
        return dict.fromkeys(self.seats, 17)

    def initial(self) -> Hands:
        return Hands()

    def turn(self, state: Hands) -> Turn | None:
        if state.seat == Seat.DEALER:
            return Turn(Seat.DEALER, can_hold=state.dealt > 3, can_draw=state.dealer < 21)
        return state.seat and Turn(Seat.PLAYER, can_hold=state.dealt > 2)

    def decide(self, state: Hands, command: Command) -> list[Event]:
        seat = command.seat
        if not isinstance(command, Deal):
            return [Held(seat), *[Settled(self._showdown(state))] * (seat == Seat.DEALER)]
        if self.total(self.evolve(state, dealt := Dealt(seat, command.card)), seat) <= 21:
            return [dealt]
        return [dealt, Busted(seat), Settled(Outcome.LOSS if seat == Seat.PLAYER else Outcome.WIN)]

    def _showdown(self, state: Hands) -> Outcome:
        if state.natural or state.player > state.dealer:
            return Outcome.WIN
        return Outcome.TIE if state.player == state.dealer else Outcome.LOSS

    def evolve(self, state: Hands, event: Event) -> Hands:
        match event:
            case Dealt(Seat.PLAYER, card):
                player, soft = plus(state.player, state.soft, card)
                seat = Seat.DEALER if state.dealt == 1 else Seat.PLAYER
                natural, dealt = state.dealt == 1 and player == 21, min(3, state.dealt + 1)
                return Hands(player, state.dealer, soft, natural, state.dealer_soft, dealt, seat)
            case Dealt(Seat.DEALER, card):
                dealer, soft = plus(state.dealer, state.dealer_soft, card)
                seat = Seat.PLAYER if state.dealt == 2 else Seat.DEALER
                # Against the dealer's own natural, the player's is a 21 like any other.
                natural = state.natural and not (state.dealt == 3 and dealer == 21)
                return Hands(
                    state.player, dealer, state.soft, natural, soft, min(4, state.dealt + 1), seat
                )
            case Held() | Busted():
                return evolve(state, soft=False, seat=Seat.DEALER)
            case Settled():
                return evolve(state, seat=None)
        raise ValueError(f"hit-or-stand has no event {event}")

    def total(self, state: Hands, seat: Seat) -> int:
        return getattr(state, seat)

    def result(self, state: Hands, seat: Seat) -> Result:
        if seat == Seat.DEALER and state.dealt < 4:
            return None
        return BUST if self.total(state, seat) > 21 else self.total(state, seat)

    def in_words(self) -> str:
        return "Hit or stand"

    def how_to_play(self) -> str:
        return (
            "Get closer to 21 than the dealer, but not past it. Picture cards count 10, and an ace"
            " 11 or 1. Your 21 in two cards beats a dealer's in more."
        )
