"""The `ReviewSums` of a `Game`, in exact fractions."""

from fractions import Fraction
from typing import TYPE_CHECKING

from twentyone.events import Dealt, Rolled, Settled

from ....arrays import U32
from ....play import MAX_MISTAKES, Decision, Luck, ReviewSums, Round
from ....rules import PLAYER, Move, worth_of
from ..policies import move_shown_by
from .best_play import BestPlay
from .positions import START, Position

if TYPE_CHECKING:
    from ....play import Scan


class GameReviewSums(ReviewSums):
    def __init__(self, best: BestPlay, *, deck_matters: bool) -> None:
        self._best, self._scale = best, best.positions.scale
        self.needs_reducers = deck_matters
        super().__init__(Fraction(best.value(START), self._scale))

    def _cost(self, position: Position, move: Move) -> Fraction:
        return Fraction(self._best.value(position) - self._best.value(position, move), self._scale)

    def _mistake(self, number: int, event: int, position: Position, move: Move) -> Decision:
        total, best = self._best.positions.node(position).total, self._best.move(position)
        return Decision(number, total, move, best, self._cost(position, move), event=event)

    def add_round(self, played: Round, *, detailed: bool) -> None:
        best = self._best
        for index, before, after in best.path(played.moments):
            event, _, total = played.moments[index]
            node, move = best.positions.node(before), move_shown_by(event)
            if node.seat == PLAYER and node.is_choice:
                self.choices += 1
                if cost := self._cost(before, move):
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
                costs[event_id] = cost = self._cost(*choices[event_id])
                self.choices, self.cost = self.choices + count, self.cost + count * cost
        if costs.max() > (bar := float(self.least_cost_kept)):
            ends = scan.ends[event_ids]
            earlier_rounds, starts = np.cumsum(ends), np.append(0, np.flatnonzero(ends) + 1)
            for place in np.argsort(-costs[event_ids], kind="stable")[:MAX_MISTAKES]:
                if costs[event_ids[place]] > bar:
                    earlier = int(earlier_rounds[place])
                    in_round = int(place - starts[earlier]) + 1
                    self.keep(self._mistake(rounds[earlier], in_round, *choices[event_ids[place]]))
