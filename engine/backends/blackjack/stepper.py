"""Blackjack's `Stepper`: it plays rounds through `table.py` with the match's policies."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from twentyone.events import Event

from ...games import BlackjackState
from ...play import CarryOver, Draws, Match, Step, Stepper, Supply
from ...rules import HUMAN, Action, AnyMove, Moment, RoundEnd
from .codes import DRAW_OF
from .counting.indices import IndexPlayer, index_player, indices_of
from .hands import ACTION_AT, Hands, hands_of
from .shoe import ShoeDraws, ShoeSupply, shoe_in
from .strategy import OPEN, Actions, actions_of
from .table import action_shown_by, ending_of, reply, table_of


class ShoeStepper(Stepper):
    draw_of = DRAW_OF

    def __init__(self, match: Match) -> None:
        self._match, self._table = match, table_of(match)
        self.scoring, self._indices = match.scoring, indices_of(match)
        self._game, self._hands = self._table.game, hands_of(match.game)

    @cached_property
    def _actions(self) -> Actions:
        return actions_of(self._hands, self._match.player)

    @cached_property
    def _counter(self) -> IndexPlayer:
        return index_player(self._hands, self._match.player, self._indices)

    def first_step(self) -> Step:
        return self._table.first_step()

    def next_step(self, step: Step, given: Any) -> Step:
        return self._table.next_step(step, given)

    def legal_moves(self, state: BlackjackState) -> tuple[AnyMove, ...]:
        return self._table.legal(state)

    def choice(self, state: BlackjackState, seat: int) -> Action | None:
        if self._match.player == HUMAN or self._indices:
            return None
        by_room = self._actions[self._hands.numbers[state.hand]]
        action = by_room[len(state.player) < self._game.max_hands][self._table.up(state) - 1]
        assert action != OPEN
        return reply(state, ACTION_AT[action], insures=False)

    def _counters_choice(self, step: Step, shoe: object) -> Action | None:
        if self._match.player == HUMAN or not self._indices:
            return self.choice(step.state, step.seat)
        assert isinstance(shoe, ShoeDraws | ShoeSupply)
        player = self._counter
        count = player.count.at_choice(step.state, shoe.earlier)
        return player.choice(self._table, step.state, count)[0]

    def seeded_choice(self, step: Step, draws: Draws) -> Action | None:
        return self._counters_choice(step, draws)

    def recorded_choice(self, step: Step, supply: Supply) -> Action | None:
        return self._counters_choice(step, supply)

    def move_shown_by(self, state: BlackjackState, event: Event | None) -> Action:
        """The action that an event shows. An illegal one is replaced, so the event won't match."""
        action, legal = action_shown_by(state, event), self._table.legal(state)
        return action if action in legal else legal[0]

    def ending(self, last: Moment) -> RoundEnd:
        return ending_of(self._table.summary(last.state))

    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        return tuple(self._table.moments(BlackjackState(), events))

    def seed_draws(self, seed: int, number: int, carried: CarryOver) -> ShoeDraws:
        return ShoeDraws(self._game, seed, self._match.codec.block_start(number), shoe_in(carried))

    def supply(self, carried: CarryOver) -> ShoeSupply:
        return ShoeSupply(self._game, shoe_in(carried))

    def checks(self, sample: Sequence[Moment]) -> Iterator[tuple[str, bool]]:
        again, hands = Hands(self._game), self._hands
        yield "the reducers are pure", again.pay == hands.pay and vars(again) == vars(hands)
