"""The `Engine` of a `Rules` game, and its small parts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from twentyone.events import Event
from twentyone.events.codebook import UnknownCodeError
from twentyone.events.move_codebook import LONGEST_PAYOFFS, MoveCodebook

from ...basics import MAX_GRAPH_EDGES, MAX_MOVES, LimitError
from ...matches import (
    BoardView,
    Codec,
    Declaration,
    Engine,
    Job,
    Kernels,
    Match,
    PlainKernels,
    SeatPolicies,
)
from ...questions import fields_of
from ...rules import (
    HUMAN,
    OPTIMAL,
    PLAYER,
    Chart,
    GeneralReferee,
    Policy,
    Rules,
    general_referee_of,
    label,
)
from .episodes import GeneralEpisodes
from .sample import sample_of
from .seats import stored_policy
from .solver import GeneralSolver
from .stepper import GeneralStepper

DICE_EVENTS = 20  # the reducers play so many events in the time of a round of dice
EDGES_AN_EVENT = 2  # and explore so many edges in the time of one event
SLOW_EVENTS = 5_000_000  # from here on, a run without a graph is worth a warning


def _stored_policies(game: Rules[Any], policies: Sequence[Policy | None], _: bool) -> SeatPolicies:
    sample_of(general_referee_of(game))
    return tuple(stored_policy(game, seat, policy) for seat, policy in enumerate(policies))


def _usual_policies(game: Rules[Any], seat: int, solving: bool, _: bool) -> Sequence[Policy | None]:
    """The first seat tries each threshold. In a game without those, solving makes it optimal."""
    if seat != PLAYER:
        return [None]
    return general_referee_of(game).thresholds or [OPTIMAL if solving else None]


@lru_cache(maxsize=16)
def _codebook_of(referee: GeneralReferee) -> MoveCodebook:
    return MoveCodebook(referee.moves.events)


class GeneralCodec(Codec):
    longest_bytes = 5 * MAX_MOVES + LONGEST_PAYOFFS + 3

    def __init__(self, match: Match) -> None:
        self._match, referee = match, general_referee_of(match.game)
        self.codebook = _codebook_of(referee)
        self.round_length = sample_of(referee).round_length / DICE_EVENTS
        self.declaration = Declaration(referee.moves.as_table(), sample_of(referee).fingerprint)

    def decode(self, data: bytes) -> tuple[Event, ...]:
        events = self.codebook.decode(data[: self.longest_bytes])
        if len(events) > MAX_MOVES:
            raise UnknownCodeError(f"it has more than the limit of {MAX_MOVES:,} events")
        return events

    def best_moves(self) -> list[str]:
        if OPTIMAL not in self._match.policies:
            return [each.moves for each in self._match.policies if isinstance(each, Chart)]
        from .graphs import graph_for
        from .solutions import best_move_tables

        return best_move_tables(self._match, graph_for(self._match))


class KernelsIfWorthIt(PlainKernels):
    """A graph is explored for no longer than the reducers would take to do the job."""

    def are_ready(self, job: Job) -> bool:
        from ...native import is_ready
        from .kernels.lanes import play_lanes
        from .kernels.play import play_rounds, read_rounds
        from .kernels.read_lanes import read_lanes

        either = (play_lanes, play_rounds) if job == Job.PLAY else (read_lanes, read_rounds)
        return any(map(is_ready, either))

    def possible_payoffs(self) -> frozenset[tuple[Any, ...]] | None:
        from .possible import possible_payoffs

        return possible_payoffs(self._match)

    def for_job(self, rounds: int) -> Kernels:
        match = self._match
        events = int(rounds * sample_of(general_referee_of(match.game)).round_length)
        if HUMAN in match.policies:
            return self
        from .graphs import graph_for

        needs_graph = OPTIMAL in map(label, match.policies)
        try:
            worth = min(EDGES_AN_EVENT * events, MAX_GRAPH_EDGES - 1)
            graph = graph_for(match, MAX_GRAPH_EDGES if needs_graph else worth)
        except LimitError:
            if needs_graph:
                raise
            is_slow = events > SLOW_EVENTS
            return PlainKernels(match, "it has too many states for a graph" if is_slow else "")
        from .compiled import GeneralKernels

        return GeneralKernels(match, graph)


GENERAL_ENGINE = Engine(
    stored_policies=_stored_policies,
    usual_policies=_usual_policies,
    fields=lambda game, _: fields_of(game),
    stepper=GeneralStepper,
    codec=GeneralCodec,
    view=lambda match: BoardView(match.game),  # type: ignore[arg-type]
    kernels=KernelsIfWorthIt,
    solver=GeneralSolver,
    episodes=GeneralEpisodes,
    seat_count=lambda game: general_referee_of(game).moves.players,
)
