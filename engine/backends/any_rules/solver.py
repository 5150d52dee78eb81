"""The `Solver` of a `Rules` game, in floats. It loads numba only when it is asked for a value."""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from attrs import evolve

from ...errors import UnsupportedRulesError, UsageError
from ...play import CarryOver, Hint, Match, ReviewSums, Solver, refuse_cards
from ...query import MOVES, PAYOFF, PAYOFFS, Question
from ...rules import HUMAN, OPTIMAL, BaseGame, Chart, Moment, label, seat_words
from ...stats import Advice, Distribution, Odds

if TYPE_CHECKING:
    from .valued import ValuedGraph

# A measured table waits for exact values only if its graphs have at most so many edges.
QUICK_EDGES = 20_000  # in one cell
TABLE_EDGES = 100_000  # in all its cells


def without_tables(match: Match) -> Match:
    """The match with `optimal` in place of each recorded table."""
    names = (OPTIMAL if isinstance(each, Chart) else each for each in match.policies)
    return evolve(match, policies=tuple(names))


def _solve(match: Match) -> "ValuedGraph":
    from .valued import ValuedGraph

    for seat in match.unchecked_seats:
        raise UnsupportedRulesError(
            f"exact values need the code of {label(match.policies[seat])}, which"
            f" {seat_words(seat)} plays, and no log holds a function"
        )
    return ValuedGraph(match)


class RulesSolver(Solver):
    def __init__(self, match: Match) -> None:
        self._match = match

    def _valued(self, seat: int | None = None) -> "ValuedGraph":
        """The solved match. If a seat is given, it plays best whatever its policy."""
        match = self._match
        if seat is not None and match.policies[seat] != HUMAN:
            # A recorded table belongs to the recorded policies, so `optimal` is solved anew.
            match = without_tables(match).with_policy(seat, HUMAN)
        return _solve(match)

    def table_losses(self) -> dict[int, float]:
        """Each table is judged alone, so that no seat is blamed for another's bad table."""
        policies, fresh = self._match.policies, without_tables(self._match)
        tables = {seat: each for seat, each in enumerate(policies) if isinstance(each, Chart)}
        return {seat: _solve(fresh).loss_of(seat, table) for seat, table in tables.items()}

    @property
    def effort(self) -> float:
        """Measured figures never wait for a large graph."""
        from .graphs import graph_for

        try:
            graph = graph_for(self._match, QUICK_EDGES, from_disk=False)
        except UsageError:
            return inf
        return len(graph.arrays.targets) / TABLE_EDGES

    @property
    def solved_game(self) -> BaseGame:
        return self._match.game

    @property
    def is_ready(self) -> bool:
        from ...jit import is_ready
        from .kernels.values import iterate

        return is_ready(iterate)

    def odds(self, question: Question, *, quickly: bool = False) -> Odds:
        if question.by or question.where:
            raise UsageError(
                f"the solver of {self._match.game.name} gives each seat's mean payoff, and knows no"
                " groups or conditions; use simulate with --by or --where"
            )
        return self._valued().odds()

    def described(self, odds: Odds, question: Question, *, quickly: bool = False) -> Odds:
        """Only a mean is known, and only of a round's length and of its payoffs."""
        means = {field: seat.payoff for field, seat in zip(PAYOFFS, odds.seats, strict=False)}
        means |= {PAYOFF: odds.mean}
        means |= {MOVES: self._valued().mean_moves()} if question.of is MOVES else {}
        if not (field := question.of) or field not in means:
            return super().described(odds, question)
        return evolve(odds, of=Distribution(field.name, {}, means[field], is_exact=True))

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        refuse_cards(self._match.game, hand, up, seen)
        return self.advice_in(None)

    def advice_in(self, state: Any) -> Advice:
        return self._valued(self._match.reviewed_seat).advice(state)

    @cached_property
    def _for_hints(self) -> "ValuedGraph":
        return self._valued()

    def hints(self, moments: Sequence[Moment], state: Any, carried: CarryOver) -> list[Hint]:
        return self._for_hints.hints([moment.event for moment in moments])

    def review_sums(self) -> ReviewSums:
        from .review import RulesReviewSums

        return RulesReviewSums(self._valued(self._match.reviewed_seat))
