"""The `ReviewSums` of a `Game`, in exact fractions."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from twentyone.events import Dealt, Rolled, Settled

from ....arrays import U32
from ....play import MAX_MISTAKES, Decision, Habits, Luck, ReviewSums, Round
from ....rules import PLAYER, Move, worth_of
from ..policies import move_shown_by
from .best_play import BestPlay
from .positions import START, Position

if TYPE_CHECKING:
    from ....play import Scan


def _cost(best: BestPlay, position: Position, move: Move) -> Fraction:
    return Fraction(best.value(position) - best.value(position, move), best.positions.scale)


class GameHabits(Habits):
    """The habits of a player who has one turn, without a deck, so that a position is a node."""

    def __init__(self, best: BestPlay, made: Counter[tuple[Position, Move]]) -> None:
        self._best, self.made = best, made
        nodes = enumerate(best.positions.graph.nodes)
        self._nodes = {position: node for position, node in nodes if node.seat == PLAYER}

    def __add__(self, other: "GameHabits") -> "GameHabits":
        return GameHabits(self._best, self.made + other.made)

    @property
    def cost(self) -> Fraction:
        best, losses = self._best, defaultdict[Position, Fraction](Fraction)
        for position in sorted(self._nodes, key=best.positions.height):  # from the end backwards
            shown = Counter({move: self.made[position, move] for move in Move})
            for move, times in (+shown or {best.move(position): 1}).items():
                loss = _cost(best, position, move)
                if move == Move.DRAW:
                    ways, branches = best.positions.draws(position)
                    loss += sum(losses[after] * Fraction(n, ways) for after, n, _ in branches)
                losses[position] += loss * times / (shown.total() or 1)
        return losses[START]

    def _stopping_on(self, total: int) -> Counter[tuple[Position, Move]]:
        return Counter(
            (position, Move.HOLD if node.total >= total else Move.DRAW)
            for position, node in self._nodes.items()
            if node.is_choice
        )

    @property
    def stopping_total(self) -> int | None:
        """The candidates are the totals that were held, and then one above all that were seen."""
        if not self.made:
            return None
        held = {self._nodes[position].total for position, move in self.made if move == Move.HOLD}
        beyond = 1 + max(self._nodes[position].total for position, _ in self.made)
        return max(
            [*sorted(held), beyond], key=lambda t: sum(self.made[m] for m in self._stopping_on(t))
        )

    def worth_of_stopping(self, total: int) -> Fraction:
        return _worth_of(self._best, tuple(self._stopping_on(total)))


@lru_cache(maxsize=256)
def _worth_of(best: BestPlay, moves: tuple[tuple[Position, Move], ...]) -> Fraction:
    return Fraction(best.value(START), best.positions.scale) - GameHabits(best, Counter(moves)).cost


class GameReviewSums(ReviewSums):
    def __init__(self, best: BestPlay, *, deck_matters: bool) -> None:
        self._best, self._scale = best, best.positions.scale
        self.needs_reducers = deck_matters
        super().__init__(Fraction(best.value(START), self._scale))
        self._made = Counter[tuple[Position, Move]]()
        if best.positions.turns_are_separate:
            self.habits = GameHabits(best, self._made)

    def _mistake(self, number: int, event: int, position: Position, move: Move) -> Decision:
        total, best = self._best.positions.node(position).total, self._best.move(position)
        return Decision(number, total, move, best, _cost(self._best, position, move), event=event)

    def add_round(self, played: Round, *, detailed: bool) -> None:
        best = self._best
        for index, before, after in best.path(played.moments):
            event, _, total = played.moments[index]
            node, move = best.positions.node(before), move_shown_by(event)
            if node.seat == PLAYER and node.is_choice:
                self.choices += 1
                if self.habits:
                    self._made[before, move] += 1
                if cost := _cost(self._best, before, move):
                    self.cost += cost
                    self.keep(self._mistake(played.number, index + 1, before, move))
            if detailed and isinstance(event, Rolled | Dealt) and total is not None:
                luck = Fraction(best.value(after) - best.value(before, move), self._scale)
                self.draws.append(Luck(played.number, event, total, luck))
        self.result += sum(worth_of(e.outcome) for e in played.events if isinstance(e, Settled))

    def add_traced(self, scan: "Scan", event_ids: U32, rounds: range) -> None:
        """Without a deck, a choice costs the same whatever was drawn before it."""
        import numpy as np

        counts, costs = np.bincount(event_ids), np.zeros(scan.id_count)
        choices = {}
        for event_id in np.flatnonzero(counts).tolist():
            (event, _, ending, node), count = scan.parsed_events[event_id], int(counts[event_id])
            if ending:
                self.result += count * ending.payoffs[PLAYER]
            elif node is not None:
                choices[event_id] = node, move_shown_by(event)
                costs[event_id] = cost = _cost(self._best, *choices[event_id])
                self.choices, self.cost = self.choices + count, self.cost + count * cost
        if costs.max() > (bar := float(self.least_cost_kept)):
            ends = scan.ends[event_ids]
            earlier_rounds, starts = np.cumsum(ends), np.append(0, np.flatnonzero(ends) + 1)
            for place in np.argsort(-costs[event_ids], kind="stable")[:MAX_MISTAKES]:
                if costs[event_ids[place]] > bar:
                    earlier = int(earlier_rounds[place])
                    in_round = int(place - starts[earlier]) + 1
                    self.keep(self._mistake(rounds[earlier], in_round, *choices[event_ids[place]]))
