"""`Rules` games with the shapes that the kernels and the format have to allow for."""

from fractions import Fraction

from attrs import frozen
from odd_games import ROOT

from twentyone.engine import Die, Over, Pool, Rules, ToMove
from twentyone.engine.games.registry import find_game
from twentyone.events import Card

Wheel, Baccarat, ShutTheBox, Farkle = (
    find_game(f"{ROOT}/docs/examples/{name}")
    for name in (
        "wheel.py:Wheel",
        "baccarat.py:Baccarat",
        "shut_the_box.py:ShutTheBox",
        "farkle.py:Farkle",
    )
)


@frozen
class Wide(Rules[tuple]):
    """Its codes take one, two, three and five bytes, and its weights fill a whole word."""

    name = "wide"
    players = 6
    moves = {  # noqa: RUF012
        "=cut, 100%": {Card("A", "S"): 2**32 - 2**30, "-x": 2**30, ("a", 1): 0},
        7: Pool(6, 4),
        ("far", (1, 2)): dict.fromkeys(range(12_000), 1),
        "rest": None,
    }

    def initial(self):
        return 0, 0

    def turn(self, state):
        step, total = state
        if step == 4:
            return Over([Fraction(total - seat, 3) for seat in range(6)])
        return ToMove(None, ["=cut, 100%"]) if step == 1 else ToMove(5 - step, [*self.moves])

    def chance(self, state, move):
        return {0: 1, 11_999: 2 + state[1]} if move == ("far", (1, 2)) else None

    def evolve(self, state, event):
        return state[0] + 1, (state[1] + len(str(event.drawn)) + str(event.drawn).count("1")) % 5


@frozen
class Waiting(Rules[bool]):
    """It rolls until the highest face comes up, so its rounds differ widely in length."""

    name = "waiting"
    sides: int = 60

    @property
    def moves(self):
        return {"roll": Die(self.sides)}

    def initial(self):
        return False

    def turn(self, state):
        return Over([1]) if state else ToMove(0, ["roll"])

    def evolve(self, state, event):
        return event.drawn == (self.sides,)


def wavering(state):
    """A policy of Pig that uses chance."""
    return {"roll": 12, "hold": state.pot}


def cautious(state):
    return "hold" if state.pot >= 5 + state.seat else "roll"
