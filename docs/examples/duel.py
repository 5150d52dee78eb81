"""The dice duel as `Rules`, and three variants that each change a few lines of it."""

from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Rules, ToMove


class Totals(NamedTuple):
    done: tuple = ()  # a bust is 0
    total: int = 0


@frozen
class Duel(Rules):
    name = "duel"
    players = 2
    seat_names = ("player", "dealer")
    moves = {"roll": Die(6), "hold": None}
    thresholds = range(15, 22)
    default_policy = 18

    def initial(self):
        return Totals()

    def turn(self, state):
        seat, count = len(state.done), self.players - 1
        if seat > count or (seat == count and not any(state.done)):
            paid = [self.pay(total, state.done[-1]) for total in state.done[:count]]
            return Over([*paid, -sum(paid)])
        return ToMove(seat, [*self.rolls(seat), *["hold"] * (state.total > 0)])

    def rolls(self, seat):
        return ["roll"]

    def pay(self, player, dealer):
        return -1 if player == 0 else (player > dealer) - (player < dealer)

    def evolve(self, state, event):
        total = state.total + sum(event.drawn or ())
        if event.drawn and total < 21:
            return Totals(state.done, total)
        return Totals((*state.done, total if total <= 21 else 0))

    def threshold(self, state, total):
        return "hold" if state.total >= total else "roll"


@frozen
class DoublePay(Duel):
    name = "double-pay"

    def pay(self, player, dealer):
        return 2 if player == 21 > dealer else super().pay(player, dealer)


@frozen
class OneOrTwo(Duel):
    name = "one-or-two"
    moves = {**Duel.moves, "roll two": Die(6, 2)}

    def rolls(self, seat):
        return ["roll", "roll two"] if seat == 0 else ["roll"]


@frozen
class ThreePlayers(Duel):
    name = "three-players"
    players = 4
    seat_names = ("Ann", "Ben", "Cy", "dealer")
