"""The dice duel with the seats taking turns roll by roll, which the kernel plays in its own way."""

from attrs import evolve, frozen

from twentyone.engine import Dice, DiceState, Hold
from twentyone.events import Held, Rolled, Seat, Settled

OTHER = {Seat.PLAYER: Seat.DEALER, Seat.DEALER: Seat.PLAYER}


@frozen
class TurnState(DiceState):
    one_holds: bool = False


@frozen
class Turns(Dice):
    name = "turns"

    def initial(self):
        return TurnState()

    def decide(self, state, command):
        if not isinstance(command, Hold):
            return super().decide(state, command)
        return [Held(command.seat), *[Settled(self._showdown(state))] * state.one_holds]

    def evolve(self, state, event):
        match event:
            case Rolled(seat, faces):
                total = self.total(state, seat) + sum(faces)
                return evolve(state, seat=seat if state.one_holds else OTHER[seat], **{seat: total})
            case Held(seat):
                return evolve(state, seat=OTHER[seat], one_holds=True)
            case Settled():
                return evolve(state, seat=None)
        return state
