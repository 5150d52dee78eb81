"""Two seats take matches from a pile of 21, and whoever takes the last one loses."""

from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Row, Rules, Tile, ToMove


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

    def show(self, state):
        left = max(0, state.left)
        return Row("", [Tile("|", up=match < left) for match in range(21)], note=f"{left} left")

    def show_move(self, move):
        return move if move == "gamble" else f"take {move}"

    def in_words(self):
        return "Twenty-one matches"

    def how_to_play(self):
        return (
            "Take one match or two, or gamble and take as many as a die shows. Whoever takes the"
            " last match loses."
        )
