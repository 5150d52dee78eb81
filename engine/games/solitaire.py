"""The card solitaire: deal until the total reaches the lower bound, and hope it is not past 21."""

from collections.abc import Sequence

from attrs import evolve, frozen

from twentyone.events import Busted, Card, Dealt, Event, Held, Outcome, Seat, Settled

from ..limits import MAX_DECKS, setting
from ..rules import BUST, CardDeck, Command, Deal, Game, Hold, Result, Turn

TARGET = 21
ACE_BONUS = 10
POINTS = {"A": 1, "J": 10, "Q": 10, "K": 10} | {str(pips): pips for pips in range(2, 11)}


@frozen
class SolitaireState:
    """A total, which is soft while an ace in it counts 11."""

    total: int = 0
    soft: bool = False
    settled: bool = False

    def plus(self, card: Card) -> "SolitaireState":
        """The hand after one more card."""
        hard = self.total - ACE_BONUS * self.soft + POINTS[card.rank]
        soft = (self.soft or card.rank == "A") and hard + ACE_BONUS <= TARGET
        return SolitaireState(hard + ACE_BONUS * soft, soft)


@frozen
class Solitaire(Game[SolitaireState]):
    """Won as soon as the total lies between the lower bound and 21, and lost when it passes 21."""

    name = "solitaire"
    seats = (Seat.PLAYER,)
    swept = "lower_bound"

    lower_bound: int = setting(1, TARGET)
    decks: int = setting(1, MAX_DECKS, default=1)

    @property
    def source(self) -> CardDeck:
        return CardDeck(self.decks)

    @property
    def thresholds(self) -> range:
        return range(1, TARGET + 1)

    def initial(self) -> SolitaireState:
        return SolitaireState()

    def turn(self, state: SolitaireState) -> Turn | None:
        if state.settled:
            return None
        reached = state.total >= self.lower_bound
        return Turn(Seat.PLAYER, can_draw=not reached, can_hold=reached)

    def decide(self, state: SolitaireState, command: Command) -> Sequence[Event]:
        match command:
            case Deal(seat, card) if state.plus(card).total > TARGET:
                return [Dealt(seat, card), Busted(seat), Settled(Outcome.LOSS)]
            case Deal(seat, card):
                return [Dealt(seat, card)]
            case Hold(seat):
                return [Held(seat), Settled(Outcome.WIN)]
        raise ValueError(f"solitaire has no command {command}")

    def evolve(self, state: SolitaireState, event: Event) -> SolitaireState:
        match event:
            case Dealt(_, card):
                return state.plus(card)
            case Held() | Busted():
                return state
            case Settled():
                return evolve(state, settled=True)
        raise ValueError(f"solitaire has no event {event}")

    def total(self, state: SolitaireState, seat: Seat) -> int:
        return state.total

    def result(self, state: SolitaireState, seat: Seat) -> Result:
        return BUST if state.total > TARGET else state.total

    def remark(self, before: SolitaireState, after: SolitaireState) -> str | None:
        return "the ace drops from 11 to 1" if before.soft and not after.soft else None

    def in_words(self) -> str:
        return f"{self.name.capitalize()}, {self.source}"

    def how_to_play(self) -> str:
        return (
            f"Cards are dealt until your total is {self.lower_bound} or more. You win unless it is"
            f" past {TARGET}. Picture cards count 10, and an ace 11 if that fits, or else 1."
        )
