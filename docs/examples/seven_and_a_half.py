"""Seven and a half, from an Italian deck of 40 cards. Totals are counted in halves."""

from attrs import evolve, frozen

from twentyone.engine import BUST, CardDeck, Command, Deal, Game, Result, Turn
from twentyone.events import Busted, Card, Dealt, Event, Held, Outcome, Seat, Settled

HALVES = {"A": 2, "2": 4, "3": 6, "4": 8, "5": 10, "6": 12, "7": 14, "J": 1, "Q": 1, "K": 1}
TARGET = 15


@frozen
class Totals:
    player: int = 0
    dealer: int = 0
    seat: Seat | None = Seat.PLAYER


@frozen
class SevenAndAHalf(Game[Totals]):
    name = "seven-and-a-half"
    source = CardDeck(ranks=HALVES)
    thresholds = range(1, TARGET + 1)

    @property
    def default_policies(self) -> dict[Seat, int]:
        return dict.fromkeys(self.seats, 10)

    def initial(self) -> Totals:
        return Totals()

    def turn(self, state: Totals) -> Turn | None:
        if state.seat is None:
            return None
        total = self.total(state, state.seat)
        return Turn(state.seat, can_draw=total < TARGET, can_hold=total > 0)

    def _busts(self, state: Totals, seat: Seat, card: Card) -> bool:
        return self.total(state, seat) + HALVES[card.rank] > TARGET

    def decide(self, state: Totals, command: Command) -> list[Event]:
        seat = command.seat
        if isinstance(command, Deal) and self._busts(state, seat, command.card):
            outcome = Outcome.LOSS if seat == Seat.PLAYER else Outcome.WIN
            return [Dealt(seat, command.card), Busted(seat), Settled(outcome)]
        if isinstance(command, Deal):
            return [Dealt(seat, command.card)]
        if seat == Seat.PLAYER:
            return [Held(seat)]
        return [Held(seat), Settled(Outcome.WIN if state.player > state.dealer else Outcome.LOSS)]

    def evolve(self, state: Totals, event: Event) -> Totals:
        if isinstance(event, Dealt):
            total = self.total(state, event.seat) + HALVES[event.card.rank]
            return evolve(state, **{event.seat: total})
        return evolve(state, seat=None if isinstance(event, Settled) else Seat.DEALER)

    def total(self, state: Totals, seat: Seat) -> int:
        return getattr(state, seat)

    def result(self, state: Totals, seat: Seat) -> Result:
        return BUST if self.total(state, seat) > TARGET else self.total(state, seat) or None

    def show_total(self, total: int) -> str:
        return f"{total // 2 or ''}{'½' * (total % 2)}" or "0"

    def in_words(self) -> str:
        return "Seven and a half"

    def how_to_play(self) -> str:
        return "Beat the dealer without passing 7½. A picture card counts ½, and a tie loses."
