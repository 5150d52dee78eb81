"""The `Engine` of a `Game`, and its small parts."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from twentyone.events import Seat

from ..matches import (
    Codec,
    Comparison,
    Engine,
    Episodes,
    Job,
    Kernels,
    Match,
    Scan,
    SeatPolicies,
    Simulator,
    View,
    listed_endings,
)
from ..questions import fields_of
from ..rules import (
    PLAYER,
    SEAT_NAMES,
    AnyGame,
    AnyMove,
    Moment,
    Move,
    Policy,
    referee_of,
    total_words,
    words_of,
)
from .earlier_stops import earlier_stops
from .game_graph import check_compilable, graph_of
from .game_stepper import GameStepper
from .policies import stored_policy
from .solver.seats import moves_of
from .solver.solver import GraphSolver


def _stored_policies(game: AnyGame, policies: Sequence[Policy | None], _: bool) -> SeatPolicies:
    check_compilable(game)
    return tuple(stored_policy(game, seat, policy) for seat, policy in enumerate(policies))


def _usual_policies(game: AnyGame, seat: int, *_: bool) -> Sequence[Policy | None]:
    check_compilable(game)
    has_choices = SEAT_NAMES[seat] in game.default_policies and not game.swept
    return game.thresholds if has_choices else [None]


def _episodes(match: Match) -> Episodes:
    from .kernels.episodes import GraphEpisodes

    return GraphEpisodes(graph_of(match.game), moves_of(match))


class GraphCodec(Codec):
    def __init__(self, match: Match) -> None:
        self._game, self.codebook = match.game, referee_of(match.game).codebook

    @cached_property
    def longest_bytes(self) -> int:
        return graph_of(self._game).longest_bytes


class GraphView(View):
    def __init__(self, match: Match) -> None:
        self._referee = referee_of(match.game)
        self._game = self._referee.game

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(Move) if Seat.PLAYER in self._game.default_policies else ()

    def situation(self, state: Any) -> str:
        return f"You have {total_words(self._game, self._referee.total(state, PLAYER))}."

    def remark(self, before: Moment | None, moment: Moment) -> str:
        earlier = before.state if before else self._referee.initial
        return words_of(self._game, self._game.remark, earlier, moment.state)


class GraphKernels(Kernels):
    def __init__(self, match: Match) -> None:
        self._match, self._graph = match, graph_of(match.game)

    def are_ready(self, job: Job) -> bool:
        from ..native import is_ready
        from .kernels.play import play_blocks
        from .kernels.read import fold_bytes

        return is_ready(play_blocks if job == Job.PLAY else fold_bytes)

    def simulator(self, *, writes: bool = True) -> Simulator:
        from .kernels.play import count_endings, write_events
        from .kernels.round_tables import build_round_tables

        arrays, endings = build_round_tables(self._graph, moves_of(self._match), writes=writes)
        return Simulator(
            partial(count_endings, arrays),
            partial(write_events, arrays),
            partial(listed_endings, endings),
        )

    def scan(self) -> Scan:
        from .kernels.scan import GraphScan

        return GraphScan(self._graph, moves_of(self._match), self._match)

    def earlier_stops(self) -> list[list[Match]]:
        return earlier_stops(self._match)

    def comparison(self, lineup: Sequence[Sequence[Match]], *, recorded: bool) -> Comparison:
        from .kernels.comparison import GraphComparison

        return GraphComparison(lineup, recorded=recorded)


GRAPH_ENGINE = Engine(
    stored_policies=_stored_policies,
    usual_policies=_usual_policies,
    fields=lambda game, _: fields_of(game),
    stepper=GameStepper,
    codec=GraphCodec,
    view=GraphView,
    kernels=GraphKernels,
    solver=GraphSolver,
    episodes=_episodes,
)
