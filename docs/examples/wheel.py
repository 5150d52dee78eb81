"""The wheel of a television game show: three seats, and a prize that may be shared."""

from fractions import Fraction
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Over, Row, Rules, Tile, ToMove, Track, setting

TOP = 20
BUST = 0
MOVES = {"spin": dict.fromkeys(range(1, TOP + 1), 1), "stay": None}


class Spins(NamedTuple):
    totals: tuple[int, ...] = ()  # of the seats that have finished
    first: int = 0  # the first spin of the seat that is at the wheel


@frozen
class Wheel(Rules[Spins]):
    name = "wheel"
    moves = MOVES
    thresholds = range(11, 17)
    default_policy = 14

    players: int = setting(2, 4, default=3)

    def initial(self):
        return Spins()

    def is_last(self, state):
        return len(state.totals) == self.players - 1

    def turn(self, state):
        if len(state.totals) == self.players:
            best = max(state.totals)
            share = Fraction(1, state.totals.count(best))
            return Over([share if total == best else 0 for total in state.totals])
        if not state.first:
            return ToMove(len(state.totals), ["spin"])
        has_won = self.is_last(state) and max(state.totals) == BUST
        return ToMove(len(state.totals), ["stay"] if has_won else ["spin", "stay"])

    def evolve(self, state, event):
        if not state.first:
            return Spins(state.totals, event.drawn)
        total = state.first + (event.drawn or 0)
        return Spins((*state.totals, total if total <= TOP else BUST))

    def threshold(self, state, total):
        """A seat that is behind always spins, and the last seat stays once it is ahead."""
        best = max(state.totals, default=BUST)
        if state.first < best:
            return "spin"
        has_won = self.is_last(state) and state.first > best
        return "stay" if has_won or state.first >= total else "spin"

    def score(self, state, seat):
        return (*state.totals, state.first)[seat] if seat <= len(state.totals) else 0

    def show(self, state):
        rows = [Row(seat, [Track(self.score(state, seat), TOP)]) for seat in range(self.players)]
        best = max(state.totals, default=BUST)
        is_open = best and len(state.totals) < self.players
        return [*rows, Row("To beat", [Tile(best)])] if is_open else rows

    def remark(self, before, after):
        if after.first:
            return None
        return "bust" if after.totals[-1] == BUST else f"total {after.totals[-1]}"

    def in_words(self):
        return f"The wheel, for {self.players} players"

    def how_to_play(self):
        return (
            f"The wheel shows 1 to {TOP}. Spin once, then stay or add a second spin. Above {TOP}"
            " you are bust. The highest total wins, and tied leaders share the prize."
        )
