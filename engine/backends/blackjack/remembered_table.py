"""The plain table with a memory, for rounds whose events nobody needs. Insurance is declined.

It asks the plain table once for each step that differs in its hands, so it has no order of play of
its own.
"""

from functools import lru_cache
from typing import NamedTuple

from twentyone.events.money import TENTHS

from ...numbering import Numbering
from ...play import Need, Step
from ...rules import PLAYER, Action
from .hands import hands_of
from .table import PlainTable, reply

MOST_KEPT = 50_000  # steps; rounds with splits take ever new ones


class Point(NamedTuple):
    """Where a round has come to. Hands go by their numbers."""

    hand: int
    """The player's hand in play, or else the last."""
    dealer: int
    context: int
    """Stands for all else that the rest of the round depends on."""
    draws_for: int | None
    """The seat that takes the next card, if any does."""
    legal: tuple[Action, ...]
    result: float | None
    """In stakes, once the round is over."""
    step: Step


class RememberedTable:
    def __init__(self, table: PlainTable) -> None:
        self._table, self._hands = table, hands_of(table.game)
        self._contexts = Numbering[object]()
        self._known: dict[tuple[object, ...], Point] = {}
        self.start = self._point(table.first_step())

    def _point(self, step: Step) -> Point:
        table, numbers = self._table, self._hands.numbers
        while step.state.offered:
            step = table.next_step(step, Action.DECLINE)
        state, is_over = step.state, step.need == Need.NOTHING
        others = [each.hand for place, each in enumerate(state.player) if place != state.finished]
        timing = table.surrender_timing(state)
        context = step.need, step.seat, state.finished, state.may_surrender, timing, *others
        return Point(
            hand=numbers[state.hand],
            dealer=numbers[state.dealer.hand],
            context=self._contexts[context],
            draws_for=step.seat if step.need == Need.DRAW else None,
            legal=table.in_question(state) if step.need == Need.MOVE else (),
            result=table.summary(state)[0] / TENTHS if is_over else None,
            step=step,
        )

    def _learn(self, key: tuple[object, ...], step: Step) -> Point:
        if len(self._known) > MOST_KEPT:
            self._known.clear()
        point = self._known[key] = self._point(step)
        return point

    def after_card(self, point: Point, card: int) -> Point:
        hand, dealer, context, seat, _, _, step = point
        add, value = self._hands.add, self._hands.value_of[card]
        if seat == PLAYER:
            key = add[hand][value], dealer, context
        else:
            key = hand, add[dealer][value], context
        return self._known.get(key) or self._learn(key, self._table.next_step(step, card))

    def after_move(self, point: Point, action: Action) -> Point:
        """An offer of early surrender is put to the player as the hand's first choice."""
        if known := self._known.get(key := (*point[:3], action)):
            return known
        before, answer = point.step.state, reply(point.step.state, action, insures=False)
        after = self._learn(key, self._table.next_step(point.step, answer))
        if answer != action and after.legal and after.step.state.holding == before.holding:
            after = self._known[key] = self.after_move(after, action)
        return after


remembered_table = lru_cache(maxsize=4)(RememberedTable)
