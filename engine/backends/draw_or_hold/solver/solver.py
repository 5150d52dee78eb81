"""The `Solver` of a `Game`: odds, advice and hints, in exact fractions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from heapq import nsmallest
from typing import Any

from attrs import evolve

from ....errors import LimitError
from ....limits import MAX_POSITIONS, MAX_TRANSITIONS
from ....play import CarryOver, Hint, Match, Solver, advice_for, refuse_cards
from ....query import Question
from ....rules import DEALER, HUMAN, PLAYER, BaseGame, Chart, Moment, Move, label, total_words
from ....stats import (
    Advice,
    BestMoves,
    Choice,
    Odds,
    chart_of,
    odds_from_weights,
    state_fields,
    value_order,
    value_words,
)
from ..policies import SeatMoves, open_moves
from ..state_graph import StateGraph, graph_of
from .best_play import BestPlay, move_values, moves_of
from .odds import Weigher, exact_odds, track
from .positions import START, Positions
from .review import GameReviewSums

SHOWN_STATES = 8  # of those in which the moves are nearest in value


def graph_advice(match: Match, graph: StateGraph, moves: SeatMoves) -> Advice:
    """The best move in each of the player's states. `moves` leaves those choices open."""
    game, states = graph.referee.game, graph.choices[PLAYER]
    values = move_values(BestPlay(graph, moves), moves)
    best = {n: Move.DRAW if v[Move.DRAW] > v[Move.HOLD] else Move.HOLD for n, v in values.items()}
    fields = {number: state_fields(states[number]) for number in values}
    order = sorted(values, key=lambda number: value_order((*fields[number].values(),)))

    def words(name: str, value: Any) -> str:
        is_total = name in totals and type(value) is int
        return total_words(game, value) if is_total else value_words(value)

    totals = {
        name
        for name in (fields[order[0]] if order else ())
        for seat in range(len(game.seats))
        if all(fields[n].get(name) == graph.referee.total(states[n], seat) for n in order)
    }
    verbs = {Move.DRAW: game.source.verb, Move.HOLD: Move.HOLD.value}
    codes = [verbs[best[number]][0].upper() for number in order]
    legend = {verb[0].upper(): verb for verb in verbs.values()}
    choices = tuple(
        Choice(
            fields[n],
            best[n],
            dict(values[n].items()),
            {k: words(k, v) for k, v in fields[n].items()},
        )
        for n in order
    )
    chart = chart_of([fields[number] for number in order], codes, legend, words)
    advised = Chart("advice", "".join(best.get(n, Move.HOLD)[0] for n in states))
    edge = exact_odds(match.with_policy(PLAYER, advised), graph).edge
    closest = nsmallest(
        SHOWN_STATES, choices, key=lambda c: max(c.values.values()) - min(c.values.values())
    )
    return advice_for(
        match,
        states=choices,
        highlights=() if chart and chart.across else [each for each in choices if each in closest],
        chart=chart,
        edge=edge,
        value=-float(edge),
    )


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
