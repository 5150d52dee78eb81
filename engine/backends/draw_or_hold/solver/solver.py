"""The `Solver` of a `Game`, in exact fractions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import evolve

from ....errors import LimitError
from ....limits import MAX_POSITIONS, MAX_TRANSITIONS
from ....play import CarryOver, Hint, Match, Solver, refuse_cards
from ....query import Question
from ....rules import DEALER, HUMAN, PLAYER, BaseGame, Moment, Move, label
from ....stats import Advice, BestMoves, Odds, odds_from_weights
from ..policies import SeatMoves, open_moves
from ..state_graph import graph_of
from .advice import graph_advice
from .best_play import BestPlay
from .odds import Weigher, exact_odds
from .positions import START, Positions
from .review import GameReviewSums
from .seats import moves_of
from .tracking import track

MAX_TABLE_WORK = 10**9  # cells times transitions, up to which measured cells get exact values
QUICK_POSITIONS = 3000  # a screen waits for this many, which take a tenth of a second
QUICK_EDGES = 120_000  # and for this many in a graph that tracks fields: under a second


class GameSolver(Solver):
    def __init__(self, match: Match) -> None:
        self._match, self._game, self._graph = match, match.game, graph_of(match.game)

    @cached_property
    def _moves(self) -> SeatMoves:
        return moves_of(self._match)

    @property
    def solved_game(self) -> BaseGame:
        return self._game

    def odds(self, question: Question, *, quickly: bool = False) -> Odds | None:
        # Without a deck there are no more positions than nodes, and those are bounded already.
        has_deck = self._graph.referee.source.depletes
        limit = QUICK_POSITIONS if quickly and has_deck else MAX_POSITIONS
        if not question:
            return exact_odds(self._match, self._graph, limit)
        edges = QUICK_EDGES if quickly else MAX_TRANSITIONS
        graph, moves, keys = track(self._graph, self._moves, question, edges)
        weights, scale = Weigher(Positions(graph)).weigh(moves, limit)
        kept = [(k, graph.endings[n], w) for n, w in weights.items() if (k := keys[n]) is not None]
        if not kept:
            return None
        question.check_group_count(len({key for key, _, _ in kept}))
        total, names = sum(weight for *_, weight in kept), [field.name for field in question.by]
        odds = odds_from_weights(self._match.matchup, kept, names, self._game.seats)
        return evolve(odds, share=Fraction(total, scale))

    @property
    def _deck_matters(self) -> bool:
        return self._graph.referee.source.depletes and bool(self._game.default_policies)

    @property
    def effort(self) -> float:
        # With decisions, the positions of a deck multiply, and nothing says beforehand how far.
        work = len(self._graph.nodes) * len(self._graph.referee.source.outcomes)
        return 1 if self._deck_matters else work / MAX_TABLE_WORK

    @cached_property
    def _best_play(self) -> BestPlay:
        """The player's best play against this dealer."""
        free = open_moves(self._graph, PLAYER, HUMAN)
        return BestPlay(self._graph, (free, self._moves[DEALER]))

    def best_moves(self) -> BestMoves | None:
        if not self._match.view.all_moves:
            return None
        try:
            return BestMoves(label(self._match.dealer), self._best_play.by_total())
        except LimitError:  # every way to play has more positions than the policies in a table
            return None

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        refuse_cards(self._game, hand, up, seen)
        return graph_advice(self._match, self._graph, self._moves)

    def hints(self, moments: Sequence[Moment], state: Any, carried: CarryOver) -> list[Hint]:
        path = self._best_play.path(tuple(moments))
        position = path[-1][2] if path else START
        odds = {move: self._best_play.chances(position, move) for move in Move}
        best = self._best_play.move(position)
        return [Hint(move, float(each.value), move == best, each) for move, each in odds.items()]

    def review_sums(self) -> GameReviewSums:
        return GameReviewSums(
            self._best_play, deck_matters=self._deck_matters and bool(self._match.view.all_moves)
        )
