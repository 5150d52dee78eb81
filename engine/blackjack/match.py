"""The `Match` of blackjack."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve, frozen

from twentyone.events import Event, Seat, Shuffled
from twentyone.events.codebook import Codebook

from ..basics import UsageError
from ..games import Blackjack, BlackjackState
from ..matches import Hint, Ledger, Match, Memory, Piece, Simulator
from ..questions import Bets, Count, Field, Question, fields_of
from ..rounds import RecordedRound, Round, Step, draws_per_word, whole_round
from ..rules import (
    BASIC,
    BUST,
    HUMAN,
    OPTIMAL,
    Action,
    AnyMove,
    Dealer,
    Moment,
    PaidEnding,
    Player,
    Policy,
    settings_of,
    words_of,
)
from ..statistics import Advice, MoveChart, Odds
from . import counting, seen, shoe
from .codes import DRAW_OF, codebook_of
from .cut_card import cut_card_caveat
from .episodes import ShoeEpisodes
from .fields import ROUND_FIELDS
from .hands import ACTIONS, Hands, hands_of
from .policies import OPEN, Actions, actions_of
from .seats import dealer_threshold, player_policy
from .shoe import ShoeDraws, ShoeSupply, cut_of, shoe_after, shoe_in, size_of
from .strategy import move_chart, rows_of
from .table import Table, action_shown_by

if TYPE_CHECKING:
    from ..matches import Scan
    from .kernels.lockstep import PlayArrays

PLAIN_ROUNDS = 500  # up to here the reducers finish before numba would have loaded


@frozen
class ShoeMatch(Match):
    holds = "stands"

    if TYPE_CHECKING:

        @property
        def game(self) -> Blackjack: ...
        @property
        def dealer(self) -> int: ...

    @classmethod
    def of(cls, game: Blackjack, player: Player, dealer: Dealer, *, solving: bool) -> Self:
        mine, theirs = (
            game.default_policies[each.seat] if each.policy is None else each.policy
            for each in (player, dealer)
        )
        threshold = dealer_threshold(game, theirs)
        policy = player_policy(hands_of(game), mine, threshold, solving=solving)
        return cls(game, policy, threshold, player.name)

    @classmethod
    def usual_policies(
        cls, game: Blackjack, seat: Seat, *, solving: bool
    ) -> Sequence[Policy | None]:
        if seat == Seat.PLAYER:
            return [OPTIMAL, BASIC] if solving else [BASIC]
        return [None] if solving else game.thresholds

    @classmethod
    def fields_of(cls, game: Blackjack, count: Count = None) -> dict[str, Field]:
        own = (*ROUND_FIELDS, counting.true_count_field(game, count))
        return fields_of(game) | {field.name: field for field in own}

    @classmethod
    def bet_field(cls, game: Blackjack, count: Count, bets: Bets) -> Field:
        return counting.bet_field(game, count, bets)

    @cached_property
    def hands(self) -> Hands:
        return hands_of(self.game)

    @cached_property
    def table(self) -> Table:
        return Table(self.game, self.dealer)

    @cached_property
    def actions(self) -> Actions:
        return actions_of(self.hands, self.player)

    @cached_property
    def codebook(self) -> Codebook:
        return codebook_of(self.game)

    @property
    def longest_bytes(self) -> int:
        return self.hands.longest

    @property
    def block_rounds(self) -> int:
        return shoe.BLOCK_ROUNDS

    def memory_after(self, piece: Piece) -> Memory:
        if self.block_start(piece.rounds.stop) == piece.rounds.stop:
            return None
        return shoe_after(self.game, shoe_in(piece.memory), piece.content)

    def memory_from_seed(self, seed: int, number: int) -> Memory:
        earlier, memory = range(self.block_start(number), number), None
        if len(earlier) > PLAIN_ROUNDS:
            return self.memory_after(
                Piece(bytes(self.simulator().write(seed, earlier)[1].data), earlier)
            )
        for each in earlier:
            played = whole_round(self, each, self.seed_draws(seed, each, memory))
            memory = self.memory_after_round(played, memory)
        return memory

    def first_step(self) -> Step:
        return self.table.first_step()

    def next_step(self, step: Step, given: Any) -> Step:
        return self.table.next_step(step, given)

    def choice(self, state: BlackjackState, seat: Seat) -> Action | None:
        if self.player == HUMAN:
            return None
        if state.offered:
            return Action.DECLINE
        by_room = self.actions[self.hands.numbers[state.hand]]
        action = by_room[len(state.player) < self.game.max_hands][self.table.up(state) - 1]
        assert action != OPEN
        return ACTIONS[action]

    def move_shown_by(self, state: BlackjackState, event: Event | None) -> Action:
        """An action that is not legal there becomes one that is, whose event will not match."""
        action, legal = action_shown_by(state, event), self.table.legal(state)
        return action if action in legal else legal[0]

    def legal_moves(self, state: BlackjackState) -> tuple[AnyMove, ...]:
        return self.table.legal(state)

    def seed_draws(self, seed: int, number: int, memory: Memory) -> ShoeDraws:
        return ShoeDraws(self.game, seed, self.block_start(number), shoe_in(memory))

    def recorded(self, events: Sequence[Event], memory: Memory) -> RecordedRound:
        return RecordedRound(self, events, DRAW_OF, ShoeSupply(self.game, shoe_in(memory)))

    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        return tuple(self.table.moments(BlackjackState(), events))

    def ending(self, played: Round) -> PaidEnding:
        game, state = self.game, played.moments[-1].state
        last, dealer = state.hand, state.dealer.hand
        counts = self.table.dealer_plays(state) or game.is_natural(dealer)
        return PaidEnding(
            played.outcome,
            BUST if game.is_bust(last) else last.total,
            (BUST if game.is_bust(dealer) else dealer.total) if counts else None,
            sum(paid.tenths for paid in self.table.payments(state)),
        )

    def as_seen(self, moments: Sequence[Moment]) -> Sequence[Moment]:
        return seen.as_seen(self.table, moments)

    def shown(self, state: BlackjackState) -> BlackjackState:
        return seen.without_hole_card(self.table, state)

    def hidden_cards(self, state: BlackjackState) -> int:
        return int(
            len(state.dealer.cards) == 1 and len(state.player) + len(state.holding.cards) > 2
        )

    def situation(self, state: BlackjackState) -> str:
        return seen.situation(self.table, state)

    def own_words(self, moment: Moment) -> str:
        return seen.own_words(self.table, moment)

    def remark(self, before: Moment | None, moment: Moment) -> str:
        return seen.remark(self.table, moment)

    @cached_property
    def all_moves(self) -> tuple[AnyMove, ...]:
        offered = {action for each in self.hands.situations for action in each.legal}
        return tuple(action for action in ACTIONS if action in offered)

    def simulator(self, *, writes: bool = True) -> Simulator:
        from .kernels.play import count_endings, write_events

        arrays, endings = _compiled(evolve(self, name=None), self.block_rounds)
        return Simulator(partial(count_endings, arrays), partial(write_events, arrays), endings)

    def scan(self) -> "Scan":
        return _scan(self)

    def episodes(self) -> ShoeEpisodes:
        return ShoeEpisodes(self, self.hands)

    def exact(self, question: Question, *, quickly: bool = False) -> Odds:
        if question.by or question.where:
            raise UsageError(
                f"the solver of {self.game.name} gives the mean of a round, and knows no groups or"
                " conditions; use simulate with --by or --where"
            )
        return Odds(
            *self.matchup.key,
            **dict.fromkeys(("win", "tie", "loss")),  # type: ignore[arg-type]
            totals={seat: {} for seat in Seat},
            mean=-_edge(self),
            caveat=cut_card_caveat(self.game),
        )

    @property
    def solving_effort(self) -> float:
        return 1 / 50

    @property
    def chart(self) -> MoveChart | None:
        return None if self.player == HUMAN else move_chart(rows_of(self.hands, self.actions))

    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        from .solver.basic import off_the_top
        from .solver.hints import choice_for

        about = partial(
            Advice,
            game=self.game.name,
            rules=settings_of(self.game),
            dealer=self.dealer,
            title=words_of(self.game, self.game.in_words),
        )
        if (hand, up, seen) != (None, None, None):
            choice = choice_for(self.hands, self.dealer, hand, up, seen)
            return about(states=(choice,), chart=None, edge=None)
        best = off_the_top(self.hands, self.dealer)
        basic = self.of(self.game, Player(BASIC), Dealer(self.dealer), solving=True)
        edge = float(basic.exact(Question()).edge)
        return about(states=(*best.choices(),), chart=move_chart(best.strategy.rows), edge=edge)

    def hints(self, moments: Sequence[Moment], state: BlackjackState, memory: Memory) -> list[Hint]:
        from .solver.hints import hints_at

        is_refilled = any(isinstance(moment.event, Shuffled) for moment in moments[1:])
        gone = b"" if is_refilled else shoe_in(memory).gone
        return hints_at(self.hands, self.dealer, state, self.table.legal(state), gone)

    def checks(self, sample: Sequence[Round]) -> Iterator[tuple[str, bool]]:
        again, hands = Hands(self.game), self.hands
        yield (
            "the reducers are pure",
            all(
                getattr(again, name) == getattr(hands, name)
                for name in ("hands", "add", "legal", "pay")
            ),
        )

    @property
    def as_solved(self) -> "ShoeMatch":
        return evolve(self, game=evolve(self.game, penetration=0))

    def ledger(self) -> Ledger:
        from .solver.basic import off_the_top
        from .solver.review import ShoeLedger

        best = off_the_top(self.hands, self.dealer)
        return ShoeLedger(self, self.table, best)


@lru_cache(maxsize=16)
def _compiled(match: ShoeMatch, block_rounds: int) -> tuple["PlayArrays", list[PaidEnding]]:
    from .kernels.arrays import hand_arrays, log_arrays
    from .kernels.flat_table import flat_table
    from .kernels.lockstep import PlayArrays

    # A person's log is only traced, for which any policy's table will do.
    actions = actions_of(match.hands, 1) if match.player == HUMAN else match.actions
    hands = hand_arrays(match.hands, match.dealer, actions)
    log, endings = log_arrays(match.hands, match.dealer)
    size, table = size_of(match.game), flat_table(hands, log, len(endings))
    sizes = size, cut_of(match.game), draws_per_word(size), block_rounds
    return PlayArrays(hands, log, table, *sizes, match.longest_bytes), endings


@lru_cache(maxsize=4)
def _scan(match: ShoeMatch) -> "Scan":
    from .kernels.scan import ShoeScan

    return ShoeScan(match, *_compiled(evolve(match, name=None), match.block_rounds))


@lru_cache(maxsize=64)
def _edge(match: ShoeMatch) -> float:
    from .solver.basic import off_the_top
    from .solver.up_cards import Solver, fresh_shoe

    if match.player == OPTIMAL:
        return off_the_top(match.hands, match.dealer).edge
    return Solver(match.hands, match.dealer, match.actions).edge(fresh_shoe(match.hands))
