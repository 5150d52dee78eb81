"""Pig, in one turn each: roll as long as you dare, but a 1 ends your turn with nothing."""

from attrs import evolve, frozen

from twentyone.engine import BUST, Command, Die, Game, Hold, Result, Roll, Turn, setting
from twentyone.events import Busted, Event, Held, Outcome, Rolled, Seat, Settled


@frozen
class Scores:
    player: int = 0
    dealer: int = 0
    seat: Seat | None = Seat.PLAYER


@frozen
class Pig(Game[Scores]):
    name = "pig"
    source = Die(sides=6)

    target: int = setting(2, 100, default=50)

    @property
    def thresholds(self) -> range:
        return range(1, self.target + 1)

    @property
    def default_policies(self) -> dict[Seat, int]:
        return dict.fromkeys(self.seats, min(20, self.target))

    def initial(self) -> Scores:
        return Scores()

    def turn(self, state: Scores) -> Turn | None:
        if state.seat is None:
            return None
        total = self.total(state, state.seat)
        return Turn(state.seat, can_draw=total < self.target, can_hold=total > 0)

    def decide(self, state: Scores, command: Command) -> list[Event]:
        match command:
            case Roll(seat, (1,)):
                events, score = [Rolled(seat, (1,)), Busted(seat)], 0
            case Roll(seat, faces):
                return [Rolled(seat, faces)]
            case Hold(seat):
                events, score = [Held(seat)], self.total(state, seat)
        if seat == Seat.PLAYER:
            return events
        if state.player == score:
            return [*events, Settled(Outcome.TIE)]
        return [*events, Settled(Outcome.WIN if state.player > score else Outcome.LOSS)]

    def evolve(self, state: Scores, event: Event) -> Scores:
        match event:
            case Rolled(seat, (face,)):
                return evolve(state, **{seat: 0 if face == 1 else self.total(state, seat) + face})
            case Held() | Busted():
                return evolve(state, seat=Seat.DEALER)
            case Settled():
                return evolve(state, seat=None)
        raise ValueError(f"pig has no event {event}")

    def total(self, state: Scores, seat: Seat) -> int:
        return getattr(state, seat)

    def result(self, state: Scores, seat: Seat) -> Result:
        return self.total(state, seat) or BUST

    def in_words(self) -> str:
        return f"One turn of Pig, up to {self.target}"

    def how_to_play(self) -> str:
        return "Roll and add up your points, but a 1 wipes them out. The higher total wins."
