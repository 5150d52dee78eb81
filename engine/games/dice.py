"""The dice duel: the player rolls towards the target, then the dealer does."""

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import field, frozen

from twentyone.events import Busted, Event, Held, Outcome, Rolled, Seat, Settled

from ..errors import UsageError
from ..limits import MAX_DICE, MAX_SIDES, MAX_TARGET, setting
from ..rules import BUST, Command, Die, Game, Hold, Result, Roll, Turn

TIES = {"push": Outcome.TIE, "dealer": Outcome.LOSS, "player": Outcome.WIN}


@frozen
class DiceState:
    """Both totals, and whose turn it is: nobody's once the round is settled."""

    player: int = 0
    dealer: int = 0
    seat: Seat | None = Seat.PLAYER


@frozen
class Dice(Game[DiceState]):
    """Whoever passes the target loses at once. Otherwise the higher total wins."""

    name = "dice"

    dice: int = setting(1, MAX_DICE, default=1)
    sides: int = setting(2, MAX_SIDES, default=6)
    target: int = setting(1, MAX_TARGET, default=21)
    ties: Literal["push", "dealer", "player"] = field(default="push")

    @ties.validator
    def _is_a_tie_rule(self, _: object, ties: str) -> None:
        if ties not in TIES:
            raise UsageError(f"ties must be push, dealer or player, not {ties!r}")

    @property
    def source(self) -> Die:
        return Die(self.sides, self.dice)

    @property
    def thresholds(self) -> range:
        return range(1, self.target + 1)

    @property
    def default_policies(self) -> Mapping[Seat, int]:
        return dict.fromkeys(self.seats, max(1, self.target - 4))

    def initial(self) -> DiceState:
        return DiceState()

    def turn(self, state: DiceState) -> Turn | None:
        if state.seat is None:
            return None
        total = self.total(state, state.seat)
        return Turn(state.seat, can_draw=total < self.target, can_hold=total > 0)

    def decide(self, state: DiceState, command: Command) -> Sequence[Event]:
        match command:
            case Roll(seat, faces) if self.total(state, seat) + sum(faces) > self.target:
                outcome = Outcome.LOSS if seat == Seat.PLAYER else Outcome.WIN
                return [Rolled(seat, faces), Busted(seat), Settled(outcome)]
            case Roll(seat, faces):
                return [Rolled(seat, faces)]
            case Hold(Seat.PLAYER):
                return [Held(Seat.PLAYER)]
            case Hold(Seat.DEALER):
                return [Held(Seat.DEALER), Settled(self._showdown(state))]
        raise ValueError(f"dice has no command {command}")

    def _showdown(self, state: DiceState) -> Outcome:
        if state.player == state.dealer:
            return TIES[self.ties]
        return Outcome.WIN if state.player > state.dealer else Outcome.LOSS

    def evolve(self, state: DiceState, event: Event) -> DiceState:
        match event:
            case Rolled(Seat.PLAYER, faces):
                return DiceState(state.player + sum(faces), state.dealer, state.seat)
            case Rolled(Seat.DEALER, faces):
                return DiceState(state.player, state.dealer + sum(faces), state.seat)
            case Held(Seat.PLAYER):
                return DiceState(state.player, state.dealer, Seat.DEALER)
            case Held() | Busted():
                return state
            case Settled():
                return DiceState(state.player, state.dealer, None)
        raise ValueError(f"dice has no event {event}")

    def total(self, state: DiceState, seat: Seat) -> int:
        return state.player if seat == Seat.PLAYER else state.dealer

    def result(self, state: DiceState, seat: Seat) -> Result:
        total = self.total(state, seat)
        return BUST if total > self.target else total or None

    def in_words(self) -> str:
        words = f"{self.name.capitalize()} to {self.target}, {self.source}"
        return words + ("" if self.ties == "push" else f", ties go to the {self.ties}")

    def how_to_play(self) -> str:
        return (
            f"Roll and add up your points, and hold when you like. Pass {self.target} and you lose"
            " at once. Then the dealer rolls, and loses in the same way. Otherwise the higher"
            " total wins."
        )
