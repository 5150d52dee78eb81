"""Reviews the moves of one seat in a `Rules` game. Importing this loads numba."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from twentyone.events import Ended, Moved

from ...arrays import U32
from ...play import Decision, ReviewSums, Round, Scan
from .valued import ValuedGraph
from .view import BoardView


class RulesReviewSums(ReviewSums):
    """The review of one seat's moves. The other seats' moves count as luck."""

    needs_reducers = True

    def __init__(self, valued: ValuedGraph) -> None:
        self._valued, self._seat = valued, valued.match.reviewed_seat
        super().__init__(Fraction(valued.values[0, self._seat]))

    def _judge(self, number: int, place: int, node: int, state: Hashable, move: Any) -> None:
        (values, best), view = self._valued.move_values(node), self._valued.match.view
        self.choices += 1
        cost = Fraction(values[best] - values[move])
        if cost > 0 and cost > self._valued.tie_width(node, best, move):
            self.cost += cost
            assert isinstance(view, BoardView)
            score = view.scores(state)[self._seat]
            words = "; ".join([*view.board(state), *filter(None, [view.score_words(state)])])
            self.keep(Decision(number, int(score or 0), move, best, cost, words, event=place))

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
