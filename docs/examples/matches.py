"""Two seats take matches from a pile of 21, and whoever takes the last one loses."""

from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Rules, ToMove


class Pile(NamedTuple):
    left: int
    seat: int


@frozen
class Matches(Rules):
    name = "matches"
    players = 2
    moves = {"one": None, "two": None, "gamble": Die(6)}

    def initial(self):
        return Pile(left=21, seat=0)

    def turn(self, state):
        if state.left <= 0:  # the other seat took the last match
            return Over([int(seat == state.seat) for seat in range(2)])
        return ToMove(state.seat, ["one", "two", "gamble"])

    def evolve(self, state, event):
        taken = event.drawn[0] if event.drawn else {"one": 1, "two": 2}[event.move]
        return Pile(state.left - taken, 1 - state.seat)
