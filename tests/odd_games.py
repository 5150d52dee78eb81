"""Games that differ from the built-in ones in just the ways that the engine must allow for."""

from pathlib import Path

from attrs import evolve, frozen

from twentyone.engine import (
    BUST,
    CardDeck,
    Deal,
    Dice,
    Die,
    Game,
    Hold,
    Solitaire,
    SolitaireState,
    Turn,
)
from twentyone.engine.games.registry import find_game
from twentyone.events import Busted, Dealt, Held, Outcome, Rolled, Seat, Settled

ROOT = Path(__file__).parent.parent
PIG = f"{ROOT / 'docs/examples/pig.py'}:Pig"
Pig = find_game(PIG)
HIT_OR_STAND = f"{ROOT / 'docs/examples/hit_or_stand.py'}:HitOrStand"
HitOrStand = find_game(HIT_OR_STAND)
SEVEN_AND_A_HALF = f"{ROOT / 'docs/examples/seven_and_a_half.py'}:SevenAndAHalf"
Turns = find_game(f"{ROOT / 'benchmarks/turns.py'}:Turns")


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


EMPTY = SolitaireState()


@frozen
class Hands:
    player: SolitaireState = EMPTY
    dealer: SolitaireState = EMPTY
    seat: Seat | None = Seat.PLAYER


@frozen
class CardDuel(Game[Hands]):
    """Hit or stand from one deck, towards a target. The dice duel's rules decide it."""

    name = "card-duel"
    source = CardDeck()
    thresholds = range(1, 22)
    target: int = 21

    @property
    def default_policies(self):
        return dict.fromkeys(Seat, self.target - 4)

    def initial(self):
        return Hands()

    def turn(self, state):
        total = state.seat and self.total(state, state.seat)
        return state.seat and Turn(state.seat, can_draw=total < self.target, can_hold=total > 0)

    def decide(self, state, command):
        seat = command.seat
        if isinstance(command, Deal):
            bust = getattr(state, seat).plus(command.card).total > self.target
            end = [Busted(seat), Settled("loss" if seat == Seat.PLAYER else "win")]
            return [Dealt(seat, command.card), *end * bust]
        lead = state.player.total - state.dealer.total
        end = [Settled("win" if lead > 0 else "loss" if lead else "tie")]
        return [Held(seat), *end * (seat == Seat.DEALER)]

    def evolve(self, state, event):
        if isinstance(event, Dealt) and event.seat == Seat.PLAYER:
            return Hands(state.player.plus(event.card), state.dealer, state.seat)
        if isinstance(event, Dealt):
            return Hands(state.player, state.dealer.plus(event.card), state.seat)
        return Hands(state.player, state.dealer, None if type(event) is Settled else Seat.DEALER)

    def total(self, state, seat):
        return getattr(state, seat).total

    def result(self, state, seat):
        return BUST if self.total(state, seat) > self.target else self.total(state, seat) or None


@frozen
class Loaded(Dice):
    name = "loaded"

    @property
    def source(self):
        return Die(faces=(6, 1, 2, 6, 3, 4, 5), count=self.dice)


@frozen
class ShortSolitaire(Solitaire):
    name = "short-solitaire"
    endless: bool = False

    @property
    def source(self):
        return CardDeck(self.decks, ranks=("A", 7, 8, "k"), endless=self.endless)
