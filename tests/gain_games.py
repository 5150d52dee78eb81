"""Games that score along the way."""

from fractions import Fraction
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Rules, ToMove, setting


class Offer(NamedTuple):
    face: int = 0
    over: bool = False


@frozen
class Fee(Rules):
    """Take the face of a die, or pay 1 and roll again."""

    name = "fee"
    sides: int = setting(2, 100, default=100)

    @property
    def moves(self):
        return {"roll": Die(self.sides), "take": None}

    @property
    def thresholds(self):
        return range(1, self.sides + 1)

    def initial(self):
        return Offer()

    def turn(self, state):
        if state.over:
            return Over([state.face])
        return ToMove(0, ["roll", "take"] if state.face else ["roll"])

    def evolve(self, state, event):
        return state._replace(over=True) if event.move == "take" else Offer(event.drawn[0])

    def gain(self, state, event):
        return [-1] if event.move == "roll" and state.face else None

    def threshold(self, state, total):
        return "take" if state.face >= total else "roll"


class Banked(NamedTuple):
    score: int = 0
    held: int = 0


@frozen
class FreeSoloPig(Rules):
    name = "solo"
    moves = {"roll": Die(6), "hold": None}  # noqa: RUF012
    default_policy = 20
    goal: int = setting(2, 100, default=100)

    def initial(self):
        return Banked()

    def turn(self, state):
        if sum(state) >= self.goal:
            return Over([0])
        return ToMove(0, ["roll", "hold"] if state.held else ["roll"])

    def evolve(self, state, event):
        if event.move == "hold":
            return Banked(sum(state))
        return Banked(state.score, 0 if event.drawn == (1,) else state.held + event.drawn[0])

    def threshold(self, state, total):
        return "hold" if state.held >= total else "roll"


@frozen
class SoloPig(FreeSoloPig):
    """Each turn costs 1."""

    def gain(self, state, event):
        return None if state.held else [-1]


@frozen
class Tolls(Rules):
    """A roll moves odd sums between two seats. A 6 or a stop ends the round."""

    name = "tolls"
    players = 2
    moves = {"roll": Die(6), "stop": None}  # noqa: RUF012

    def initial(self):
        return 0

    def turn(self, seat):
        return (
            Over([Fraction(1, 7), Fraction(-1, 7)]) if seat < 0 else ToMove(seat, ["roll", "stop"])
        )

    def evolve(self, seat, event):
        return -1 if event.drawn in (None, (6,)) else 1 - seat

    def gain(self, seat, event):
        amount = Fraction(event.drawn[0] - 3, 3) if event.drawn else 0
        return [amount, -amount] if seat == 0 else [-amount, amount]

    def threshold(self, seat, total):
        return "roll" if total else "stop"


@frozen
class Ring(Rules):
    """Walk round a ring, for `prize` a step, or leave for 5. One step in `odds` ends the round."""

    name = "ring"
    size: int = setting(1, 9, default=3)
    prize: int = setting(-9, 9, default=1)
    odds: int = setting(0, 10**9, default=0)

    @property
    def moves(self):
        return {"walk": {"on": self.odds - 1, "off": 1} if self.odds else None, "leave": None}

    def initial(self):
        return 0

    def turn(self, place):
        return Over([5]) if place < 0 else ToMove(0, ["walk", "leave"])

    def evolve(self, place, event):
        return -1 if event.move == "leave" or event.drawn == "off" else (place + 1) % self.size

    def gain(self, place, event):
        return [self.prize] if event.move == "walk" else None
