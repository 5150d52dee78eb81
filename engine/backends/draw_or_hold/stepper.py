"""The policies and the draws of a `Game`, for the stepper."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from twentyone.events import Event, Settled

from ...play import CarryOver, Match, SeedDraws, Supply
from ...rules import HUMAN, AnyMove, Moment, Move, RoundEnd
from ..graph import GraphStepper
from .policies import HOLD, SeatMoves, move_shown_by, simple_move
from .referee import Referee, referee_of
from .solver.seats import moves_of
from .state_graph import StateGraph, check_purity, graph_of


class GameStepper(GraphStepper):
    _referee: Referee

    def __init__(self, match: Match) -> None:
        super().__init__(referee_of(match.game))
        self._match, self.scoring = match, match.scoring
        self.draw_of = self._referee.draw_of

    def legal_moves(self, state: Any) -> tuple[AnyMove, ...]:
        return tuple(Move)

    @cached_property
    def _moves(self) -> tuple[StateGraph, SeatMoves]:
        return graph_of(self._match.game), moves_of(self._match)

    def choice(self, state: Any, seat: int) -> Move | None:
        policy, referee = self._match.policies[seat], self._referee
        if policy == HUMAN:
            return None
        if move := simple_move(referee, state, referee.total(state, seat), policy):
            return move
        graph, moves = self._moves
        return Move.HOLD if moves[seat][graph.number_of(state)] == HOLD else Move.DRAW

    def move_shown_by(self, state: Any, event: Event | None) -> Move:
        return move_shown_by(event)

    def ending(self, last: Moment) -> RoundEnd:
        assert isinstance(last.event, Settled)
        return self._referee.ending(last.event.outcome, last.state)

    def seed_draws(self, seed: int, number: int, carried: CarryOver) -> SeedDraws:
        return SeedDraws(self._referee.source, seed, number)

    def supply(self, carried: CarryOver) -> Supply:
        return Supply(self._referee.source)

    def checks(self, sample: Sequence[Moment]) -> Iterator[tuple[str, bool]]:
        check_purity(graph_of(self._match.game))
        yield "the reducers are pure", True
        turns = (self._referee.game.turn(last.state) for last in sample)
        yield "a settled state has no turn", not any(turns)
