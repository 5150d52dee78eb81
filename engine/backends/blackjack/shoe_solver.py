"""Blackjack's `Solver`: exact edges, advice and hints, and what a cut card does to them.

The work is done in `solver/`, which loads numba and so is imported only when a value is needed.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

from attrs import evolve

from twentyone.events import Seat

from ...errors import UsageError
from ...games import Blackjack, BlackjackState
from ...play import CarryOver, Hint, Match, ReviewSums, Solver, advice_for
from ...query import Count, Question
from ...rules import BASIC, OPTIMAL, Action, Moment, StoredPolicy
from ...stats import Advice, Odds, SeatPayoff
from ...text import signed
from .assumptions import check_for_solver
from .counting.counts import CountValue, card_count
from .counting.indices import index_player, indices_of
from .hands import Hands, hands_of
from .policies import player_policy
from .shoe import FEWEST_CARDS, cards_gone, cut_of
from .strategy import actions_of, move_chart
from .table import table_of

POINTS_AT_ONE_DECK = 0.12
"""Long runs of the basic chart give 0.113 points at one deck, 0.061 at two and 0.021 at six."""
STEADY_CUT = 26
"""Once this many cards are dealt, the cut card's place hardly matters. Before that it does."""


def _is_measured(game: Blackjack, dealer: int) -> bool:
    """Whether `POINTS_AT_ONE_DECK` holds here. Against a dealer on 14, a cut card even helps."""
    is_usual_dealer = dealer == game.default_policies[Seat.DEALER]
    return type(game) is Blackjack and is_usual_dealer and game.double != "none"


def cut_card_caveat(game: Blackjack, dealer: int) -> str:
    """The sentences to show beside an exact edge, or nothing if a run measures just that edge."""
    if cut_of(game) <= FEWEST_CARDS:
        return ""
    if not _is_measured(game, dealer):
        return "The exact edge is for a fresh shoe. A cut card moves it a little."
    cost = "a little"
    if cut_of(game) >= STEADY_CUT:
        cost = f"about {POINTS_AT_ONE_DECK / game.decks:.2g} points"
    return (
        f"The exact edge is for a fresh shoe. A cut card adds {cost} to the basic chart's, since"
        " shoes that are poor in tens get more rounds."
    )


def edge_at_cut_card(game: Blackjack, dealer: int, edge: float) -> str:
    """What the table's cut card makes of the basic chart's edge, or nothing if it has no effect."""
    if cut_of(game) <= FEWEST_CARDS:
        return ""
    start = "That is for a fresh shoe. With this table's cut card"
    if not _is_measured(game, dealer) or cut_of(game) < STEADY_CUT:
        return f"{start}, the result is a little different, and simulate measures it."
    edge += POINTS_AT_ONE_DECK / 100 / game.decks
    return f"{start}, the player {'loses' if edge > 0 else 'earns'} about {abs(edge):.2%}."


@lru_cache(maxsize=64)
def _edge(hands: Hands, threshold: int, player: StoredPolicy | None) -> float:
    from .solver.best_play import off_the_top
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
        from .solver.best_play import choice_for, off_the_top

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
        """The action that the index plays give at a choice, and why, if any of them applies."""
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
        from .solver.best_play import hints_at

        hints = hints_at(self._table, state, cards_gone(carried, (m.event for m in moments)))
        if not (indexed := self._by_the_count(moments, state, carried)):
            return hints
        action, why = indexed
        return [h._replace(is_best=h.move == action, note=why * (h.move == action)) for h in hints]

    def review_sums(self) -> ReviewSums:
        from .solver.best_play import off_the_top
        from .solver.review import ShoeReviewSums

        best = off_the_top(self._hands, self._threshold)
        return ShoeReviewSums(self._match, self._table, best, self._by_the_count)
