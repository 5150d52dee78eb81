"""Games that differ from the built-in ones in just the ways that the engine must allow for."""

from pathlib import Path

from attrs import evolve, frozen

from twentyone.engine import CardDeck, Deal, Die, Game, Hold, Turn
from twentyone.engine.games.registry import find_game
from twentyone.events import Dealt, Held, Outcome, Rolled, Seat, Settled

ROOT = Path(__file__).parent.parent
PIG = f"{ROOT / 'docs/examples/pig.py'}:Pig"
Pig = find_game(PIG)


@frozen
class Race:
    player: int = 0
    dealer: int = 0
    seat: Seat | None = Seat.DEALER


@frozen
class Leapfrog(Game[Race]):
    """The dealer starts, and the seats alternate until one holds. Nearest to 7 then wins."""

    name = "leapfrog"
    thresholds = range(9)
    cards: bool = False

    @property
    def source(self):
        return CardDeck() if self.cards else Die(4)

    @property
    def default_policies(self):
        return {Seat.PLAYER: 5, Seat.DEALER: 6}

    def initial(self):
        return Race()

    def turn(self, state):
        return state.seat and Turn(state.seat, can_draw=self.total(state, state.seat) < 8)

    def decide(self, state, command):
        if isinstance(command, Deal):
            return [Dealt(command.seat, command.card)]
        if not isinstance(command, Hold):
            return [Rolled(command.seat, command.faces)]
        lead = abs(state.dealer - 7) - abs(state.player - 7)
        return [Held(command.seat), Settled(list(Outcome)[1 - (lead > 0) + (lead < 0)])]

    def evolve(self, state, event):
        if isinstance(event, Held | Settled):
            return evolve(state, seat=None)
        points = event.faces[0] if isinstance(event, Rolled) else "SHDC".index(event.card.suit) + 1
        other = Seat.PLAYER if event.seat == Seat.DEALER else Seat.DEALER
        return evolve(state, seat=other, **{event.seat: self.total(state, event.seat) + points})

    def total(self, state, seat):
        return getattr(state, seat)

    def result(self, state, seat):
        return self.total(state, seat) or None
