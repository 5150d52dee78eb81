"""Hog: throw up to five dice. They score their sum, unless one of them shows a 1."""

from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Over, Pool, Rules, ToMove, setting


class Race(NamedTuple):
    scores: tuple = (0, 0)
    seat: int = 0


@frozen
class Hog(Rules):
    name = "hog"
    players = 2
    payoffs_are = "shares"
    moves = {dice: Pool(6, dice) for dice in range(1, 6)}
    goal: int = setting(1, 100, default=20)

    def initial(self):
        return Race()

    def turn(self, state):
        if max(state.scores) >= self.goal:
            return Over([int(score >= self.goal) for score in state.scores])
        return ToMove(state.seat, list(self.moves))

    def evolve(self, state, event):
        scores = list(state.scores)
        scores[state.seat] += 0 if 1 in event.drawn else sum(event.drawn)
        return Race(tuple(scores), 1 - state.seat)


def steady(state, dice=3):
    return dice
