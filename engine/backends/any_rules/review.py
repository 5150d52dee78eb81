"""Reviews the moves of one seat in a `Rules` game. Importing this loads numba."""

from collections.abc import Hashable
from fractions import Fraction
from math import sqrt
from typing import Any

import numpy as np

from twentyone.events import Ended, Moved

from ...arrays import U32
from ...play import Decision, ReviewSums, Round, Scan
from .kernels.components import components_of
from .node_values import policy_values
from .solutions import solution_of
from .valued import ValuedGraph
from .view import BoardView

ROUNDING = 1e-6  # a deviation below this share of the scores' range counts as none


class RulesReviewSums(ReviewSums):
    """The review of one seat's moves. The other seats' moves count as luck."""

    needs_reducers = True

    def __init__(self, valued: ValuedGraph, seat: int | None = None) -> None:
        self._valued, self._seat = valued, valued.match.reviewed_seat if seat is None else seat
        super().__init__(Fraction(valued.values[0, self._seat]))

    def for_seat(self, seat: int) -> ReviewSums:
        return RulesReviewSums(self._valued, seat)

    @property
    def scale(self) -> float:
        """A grade measures shares against the prize, and scores against their deviation."""
        match, graph = self._valued.match, self._valued.graph
        if match.scoring.payoffs_are != "scores":
            return float(match.scoring.prize if match.scoring.payoffs_are == "shares" else 1)
        weights = solution_of(match, graph).weights
        scores = np.array([[ending.payoffs[self._seat]] for ending in graph.endings], float)
        squares = (scores - float(self.expected)) ** 2
        parts = components_of(graph.arrays, weights)
        deviation = sqrt(policy_values(graph, parts, weights, squares).means[0, 0])
        # If best play always makes the same score, the range of the scores has to stand in.
        spread = float(np.ptp(scores))
        return deviation if deviation > ROUNDING * spread else spread or 1.0

    def _judge(self, number: int, place: int, node: int, state: Hashable, move: Any) -> None:
        (values, best), view = self._valued.move_values(node), self._valued.match.view
        self.choices += 1
        cost = Fraction(values[best] - values[move])
        if cost > 0 and cost > self._valued.tie_width(node, best, move):
            self.cost += cost
            assert isinstance(view, BoardView)
            score, words = view.scores(state)[self._seat], view.situation(state, self._seat)
            self.keep(
                Decision(number, int(score or 0), move, best, cost, words, (), place, values[move])
            )

    def add_round(self, played: Round, *, detailed: bool) -> None:
        graph, node = self._valued.graph, 0
        state = graph.referee.initial
        for place, (event, after, _) in enumerate(played.moments, 1):
            if isinstance(event, Ended):
                self.result += event.payoffs[self._seat]
            elif isinstance(event, Moved):
                if event.seat == self._seat and len(graph.choices_of(node)) > 1:
                    self._judge(played.number, place, node, state, event.move)
                node, state = graph.node_after([event], node), after

    def add_traced(self, scan: Scan, event_ids: U32, rounds: range) -> None:
        raise NotImplementedError("an event's id does not tell its node")
