"""The back end of a `Rules` game, and its small parts."""

from collections.abc import Sequence, Set
from functools import lru_cache
from random import Random
from types import MappingProxyType
from typing import Any

from attrs import evolve, frozen

from twentyone.events import Event
from twentyone.events.codebook import UnknownCodeError
from twentyone.events.move_codebook import LONGEST_PAYOFFS, MoveCodebook

from ...errors import LimitError, UsageError
from ...limits import MAX_GRAPH_EDGES, MAX_MOVES
from ...play import (
    Backend,
    Codec,
    Declaration,
    Episodes,
    Job,
    Kernels,
    Match,
    PlainKernels,
    SeatPolicies,
    Solver,
    Stepper,
    View,
)
from ...query import MOVES, PAYOFF, PAYOFFS, WINNER, Count, Field, fields_of
from ...rules import HUMAN, OPTIMAL, PLAYER, RANDOM, Chart, Die, Policy, Scoring, label
from .episodes import RulesEpisodes
from .gains import GainStepper
from .members import check_spelling
from .policies import stored_policy
from .random_play import plays_differently
from .referee import RulesReferee, rules_referee_of
from .sample import sample_of
from .scoring import possible_payoffs, scoring_of
from .solver import RulesSolver, without_tables
from .stepper import RulesStepper
from .view import BoardView
from .without_graph import WithoutGraph

EVENTS_A_DICE_ROUND = 20  # the reducers play so many events in the time of a round of dice
EDGES_AN_EVENT = 2  # and explore so many edges in the time of one event
SLOW_EVENTS = 5_000_000  # from here on, a run without a graph is worth a warning


@lru_cache(maxsize=16)
def _codebook_of(referee: RulesReferee) -> MoveCodebook:
    return MoveCodebook(referee.moves.events)


class RulesCodec(Codec):
    longest_bytes = 5 * MAX_MOVES + LONGEST_PAYOFFS + 3

    def __init__(self, match: Match) -> None:
        self._match, referee = match, rules_referee_of(match.game)
        self.codebook = _codebook_of(referee)
        self.round_length = sample_of(referee).round_length / EVENTS_A_DICE_ROUND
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
        from ...jit import is_ready
        from .kernels.lanes import play_lanes
        from .kernels.play import play_rounds, read_rounds
        from .kernels.read_lanes import read_lanes

        either = (play_lanes, play_rounds) if job == Job.PLAY else (read_lanes, read_rounds)
        return any(map(is_ready, either))

    def earlier_stops(self) -> list[list[Match]]:
        """The last seat that holds on a threshold tries all of the game's, higher ones too."""
        match = without_tables(self._match)
        game: Any = match.game
        seats = [seat for seat, policy in enumerate(match.policies) if isinstance(policy, int)]
        if not (seats and (thresholds := rules_referee_of(match.game).thresholds)):
            lack = "no seat of this log holds on one" if not seats else "the game lists none"
            raise UsageError(f"a what-if tries a seat on each of the thresholds, but {lack}")
        for seat in match.unchecked_seats:
            raise UsageError(
                f"a what-if plays the rounds on, and so needs {label(match.policies[seat])}, which"
                " no log holds; give each seat's policy again with --seat, from the first on"
            )
        tried = dict.fromkeys([*thresholds, match.policies[seats[-1]]])
        return [[match.with_policy(seats[-1], stored_policy(game, seats[-1], t)) for t in tried]]

    def for_job(self, rounds: int) -> Kernels:
        match = self._match
        events = int(rounds * sample_of(rules_referee_of(match.game)).round_length)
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
            return WithoutGraph(match, "it has too many states for a graph" if is_slow else "")
        from .compiled import RulesKernels
        from .compiled_gains import gain_kernels

        return (gain_kernels if graph.gains else RulesKernels)(match, graph)


@frozen
class RulesBackend(Backend):
    shape = "seats"
    event_columns = MappingProxyType(
        {"type": str, "seat": int, "move": object, "drawn": object, "payoffs": tuple}
    )
    has_decisions = True
    pairs_by_seed = True

    @property
    def _referee(self) -> RulesReferee:
        return rules_referee_of(self.game)

    @property
    def seat_count(self) -> int:
        return self._referee.moves.players

    @property
    def seat_names(self) -> tuple[str, ...]:
        return self._referee.seat_names

    def check_for_new_rounds(self) -> None:
        check_spelling(self.game)

    def stored_policies(self, policies: Sequence[Policy | None], solving: bool) -> SeatPolicies:
        sample_of(self._referee)
        return tuple(stored_policy(self.game, seat, policy) for seat, policy in enumerate(policies))

    def usual_policies(self, seat: int, solving: bool, has_rivals: bool) -> Sequence[Policy | None]:
        """The first seat tries each threshold. Without any, solving makes it optimal."""
        if seat != PLAYER:
            return [None]
        return self._referee.thresholds or [OPTIMAL if solving else None]

    def random_policy(self, chance: Random) -> Policy:
        return RANDOM

    def has_rule_beyond(self, seat: int, best: int, tried: Set[int], side: int) -> bool:
        return plays_differently(self.game, seat, best, tried, side)

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self._referee)

    def scoring_of(self, match: Match) -> Scoring:
        return evolve(self.scoring, possible=possible_payoffs(match) or self.scoring.possible)

    def fields(self, count: Count = None) -> dict[str, Field]:
        if count is not None:
            raise self._no_cards_to_count()
        return fields_of(
            self.game, self.scoring, (WINNER, PAYOFF, MOVES, *PAYOFFS[: self.seat_count])
        )

    def die(self) -> Die:
        raise UsageError(
            f"{self.game.name} has no single die, since each of its moves may draw from something"
            " else, so it takes no real dice and no test of fairness"
        )

    def stepper(self, match: Match) -> Stepper:
        return (GainStepper if self._referee.has_gain else RulesStepper)(match)

    def codec(self, match: Match) -> Codec:
        return RulesCodec(match)

    def view(self, match: Match) -> View:
        return BoardView(match)

    def kernels(self, match: Match) -> Kernels:
        return KernelsIfWorthIt(match)

    def solver(self, match: Match) -> Solver:
        return RulesSolver(match)

    def episodes(self, match: Match) -> Episodes:
        return RulesEpisodes(match)
