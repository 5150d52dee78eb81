"""The `Match` of a `Game`. Its kernels and exact values come from the graph of its states."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve, frozen

from twentyone.events import Event, Seat
from twentyone.events.codebook import Codebook

from ..basics import MAX_POSITIONS, MAX_TRANSITIONS, LimitError, UsageError
from ..matches import Episodes, Hint, Match, Memory, Simulator
from ..questions import Question
from ..rounds import RecordedRound, Round, SeedDraws, Step, Supply, first_step, next_step
from ..rules import (
    HUMAN,
    OPTIMAL,
    AnyGame,
    AnyMove,
    Dealer,
    Ending,
    Moment,
    Move,
    Player,
    Policy,
    Referee,
    label,
    referee_of,
    simple_move,
    total_words,
    words_of,
)
from ..statistics import Advice, BestMoves, Odds, odds_from_weights, weigh_groups
from .explore import StateGraph, check_compilable, check_purity, graph_of
from .policies import HOLD, Moves, open_moves, stored_policy
from .solver.advice import graph_advice
from .solver.best_play import BestPlay
from .solver.odds import Weigher, weigher_of
from .solver.positions import START, Positions
from .solver.review import GraphLedger, move_shown_by
from .solver.tracking import track

if TYPE_CHECKING:
    from ..matches import Scan

MAX_TABLE_WORK = 10**9  # cells times transitions, up to which measured cells get exact values
QUICK_POSITIONS = 3000  # a screen waits for this many, which take a tenth of a second
QUICK_EDGES = 120_000  # and for this many in a graph that tracks fields: under a second


@frozen
class GraphMatch(Match):
    if TYPE_CHECKING:

        @property
        def game(self) -> AnyGame: ...

    @classmethod
    def of(cls, game: AnyGame, player: Player, dealer: Dealer, *, solving: bool) -> Self:
        check_compilable(game)
        return cls(game, stored_policy(game, player), stored_policy(game, dealer), player.name)

    @classmethod
    def usual_policies(cls, game: AnyGame, seat: Seat, *, solving: bool) -> Sequence[Policy | None]:
        check_compilable(game)
        return game.thresholds if seat in game.default_policies and not game.swept else [None]

    @cached_property
    def referee(self) -> Referee:
        return referee_of(self.game)

    @cached_property
    def graph(self) -> StateGraph:
        return graph_of(self.game)

    @cached_property
    def moves(self) -> Mapping[Seat, Moves]:
        """Each seat's policy on the graph. Only a human's choices stay open."""
        moves = {
            seat: open_moves(self.graph, seat, policy) for seat, policy in self.policies.items()
        }
        if optimal := [seat for seat, policy in self.policies.items() if policy == OPTIMAL]:
            best = BestPlay(self.graph, moves)
            return moves | {seat: best.moves(seat) for seat in optimal}
        return moves

    @property
    def codebook(self) -> Codebook:
        return self.referee.codebook

    @property
    def longest_bytes(self) -> int:
        return self.graph.longest_bytes

    def first_step(self) -> Step:
        return first_step(self.referee)

    def next_step(self, step: Step, given: Any) -> Step:
        return next_step(self.referee, step, given)

    def choice(self, state: Any, seat: Seat) -> Move | None:
        policy = self.policies[seat]
        if policy == HUMAN:
            return None
        if move := simple_move(self.referee, state, self.referee.total(state, seat), policy):
            return move
        return Move.HOLD if self.moves[seat][self.graph.number_of(state)] == HOLD else Move.DRAW

    def move_shown_by(self, state: Any, event: Event | None) -> Move:
        return move_shown_by(event)

    def legal_moves(self, state: Any) -> tuple[AnyMove, ...]:
        return tuple(Move)

    def seed_draws(self, seed: int, number: int, memory: Memory) -> SeedDraws:
        return SeedDraws(self.referee.source, seed, number)

    def recorded(self, events: Sequence[Event], memory: Memory) -> RecordedRound:
        return RecordedRound(self, events, self.referee.draw_of, Supply(self.referee.source))

    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        return self.recorded(events, None).checked(0).moments

    def ending(self, played: Round) -> Ending:
        return self.referee.ending(played.outcome, played.moments[-1].state)

    def situation(self, state: Any) -> str:
        return f"You have {total_words(self.game, self.referee.total(state, Seat.PLAYER))}."

    def remark(self, before: Moment | None, moment: Moment) -> str:
        earlier = before.state if before else self.referee.initial
        return words_of(self.game, self.game.remark, earlier, moment.state)

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(Move) if Seat.PLAYER in self.game.default_policies else ()

    def simulator(self, *, writes: bool = True) -> Simulator:
        from .kernels.play import count_endings, write_events
        from .kernels.play_arrays import build_play_arrays

        arrays, endings = build_play_arrays(self.graph, self.moves, writes=writes)
        return Simulator(partial(count_endings, arrays), partial(write_events, arrays), endings)

    def scan(self) -> "Scan":
        from .kernels.scan import GraphScan

        return GraphScan(self.graph, self.moves, self.matchup)

    def episodes(self) -> Episodes:
        from .kernels.episodes import GraphEpisodes

        return GraphEpisodes(self.graph, self.moves)

    def odds(self, limit: int = MAX_POSITIONS) -> Odds:
        """The exact chance of each outcome and total, between computers."""
        weights, scale = weigher_of(self.graph).weigh(self.moves, limit)
        endings = [(self.graph.endings[number], weight) for number, weight in weights.items()]
        return odds_from_weights(self.matchup, endings, scale, self.game.seats)

    def exact(self, question: Question, *, quickly: bool = False) -> Odds | None:
        # Without a deck there are no more positions than nodes, and those are bounded already.
        limit = QUICK_POSITIONS if quickly and self.referee.source.depletes else MAX_POSITIONS
        if not question:
            return self.odds(limit)
        edges = QUICK_EDGES if quickly else MAX_TRANSITIONS
        graph, moves, keys = track(self.graph, self.moves, question, edges)
        weights, scale = Weigher(Positions(graph)).weigh(moves, limit)
        kept = [(k, graph.endings[n], w) for n, w in weights.items() if (k := keys[n]) is not None]
        if not kept:
            return None
        question.check_group_count(len({key for key, _, _ in kept}))
        total, names = sum(weight for *_, weight in kept), [field.name for field in question.by]
        return evolve(
            odds_from_weights(self.matchup, [each[1:] for each in kept], total, self.game.seats),
            groups=weigh_groups(names, [(key, ending.outcome, w) for key, ending, w in kept]),
            share=Fraction(total, scale),
        )

    @property
    def _deck_matters(self) -> bool:
        return self.referee.source.depletes and bool(self.game.default_policies)

    @property
    def solving_effort(self) -> float:
        # With decisions, the positions of a deck multiply, and nothing says beforehand how far.
        work = len(self.graph.nodes) * len(self.referee.source.outcomes)
        return 1 if self._deck_matters else work / MAX_TABLE_WORK

    @cached_property
    def best_play(self) -> BestPlay:
        """The player's best play against this dealer."""
        free = open_moves(self.graph, Seat.PLAYER, HUMAN)
        return BestPlay(self.graph, {**self.moves, Seat.PLAYER: free})

    def best_moves(self) -> BestMoves | None:
        if not self.all_moves:
            return None
        try:
            return BestMoves(label(self.dealer), self.best_play.by_total())
        except LimitError:  # every way to play has more positions than the policies in a table
            return None

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        if (hand, up, seen) != (None, None, None):
            raise UsageError(
                f"a hand and an up card are for blackjack; the advice for {self.game.name} covers"
                " every state"
            )
        return graph_advice(
            self.graph,
            self.moves,
            label(self.dealer),
            lambda chart: evolve(self, player=chart).odds().edge,
        )

    def hints(self, moments: Sequence[Moment], state: Any, memory: Memory) -> list[Hint]:
        path = self.best_play.path(tuple(moments))
        position = path[-1][2] if path else START
        odds = {move: self.best_play.chances(position, move) for move in Move}
        best = self.best_play.move(position)
        return [Hint(move, float(each.value), move == best, each) for move, each in odds.items()]

    def checks(self, sample: Sequence[Round]) -> Iterator[tuple[str, bool]]:
        check_purity(self.graph)
        yield "the reducers are pure", True
        settled = (each.moments[-1].state for each in sample)
        yield "a settled state has no turn", not any(map(self.game.turn, settled))

    def ledger(self) -> GraphLedger:
        return GraphLedger(self.best_play, deck_matters=self._deck_matters and bool(self.all_moves))
