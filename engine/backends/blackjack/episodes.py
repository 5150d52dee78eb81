"""The `Episodes` of blackjack. A kernel shuffles the shoes, and a remembered table deals them."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ...games import Hand
from ...play import STOPPING, Episodes, Match, Observation, Stop
from ...rules import DEALER, Action
from .hands import EMPTY, VALUES, hands_of
from .policies import points
from .remembered_table import Point, remembered_table
from .shoe import card_at, cut_of, size_of
from .table import table_of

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
        self._table = remembered_table(table_of(match))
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
        return self._go_on(self._table.start)

    def move(self, place: int) -> Stop:
        return self._go_on(self._table.after_move(self._point, MOVES[place]))

    def _card_of_the_refill(self, position: int) -> int:
        shoe = self._seed, self._block_start, self._place
        return card_at(self._hands.game.decks, *shoe, self._first, position)

    def _go_on(self, point: Point) -> Stop:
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
