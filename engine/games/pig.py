"""Pig: roll to build a pot, and bank it before a 1 takes it away."""

from types import MappingProxyType
from typing import NamedTuple

from attrs import frozen

from twentyone.events import Moved

from ..limits import MAX_PLAYERS, setting
from ..rules import Die, Over, Row, Rules, Tile, ToMove, Track
from ..text import plural


class PigState(NamedTuple):
    banked: tuple[int, ...]
    seat: int = 0
    pot: int = 0


@frozen
class Pig(Rules[PigState]):
    """The first seat whose bank and pot together reach the goal wins."""

    name = "pig"
    moves = MappingProxyType({"roll": Die(6), "hold": None})
    default_policy = 20
    payoffs_are = "shares"

    goal: int = setting(1, 1000, default=100)
    players: int = setting(1, MAX_PLAYERS, default=2)

    @property
    def thresholds(self) -> range:
        return range(18, 27)

    def initial(self) -> PigState:
        return PigState((0,) * self.players)

    def turn(self, state: PigState) -> ToMove | Over:
        banked, seat, pot = state
        if banked[seat] + pot >= self.goal:
            return Over([int(each == seat) for each in range(self.players)])
        return ToMove(seat, ("roll", "hold") if pot else ("roll",))

    def evolve(self, state: PigState, event: Moved) -> PigState:
        banked, seat, pot = state
        if event.move == "hold":
            banked = (*banked[:seat], banked[seat] + pot, *banked[seat + 1 :])
        elif event.drawn != (1,):
            return PigState(banked, seat, pot + event.drawn[0])
        return PigState(banked, (seat + 1) % self.players)

    def threshold(self, state: PigState, total: int) -> str:
        return "hold" if state.pot >= total else "roll"

    def score(self, state: PigState, seat: int) -> int:
        has_won = seat == state.seat and isinstance(self.turn(state), Over)
        return state.banked[seat] + (state.pot if has_won else 0)

    def show(self, state: PigState) -> list[Row]:
        seats = range(self.players)
        tracks = [Row(seat, [Track(self.score(state, seat), self.goal)]) for seat in seats]
        return [*tracks, Row("Pot", [Tile(state.pot)])]

    def remark(self, before: PigState, after: PigState) -> str | None:
        if after.pot:
            return f"pot {after.pot}"
        if after.banked != before.banked:
            return f"{before.pot} banked"
        return f"the pot of {before.pot} is lost" if before.pot else None

    def in_words(self) -> str:
        return f"{self.name.capitalize()} to {self.goal}, for {plural(self.players, 'player')}"

    def how_to_play(self) -> str:
        return (
            "Roll as often as you dare, and each roll goes into the pot. Hold, and the pot is yours"
            f" for good. Roll a 1, and you lose the pot and your turn."
            f" The first to {self.goal} wins."
        )
