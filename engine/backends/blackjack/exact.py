"""The `Solver` of blackjack. It loads numba only when it is asked for a value."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

from attrs import evolve

from ...errors import UsageError
from ...games import Blackjack, BlackjackState
from ...play import CarryOver, Hint, Match, ReviewSums, Solver, advice_for
from ...query import Count, Question
from ...rules import BASIC, OPTIMAL, Action, Moment, StoredPolicy
from ...stats import Advice, Odds, SeatPayoff
from ...text import signed
from .assumptions import check_for_solver
from .counting.counts import CountValue, card_count
from .counting.index_player import index_player
from .counting.indices import indices_of
from .cut_card import cut_card_caveat, edge_at_cut_card
from .hands import Hands, hands_of
from .policies import actions_of
from .seats import player_policy
from .shoe import cards_gone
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
        self._threshold, self._indices = self._table.threshold, indices_of(match)
        check_for_solver(self._hands)
        if self._indices:
            self.why_not_exact = "There is no exact value for a player who goes by the count."

    @property
    def solved_game(self) -> Blackjack:
        return evolve(self._game, penetration=0)

    @property
    def is_ready(self) -> bool:
        from ...jit import is_ready
        from .solver.values import fill_values

        return is_ready(fill_values)

    @cached_property
    def _basic(self) -> StoredPolicy:
        return player_policy(self._hands, BASIC, self._threshold, solving=True)

    def odds(self, question: Question, *, quickly: bool = False) -> Odds:
        if self._indices:
            raise UsageError("the solver cannot value a player who goes by the count; simulate it")
        if question.by or question.where:
            raise UsageError(
                f"the solver of {self._game.name} gives the mean of a round, and knows no groups or"
                " conditions; use simulate with --by or --where"
            )
        matchup, edge = self._match.matchup, _edge(self._hands, self._threshold, self._match.player)
        return Odds(
            **matchup.fields(),
            seats=tuple(map(SeatPayoff, matchup.policies, (-edge, edge))),
            basis="the first round of a fresh shoe",
            caveat=cut_card_caveat(self._game, self._threshold),
        )

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        from .solver.basic import off_the_top
        from .solver.hints import choice_for

        about = partial(advice_for, self._match)
        indices = self._indices
        if (hand, up, seen) != (None, None, None):
            choice, rows = choice_for(self._hands, self._threshold, hand, up, seen)
            if indices:
                own = (p for p in indices.plays if p.hand in rows and p.up == choice.state["up"])
                indices = evolve(indices, plays=(*own,))
            return about(
                states=(choice,), highlights=(choice,), chart=None, edge=None, indices=indices
            )
        best = off_the_top(self._hands, self._threshold)
        edge = None if indices else _edge(self._hands, self._threshold, self._basic)
        chart = move_chart(best.strategy.rows)
        found = about(states=(*best.choices(),), chart=chart, edge=edge, indices=indices)
        if edge is None:
            return found
        return evolve(
            found, value=-edge, caveat=edge_at_cut_card(self._game, self._threshold, edge)
        )

    def count_value(self, count: Count) -> CountValue:
        from .counting.removal import count_value

        chart, counted = actions_of(self._hands, self._basic), card_count(self._game, count)
        return count_value(self._hands, self._threshold, chart, counted)

    def _by_the_count(
        self, moments: Sequence[Moment], state: BlackjackState, carried: CarryOver
    ) -> tuple[Action, str] | None:
        """What the indices say at a choice, and why, if any of them has a say."""
        if not self._indices:
            return None
        player = index_player(self._hands, self._basic, self._indices)
        count = player.count.at_choice(state, cards_gone(carried, (m.event for m in moments)))
        action, plays = player.choice(self._table, state, count)
        why = f"index: {', '.join(map(str, plays))}; the {player.count.kind} is {signed(count)}"
        return (action, why) if plays else None

    def hints(
        self, moments: Sequence[Moment], state: BlackjackState, carried: CarryOver
    ) -> list[Hint]:
        from .solver.hints import hints_at

        hints = hints_at(self._table, state, cards_gone(carried, (m.event for m in moments)))
        if not (indexed := self._by_the_count(moments, state, carried)):
            return hints
        action, why = indexed
        return [h._replace(is_best=h.move == action, note=why * (h.move == action)) for h in hints]

    def review_sums(self) -> ReviewSums:
        from .solver.basic import off_the_top
        from .solver.review import ShoeReviewSums

        best = off_the_top(self._hands, self._threshold)
        return ShoeReviewSums(self._match, self._table, best, self._by_the_count)
