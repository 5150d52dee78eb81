"""Every round without a split as one table, in which a card takes one look-up and no branch.

It is made by stepping the plain table, so it holds no order of play of its own.
"""

from collections.abc import Mapping
from typing import NamedTuple, cast

import numpy as np

from ...basics import I32, U32, U64, Numbering, UnsupportedRulesError
from ...games import BlackjackState
from ...rounds import Need, Step
from ...rules import PLAYER
from ..codes import codebook_of
from ..hands import ACTION_AT, EMPTY, VALUES, Hands
from ..policies import Actions
from ..table import PlainTable, Summary, reply

WIDTH = len(VALUES)
EFFECT_BITS = 13
EFFECT_MASK = np.uint32(2**EFFECT_BITS - 1)
LENGTH_SHIFT = np.uint64(56)
OFF_TABLE = 0
"""The effect of a card after which the table cannot follow the round."""
WAITS = 256
"""Row n, up to this, lets n cards pass and then starts a round. So row 0 starts one at once."""

Place = tuple[int, int, int, object]
"""The seat that takes the next card, the player's hand, the dealer's hand, and the terms: all else
that the first cards have settled for the rest of the round."""
START: Place = PLAYER, EMPTY, EMPTY, None
Effect = tuple[bytes, int | None]
"""The codes of the events that a card brings, and the number of any ending. All cards of a value
share it, so it starts with the code of card 0. A kernel adds the real card's number, up to 51."""


class FlatTable(NamedTuple):
    entries: U32
    """By row and value: the start of the next row, and in the low bits the number of an effect."""
    words: U64
    """By effect: its events, and their count in the top byte."""
    first_end: int
    """The effects from here on end a round."""
    endings: I32
    """By effect. After the last come all the endings in order, for rounds played card by card."""


class _Stepping:
    """Asks the plain table what a card brings, and keeps one step for each place."""

    def __init__(self, table: PlainTable, hands: Hands, endings: Mapping[Summary, int]) -> None:
        self._table, self._hands, self._endings = table, hands, endings
        self._codebook = codebook_of(table.game)
        self._steps: dict[Place, Step] = {START: table.first_step()}

    def deal(self, place: Place, card: int, action: int) -> tuple[Effect | None, Place | None]:
        """The card's effect, and the next place unless the round ends or leaves the table."""
        table, numbers = self._table, self._hands.numbers
        step = table.next_step(self._steps[place], card)
        moments, state = step.moments, cast("BlackjackState", step.state)
        while step.need == Need.MOVE:
            step = table.next_step(step, reply(state, ACTION_AT[action], insures=False))
            moments, state = moments + step.moments, cast("BlackjackState", step.state)
        if len(state.player) > 1:
            return None, None
        first, *others = self._codebook.encode(moment.event for moment in moments)
        codes = bytes([first - card, *others])
        if step.need == Need.NOTHING:
            return (codes, self._endings[table.summary(state)]), None
        may_surrender = bool(state.dealer.cards) and table.game.surrender_against(table.up(state))
        terms = may_surrender if step.seat == PLAYER or len(state.dealer.cards) < 2 else None
        place = step.seat, numbers[state.hand], numbers[state.dealer.hand], terms
        self._steps.setdefault(place, step)
        return (codes, None), place


def _cells(
    table: PlainTable, hands: Hands, actions: Actions, endings: Mapping[Summary, int]
) -> list[tuple[int, Effect | None]]:
    """By row and value: the next row, and the effect. A row is a place with an up card."""
    deal, has_room = _Stepping(table, hands, endings).deal, table.game.max_hands > 1
    card_of = {value: card for card, value in enumerate(hands.value_of)}
    rows, cells = Numbering((START, 0)), []
    known: dict[object, tuple[Effect | None, Place | None]] = {}
    for place, known_up in rows.in_order:
        seat, player, dealer, terms = place
        for value, larger in enumerate(hands.add[player if seat == PLAYER else dealer]):
            up = value if seat != PLAYER and dealer == EMPTY else known_up
            mine, theirs = (larger, dealer) if seat == PLAYER else (player, larger)
            key = seat, mine, theirs, terms, (action := actions[mine][has_room][up])
            if key not in known and value in card_of:
                known[key] = deal(place, card_of[value], action)
            effect, target = known.get(key, (None, None))
            if target and target[0] != PLAYER and hands.hands[theirs].size > 1:
                up = 0  # the dealer's turn has begun, so no choice is left that goes by it
            cells.append((WAITS + rows[target, up] if target else 0, effect))
    return cells


def flat_table(
    table: PlainTable, hands: Hands, actions: Actions, endings: Mapping[Summary, int]
) -> FlatTable:
    cells = _cells(table, hands, actions, endings)
    effects = sorted(
        dict.fromkeys(n for _, n in cells if n), key=lambda effect: effect[1] is not None
    )
    numbers = {effect: number for number, effect in enumerate([None, *effects])}
    if len(numbers) >> EFFECT_BITS or WAITS * WIDTH + len(cells) >> 32 - EFFECT_BITS:
        raise UnsupportedRulesError("its rounds take too many different courses for one table")
    entries = [target * WIDTH << EFFECT_BITS | numbers[effect] for target, effect in cells]
    waits = [row * WIDTH << EFFECT_BITS | 1 for row in range(WAITS) for _ in range(WIDTH)]
    words = [int.from_bytes(c, "little") | len(c) << int(LENGTH_SHIFT) for c, _ in effects]
    ends = [ending or 0 for _, ending in effects]
    return FlatTable(
        entries=np.array([*entries[:WIDTH], *waits, *entries[WIDTH:]], np.uint32),
        words=np.array([0, *words], np.uint64),
        first_end=1 + sum(ending is None for _, ending in effects),
        endings=np.array([0, *ends, *range(len(endings))], np.int32),
    )
