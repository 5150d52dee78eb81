"""The `Solver` of blackjack. It loads numba only when it is asked for a value."""

from collections.abc import Sequence
from functools import lru_cache, partial

from attrs import evolve

from twentyone.events import Seat, Shuffled

from ..basics import UsageError
from ..games import Blackjack, BlackjackState
from ..matches import Hint, Match, ReviewSums, Solver
from ..questions import Question
from ..rounds import CarryOver
from ..rules import BASIC, OPTIMAL, Moment, StoredPolicy, settings_of, words_of
from ..statistics import Advice, Odds
from .assumptions import check_for_solver
from .cut_card import cut_card_caveat
from .hands import Hands, hands_of
from .policies import actions_of
from .seats import player_policy
from .shoe import shoe_in
from .strategy import move_chart
from .table import table_of


@lru_cache(maxsize=64)
def _edge(hands: Hands, threshold: int, player: StoredPolicy | None) -> float:
    from .solver.basic import off_the_top
    from .solver.up_cards import HandSolver, fresh_shoe

    if player == OPTIMAL:
        return off_the_top(hands, threshold).edge
    return HandSolver(hands, threshold, actions_of(hands, player)).edge(fresh_shoe(hands))


class ShoeSolver(Solver):
    effort = 1 / 50

    def __init__(self, match: Match) -> None:
        self._match, self._table = match, table_of(match)
        self._game, self._hands = self._table.game, hands_of(match.game)
        check_for_solver(self._hands)

    @property
    def solved_game(self) -> Blackjack:
        return evolve(self._game, penetration=0)

    def odds(self, question: Question, *, quickly: bool = False) -> Odds:
        if question.by or question.where:
            raise UsageError(
                f"the solver of {self._game.name} gives the mean of a round, and knows no groups or"
                " conditions; use simulate with --by or --where"
            )
        return Odds(
            *self._match.matchup.key,
            **dict.fromkeys(("win", "tie", "loss")),  # type: ignore[arg-type]
            totals={seat: {} for seat in Seat},
            mean=-_edge(self._hands, self._table.threshold, self._match.player),
            caveat=cut_card_caveat(self._game),
        )

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        from .solver.basic import off_the_top
        from .solver.hints import choice_for

        about = partial(
            Advice,
            game=self._game.name,
            rules=settings_of(self._game),
            dealer=self._table.threshold,
            title=words_of(self._game, self._game.in_words),
        )
        if (hand, up, seen) != (None, None, None):
            choice = choice_for(self._hands, self._table.threshold, hand, up, seen)
            return about(states=(choice,), chart=None, edge=None)
        best = off_the_top(self._hands, self._table.threshold)
        basic = player_policy(self._hands, BASIC, self._table.threshold, solving=True)
        edge = _edge(self._hands, self._table.threshold, basic)
        return about(states=(*best.choices(),), chart=move_chart(best.strategy.rows), edge=edge)

    def hints(
        self, moments: Sequence[Moment], state: BlackjackState, carried: CarryOver
    ) -> list[Hint]:
        from .solver.hints import hints_at

        is_refilled = any(isinstance(moment.event, Shuffled) for moment in moments[1:])
        gone = b"" if is_refilled else shoe_in(carried).gone
        return hints_at(self._table, state, gone)

    def review_sums(self) -> ReviewSums:
        from .solver.basic import off_the_top
        from .solver.review import ShoeReviewSums

        best = off_the_top(self._hands, self._table.threshold)
        return ShoeReviewSums(self._match, self._table, best)
