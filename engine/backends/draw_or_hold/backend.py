"""The back end of a draw-or-hold `Game`, and its small parts."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from random import Random

from attrs import frozen

from ...play import (
    Backend,
    Codec,
    Comparison,
    Episodes,
    Job,
    Kernels,
    Match,
    Scan,
    SeatPolicies,
    Simulator,
    Solver,
    Stepper,
    View,
    listed_endings,
)
from ...rules import SEAT_NAMES, Move, Policy
from .earlier_stops import earlier_stops
from .policies import stored_policy
from .referee import referee_of
from .solver.seats import moves_of
from .solver.solver import GameSolver
from .state_graph import check_compilable, graph_of
from .stepper import GameStepper
from .view import GameView


class GameCodec(Codec):
    def __init__(self, match: Match) -> None:
        self._game, self.codebook = match.game, referee_of(match.game).codebook

    @cached_property
    def longest_bytes(self) -> int:
        return graph_of(self._game).longest_bytes


class GameKernels(Kernels):
    def __init__(self, match: Match) -> None:
        self._match, self._graph = match, graph_of(match.game)

    def are_ready(self, job: Job) -> bool:
        from ...jit import is_ready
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
        from .kernels.scan import GameScan

        return GameScan(self._graph, moves_of(self._match), self._match)

    def earlier_stops(self) -> list[list[Match]]:
        return earlier_stops(self._match)

    def comparison(self, lineup: Sequence[Sequence[Match]], *, recorded: bool) -> Comparison:
        from .kernels.comparison import GameComparison

        return GameComparison(lineup, recorded=recorded)


@frozen
class DrawOrHoldBackend(Backend):
    def stored_policies(self, policies: Sequence[Policy | None], solving: bool) -> SeatPolicies:
        check_compilable(self.game)
        return tuple(stored_policy(self.game, seat, policy) for seat, policy in enumerate(policies))

    def usual_policies(self, seat: int, solving: bool, has_rivals: bool) -> Sequence[Policy | None]:
        check_compilable(self.game)
        has_choices = SEAT_NAMES[seat] in self.game.default_policies and not self.game.swept
        return [*self.game.thresholds] if has_choices else [None]

    def random_policy(self, chance: Random) -> Policy:
        return cache(lambda _: chance.choice([Move.DRAW, Move.DRAW, Move.HOLD]))

    def stepper(self, match: Match) -> Stepper:
        return GameStepper(match)

    def codec(self, match: Match) -> Codec:
        return GameCodec(match)

    def view(self, match: Match) -> View:
        return GameView(match)

    def kernels(self, match: Match) -> Kernels:
        return GameKernels(match)

    def solver(self, match: Match) -> Solver:
        return GameSolver(match)

    def episodes(self, match: Match) -> Episodes:
        from .kernels.episodes import GameEpisodes

        return GameEpisodes(graph_of(self.game), moves_of(match))
