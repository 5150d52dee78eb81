"""Farkle: far too many states for a graph, so it plays through its reducers alone.

Scoring differs from house to house. `points` has ours.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import DieFace, Over, Pool, Row, Rules, Tile, ToMove, Track, setting

DICE = 6
ROLLS = {("roll", count): Pool(6, count) for count in range(1, DICE + 1)}


class Scores(NamedTuple):
    banked: tuple[int, ...]
    seat: int = 0
    pot: int = 0
    in_hand: int = DICE
    rolled: tuple[int, ...] = ()  # dice of which some are still to be kept


@cache
def points(dice):
    """What these dice are worth together, or 0 unless every one of them scores."""
    counts = Counter(dice)
    if len(counts) == 6 or [*counts.values()] == [2, 2, 2]:
        return 1500
    worth = 0
    for face, count in counts.items():
        if count >= 3:
            worth += (1000 if face == 1 else 100 * face) * 2 ** (count - 3)
        elif face in (1, 5):
            worth += count * (100 if face == 1 else 50)
        else:
            return 0
    return worth


@cache
def keeps(rolled):
    """The moves that keep scoring dice of a roll, with the most points first."""
    sets = {dice for size in range(1, DICE + 1) for dice in combinations(rolled, size)}
    scoring = sorted(filter(points, sets), key=lambda dice: (-points(dice), dice))
    return tuple(("keep", *dice) for dice in scoring)


@frozen
class Farkle(Rules[Scores]):
    name = "farkle"
    moves = (
        ROLLS | {"bank": None} | {k: None for roll in Pool(6, DICE).weights for k in keeps(roll)}
    )
    thresholds = range(200, 700, 100)
    default_policy = 300

    goal: int = setting(50, 100_000, default=10_000)
    players: int = setting(1, 6, default=2)

    def initial(self):
        return Scores((0,) * self.players)

    def turn(self, state):
        if state.banked[state.seat] >= self.goal:  # each other seat has had its last turn
            best = max(state.banked)
            share = Fraction(1, state.banked.count(best))
            return Over([share if banked == best else 0 for banked in state.banked])
        if state.rolled:
            return ToMove(state.seat, keeps(state.rolled))
        roll = ("roll", state.in_hand)
        return ToMove(state.seat, [roll, "bank"] if state.pot else [roll])

    def evolve(self, state, event):
        banked, seat, pot, in_hand, rolled = state
        if rolled:
            kept = event.move[1:]
            return Scores(banked, seat, pot + points(kept), in_hand - len(kept) or DICE)
        if event.move == "bank":
            banked = (*banked[:seat], banked[seat] + pot, *banked[seat + 1 :])
        elif keeps(event.drawn):
            return state._replace(rolled=event.drawn)
        return Scores(banked, (seat + 1) % self.players)

    def threshold(self, state, total):
        """Keeps the most points, and banks on `total`, unless it has six dice or would lose."""
        if state.rolled:
            return keeps(state.rolled)[0]
        best = max(state.banked)
        if best >= self.goal:
            banks = state.banked[state.seat] + state.pot > best
        else:
            banks = state.pot >= total and state.in_hand < DICE
        return "bank" if banks else ("roll", state.in_hand)

    def score(self, state, seat):
        return state.banked[seat]

    def show(self, state):
        rows = [Row(seat, [Track(banked, self.goal)]) for seat, banked in enumerate(state.banked)]
        rows.append(Row("Pot", [Tile(state.pot)]))
        if state.banked[state.seat] < self.goal <= max(state.banked):
            rows.append(f"Last turn, with {max(state.banked):,} to beat")
        return rows

    def show_move(self, move):
        if move in ROLLS:
            return "roll 1 die" if move[1] == 1 else f"roll {move[1]} dice"
        return move if move == "bank" else Row("keep", map(DieFace, move[1:]))

    def remark(self, before, after):
        if before.rolled:
            return f"pot {after.pot}" + (", and hot dice" if after.in_hand == DICE else "")
        if after.banked != before.banked:
            return f"{before.pot} banked"
        if after.rolled:
            return None
        return f"farkle: the pot of {before.pot} is lost" if before.pot else "farkle"

    def in_words(self):
        return f"Farkle to {self.goal:,}"

    def how_to_play(self):
        return (
            "Roll, keep some dice that score, then bank the pot or roll the rest. If all six have"
            " scored, you get them all back. If none of a roll scores, the pot is lost. A 1 is 100"
            " and a 5 is 50. Three alike are 100 times the face, or 1,000 for 1s, and each more"
            " doubles that. A straight or three pairs is 1,500. Once someone has banked"
            f" {self.goal:,}, the others have one last turn, and the highest score wins."
        )
