"""Blackjack as a learning agent plays it. A kernel shuffles, and a cache of steps deals."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from twentyone.events.money import TENTHS

from ...games import Hand
from ...numbering import Numbering
from ...play import STOPPING, Episodes, Match, Need, Observation, Step, Stop
from ...rules import DEALER, PLAYER, Action
from .hands import EMPTY, VALUES, hands_of
from .shoe import card_at, cut_of, size_of
from .strategy import points
from .table import PlainTable, reply, table_of

MOST_KEPT = 50_000  # steps; rounds with splits take ever new ones


class Point(NamedTuple):
    """A point in a round at which it needs a card or a move. Hands are given by number."""

    hand: int
    """The player's hand in play, or else the last."""
    dealer: int
    context: int
    """A number that stands for everything else that the rest of the round depends on."""
    draws_for: int | None
    """The seat that takes the next card, if any does."""
    legal: tuple[Action, ...]
    result: float | None
    """The player's result in stakes, once the round is over."""
    step: Step


class CachedTable:
    """The plain table with a cache, for rounds whose events nobody needs. Insurance is declined.

    It asks the plain table once for each distinct step, so it has no order of play of its own.
    """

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


cached_table = lru_cache(maxsize=4)(CachedTable)


MOVES = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)


def _observation(hand: Hand, up: int) -> Observation:
    return hand.total, up, int(hand.soft), int(hand.pair), int(hand.size == 2), int(hand.split)


@cache
def _mask(legal: tuple[Action, ...]) -> tuple[bool, ...]:
    return tuple(move in (legal or [Action.STAND]) for move in MOVES)


class ShoeEpisodes(Episodes):
    moves = MOVES

    def __init__(self, match: Match) -> None:
        hands = self._hands = hands_of(match.game)
        self._table = cached_table(table_of(match))
        self._block_rounds = match.codec.block_rounds
        self._size, self._cut = size_of(hands.game), cut_of(hands.game)
        self._seen = [[_observation(hand, points(up)) for up in VALUES] for hand in hands.hands]
        switches = dict.fromkeys(("soft", "pair", "two_cards", "split"), range(2))
        self.ranges = {"total": range(hands.highest + 1), "up": range(12), **switches}
        self.restart(0)

    def restart(self, seed: int) -> None:
        self._seed, self._finished = seed, 0
        self._new_block()

    def _new_block(self) -> None:
        self._block_start, self._place = self._finished + 1, -1
        self._next_shoes: list[bytes] = []
        self._new_shoe()

    def _new_shoe(self) -> None:
        self._place, self._position = self._place + 1, 0
        if not self._next_shoes:
            from .kernels.shuffle import whole_shoes

            self._next_shoes = whole_shoes(self._size, self._seed, self._block_start, self._place)
        self._cards = self._next_shoes.pop(0)

    def begin(self) -> Stop:
        if self._finished + 1 == self._block_start + self._block_rounds:
            self._new_block()
        elif self._position >= self._cut:
            self._new_shoe()
        self._first = self._position
        return self._play_on(self._table.start)

    def move(self, place: int) -> Stop:
        return self._play_on(self._table.after_move(self._point, MOVES[place]))

    def _card_of_the_refill(self, position: int) -> int:
        shoe = self._seed, self._block_start, self._place
        return card_at(self._hands.game.decks, *shoe, self._first, position)

    def _play_on(self, point: Point) -> Stop:
        cards, position, after_card = self._cards, self._position, self._table.after_card
        while point.draws_for is not None:
            card = cards[position] if position < self._size else self._card_of_the_refill(position)
            if point.dealer == EMPTY and point.draws_for == DEALER:
                self._up = self._hands.value_of[card]
            point, position = after_card(point, card), position + 1
        self._point, self._position = point, position
        self._finished += point.result is not None
        return Stop(self._seen[point.hand][self._up], _mask(point.legal), point.result)

    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        return lambda hand, up: [MOVES[agent(_observation(hand, up))], MOVES[STOPPING]]
