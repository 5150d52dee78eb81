"""The back end of a draw-or-hold `Game`, with its stepper, its codec and its kernels."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from random import Random
from typing import Any

from attrs import frozen

from twentyone.events import Event, Settled

from ...play import (
    Backend,
    CarryOver,
    Codec,
    Comparison,
    Episodes,
    Job,
    Kernels,
    Match,
    Scan,
    SeatPolicies,
    SeedDraws,
    Simulator,
    Solver,
    Stepper,
    Supply,
    View,
    listed_endings,
)
from ...rules import HUMAN, SEAT_NAMES, AnyMove, Moment, Move, Policy, RoundEnd, named
from ..graph import GraphStepper
from .policies import HOLD, SeatMoves, move_shown_by, simple_move, stored_policy
from .referee import Referee, referee_of
from .solver.best_play import moves_of
from .solver.solver import GameSolver
from .state_graph import StateGraph, check_compilable, check_purity, graph_of
from .view import GameView
from .what_if import earlier_stops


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
        from .kernels.play import build_round_tables, count_endings, write_events

        arrays, endings = build_round_tables(self._graph, moves_of(self._match), writes=writes)
        return Simulator(
            partial(count_endings, arrays),
            partial(write_events, arrays),
            partial(listed_endings, endings),
        )

    def scan(self) -> Scan:
        from .kernels.read import GameScan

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
        return named(cache(lambda _: chance.choice([Move.DRAW, Move.DRAW, Move.HOLD])), "at_random")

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
