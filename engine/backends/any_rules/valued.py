"""A solved graph, as odds, hints, advice and reviews. Importing this loads numba."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from twentyone.events import Event, Outcome

from ...errors import UsageError
from ...play import Hint, Match, advice_for
from ...rules import HUMAN, OPTIMAL, Chart, seat_words
from ...stats import Advice, Choice, ListedOnUse, Odds, SeatPayoff, state_fields
from .graphs import graph_for
from .kernels.components import components_of
from .node_values import TIE, policy_values
from .solutions import solution_of, table_loss


class ValuedGraph:
    def __init__(self, match: Match) -> None:
        self.match, self.graph = match, graph_for(match)
        self._solution = solution_of(match, self.graph)
        self.values = self._solution.values

    def move_values(self, node: int) -> tuple[dict[Any, float], Any]:
        """What each choice is worth to the seat that makes it, and the move that is made."""
        moves = {self.graph.move_of(choice): choice for choice in self.graph.choices_of(node)}
        weights, values = self._solution.weights, self._solution.choice_values
        made = next(move for move, choice in moves.items() if weights.item(choice))
        return {move: values.item(choice) for move, choice in moves.items()}, made

    def tie_width(self, node: int, *moves: Any) -> float:
        """How far apart the values of these moves can be if they are equally good."""
        choices = [
            each for each in self.graph.choices_of(node) if self.graph.move_of(each) in moves
        ]
        return TIE * float(self._solution.choice_sizes[choices].max())

    def loss_of(self, seat: int, table: Chart) -> float:
        """The mean payoff that an optimal seat gives away if it plays by this table instead."""
        return table_loss(self.match, self.graph, seat, table)

    def _means(self, amounts: Any) -> list[float]:
        """The mean of each column over a whole round. The rows are those of `amounts_of`."""
        weights = self._solution.weights
        parts = components_of(self.graph.arrays, weights)
        means: list[float] = policy_values(self.graph, parts, weights, amounts).means[0].tolist()
        return means

    def _chances(self) -> list[dict[str, Any]]:
        """Each seat's chance of each outcome. With `gain`, an ending does not tell the outcome."""
        scoring, endings = self.match.scoring, [each.payoffs for each in self.graph.endings]
        seats = range(len(scoring.seat_names))
        if self.graph.gains or not scoring.has_outcomes:
            return [{} for _ in seats]
        wanted = [
            {o.value: tuple(scoring.outcome(each, seat) == o for each in endings) for o in Outcome}
            for seat in seats
        ]
        # A column that is a seat's payoffs, as the wins of Pig are, is solved already.
        means = dict(zip(zip(*endings, strict=True), self.values[0].tolist(), strict=True))
        means |= {(0,) * len(endings): 0.0, (1,) * len(endings): 1.0}
        if missing := sorted({column for each in wanted for column in each.values()} - {*means}):
            means |= zip(missing, self._means(np.array(missing, float).T), strict=True)
        return [{name: means[column] for name, column in each.items()} for each in wanted]

    def mean_moves(self) -> float:
        """The mean length of a round, which is its payoff if each move gains 1."""
        sizes = len(self.graph.endings), len(self.graph.arrays.entry_events)
        return self._means(np.repeat([[0.0], [1.0]], sizes, axis=0))[0]

    def odds(self) -> Odds:
        possible = None if self.graph.gains else frozenset(e.payoffs for e in self.graph.endings)
        matchup = evolve(self.match.matchup, scoring=evolve(self.match.scoring, possible=possible))
        each_seat = zip(matchup.policies, self.values[0].tolist(), self._chances(), strict=True)
        seats = (evolve(SeatPayoff(policy, mean), **chances) for policy, mean, chances in each_seat)
        return Odds(**matchup.fields(), seats=tuple(seats))

    def hints(self, events: Sequence[Event]) -> list[Hint]:
        values, best = self.move_values(self.graph.node_after(events))
        return [Hint(move, value, move == best) for move, value in values.items()]

    def _choice(self, node: int, state: Hashable) -> Choice:
        values, best = self.move_values(node)
        return Choice(state_fields(state), best, values)

    def _every_choice(self) -> tuple[Choice, ...]:
        states, nodes = self.graph.states(), self.graph.choosing_nodes(self.match.reviewed_seat)
        reached = nodes[~np.isnan(self.values[nodes, 0])]
        return tuple(self._choice(node, states[node]) for node in reached.tolist())

    def _node_of(self, state: Hashable) -> int:
        game, seats = self.match.game, self.graph.arrays.seats
        node = next((n for n, each in enumerate(self.graph.states()) if each == state), None)
        if node is None or np.isnan(self.values[node, 0]):
            raise UsageError(
                f"{game.name} never reaches the state {state!r:.200} under these policies"
            )
        if seats[node] < 0:
            raise UsageError(f"no seat has a move in the state {state!r:.200}")
        if self.match.policies[seats[node]] not in (HUMAN, OPTIMAL):
            raise UsageError(
                f"in that state it is {seat_words(int(seats[node]))} that moves, by its own policy;"
                " make that seat optimal to ask about it"
            )
        return node

    def advice(self, state: Hashable) -> Advice:
        node = 0 if state is None else self._node_of(state)
        seat = self.match.reviewed_seat if state is None else self.graph.arrays.seats[node]
        opens = self.graph.arrays.seats[0] == seat and len(self.graph.choices_of(0)) > 1
        seats = (evolve(s, policy=OPTIMAL) if s.policy == HUMAN else s for s in self.odds().seats)
        return advice_for(
            self.match,
            highlights=[self._choice(0, self.graph.referee.initial)] if opens else [],
            states=ListedOnUse(self._every_choice)
            if state is None
            else (self._choice(node, state),),
            chart=None,
            edge=-float(self.values[0, seat]) if state is None else None,
            value=float(self.values[node, seat]),
            seat=int(seat),
            seats=tuple(seats),
        )
