"""Plays a round of any game that has a referee."""

from collections.abc import Hashable, Sequence
from typing import Any

from twentyone.events import Event

from ...limits import MAX_MOVES
from ...play import Need, RecordedRound, Step, Stepper
from ...rules import PLAYER, Moment, RoundEnd
from .referee import BaseReferee

TOO_LONG = (
    f"the round has passed the limit of {MAX_MOVES:,} events. It may never end under these"
    " policies; give the seats others"
)


class GraphStepper(Stepper):
    def __init__(self, referee: BaseReferee) -> None:
        self._referee = referee

    def first_step(self) -> Step:
        return self._until_input(None, [], self._referee.initial)

    def next_step(self, step: Step, given: Any) -> Step:
        referee, (_, state, need, seat, moves, source, _, count) = self._referee, step
        if need is Need.DRAW:
            return self._until_input(step, *referee.play(state, seat, moves[0], source, given))
        if (source := referee.source_of(state, seat, given)) is not None:
            return Step((), state, Need.DRAW, seat, (given,), source, step, count)
        return self._until_input(step, *referee.play(state, seat, given, None, 0))

    def _until_input(self, before: Step | None, moments: list[Moment], state: Hashable) -> Step:
        """Goes on with each move that is the only legal one and draws nothing."""
        referee, seat, earlier = self._referee, PLAYER, 0
        if before:
            seat, earlier = before.seat, before.event_count
        while (count := earlier + len(moments)) < MAX_MOVES:
            turn = referee.turn(state)
            if isinstance(turn, RoundEnd):
                moments += referee.closing(state, turn)
                return Step(tuple(moments), moments[-1].state, Need.NOTHING, seat)
            seat, moves = turn
            if len(moves) > 1:
                return Step(tuple(moments), state, Need.MOVE, seat, moves, None, before, count)
            if (source := referee.source_of(state, seat, moves[0])) is not None:
                return Step(tuple(moments), state, Need.DRAW, seat, moves, source, before, count)
            more, state = referee.play(state, seat, moves[0], None, 0)
            moments += more
        raise referee.fault(state, TOO_LONG)

    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        return RecordedRound(self, events).checked(0).moments
