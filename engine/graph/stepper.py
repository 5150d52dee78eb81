"""The rounds of a `Game`, through its referee."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from twentyone.events import Event, Settled

from ..matches import Match
from ..rounds import CarryOver, Need, RecordedRound, SeedDraws, Step, Stepper, Supply
from ..rules import HUMAN, PLAYER, AnyMove, Moment, Move, RoundEnd, referee_of, simple_move
from .explore import StateGraph, check_purity, graph_of
from .policies import HOLD, SeatMoves, move_shown_by
from .solver.seats import moves_of


class GraphStepper(Stepper):
    def __init__(self, match: Match) -> None:
        self._match, self._referee = match, referee_of(match.game)
        self.draw_of = self._referee.draw_of

    def first_step(self) -> Step:
        return self._until_input(self._referee.initial, [], PLAYER)

    def next_step(self, step: Step, given: Any) -> Step:
        if given is Move.DRAW:
            return Step((), step.state, Need.DRAW, step.seat)
        moments = self._referee.move(step.state, step.seat, None if given is Move.HOLD else given)
        return self._until_input(moments[-1].state, moments, step.seat)

    def _until_input(self, state: Hashable, moments: list[Moment], seat: int) -> Step:
        """Plays the holds that are a seat's only legal move, since they need no input."""
        while not (moments and isinstance(moments[-1].event, Settled)):
            seat, moves = self._referee.turn(state)
            if Move.DRAW in moves:
                return Step(tuple(moments), state, Need.MOVE if moves[1:] else Need.DRAW, seat)
            moments += self._referee.move(state, seat, None)
            state = moments[-1].state
        return Step(tuple(moments), state, Need.NOTHING, seat)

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

    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        return RecordedRound(self, events).checked(0).moments

    def seed_draws(self, seed: int, number: int, carried: CarryOver) -> SeedDraws:
        return SeedDraws(self._referee.source, seed, number)

    def supply(self, carried: CarryOver) -> Supply:
        return Supply(self._referee.source)

    def checks(self, sample: Sequence[Moment]) -> Iterator[tuple[str, bool]]:
        check_purity(graph_of(self._match.game))
        yield "the reducers are pure", True
        turns = (self._referee.game.turn(last.state) for last in sample)
        yield "a settled state has no turn", not any(turns)
