"""Every round without a split as one table, in which a card takes one look-up and no branch.

It is made by stepping the plain table, so it holds no order of play of its own.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from ....arrays import I32, U32, U64
from ....errors import UnsupportedRulesError
from ....games import BlackjackState
from ....numbering import Numbering
from ....play import Need, Step
from ....rules import PLAYER
from ..codes import codebook_of
from ..hands import ACTION_AT, EMPTY, VALUES, Hands, hands_of
from ..strategy import Actions
from ..table import PlainTable, Summary, reply

WIDTH = len(VALUES)
EFFECT_BITS = 13
EFFECT_MASK = np.uint32(2**EFFECT_BITS - 1)
LENGTH_SHIFT = np.uint64(56)
OFF_TABLE = 0
"""The effect of a card after which the table cannot follow the round. The row of such an entry is
the number of a fork, which has the true entry for each count. Fork 0 is a split at any count."""
WAITS = 256
"""Row n, up to this, lets n cards pass and then starts a round. So row 0 starts one at once."""

Place = tuple[int, int, int, object]
"""The seat that takes the next card, the player's hand, the dealer's hand, and the terms: all else
that the first cards have settled for the rest of the round."""
START: Place = PLAYER, EMPTY, EMPTY, None
Effect = tuple[bytes, int | None]
"""The codes of the events that a card brings, and the number of any ending. All cards of a value
share it, so it starts with the code of card 0. A kernel adds the real card's number, up to 51."""
Choice = tuple[int, bool]
"""The player's action, and whether to insure."""
Cell = tuple[int, Effect | None]
"""The row that a card leads to, and the card's effect."""
Forks = list[tuple[tuple[int, ...], int]]
"""A fork is a card whose effect depends on the count. Each has its entries and the hole's tag."""


class Level(NamedTuple):
    """What the player does in one range of counts. A player who does not count has one level."""

    actions: Actions
    insures: Sequence[bool]
    """Whether the player insures against each up card."""


class FlatTable(NamedTuple):
    entries: U32
    """By row and value: the start of the next row, and in the low bits the number of an effect."""
    words: U64
    """For each effect, the codes of its events, with their number in the top byte."""
    first_end: int
    """The effects from here on end a round."""
    endings: I32
    """Each effect's ending. All the endings follow in order, for rounds played card by card."""


class _CardEffects:
    """Asks the plain table for each card's effect, and keeps one of its steps for each place."""

    def __init__(self, table: PlainTable, hands: Hands, endings: Mapping[Summary, int]) -> None:
        self._table, self._hands, self._endings = table, hands, endings
        self._codebook = codebook_of(table.game)
        self._steps: dict[Place, Step] = {START: table.first_step()}

    def deal(
        self, place: Place, card: int, action: int, insures: bool
    ) -> tuple[Effect | None, Place | None]:
        """The card's effect, and the next place unless the round ends or leaves the table."""
        table, numbers = self._table, self._hands.numbers
        step = table.next_step(self._steps[place], card)
        moments, state = step.moments, cast("BlackjackState", step.state)
        while step.need == Need.MOVE:
            step = table.next_step(step, reply(state, ACTION_AT[action], insures=insures))
            moments, state = moments + step.moments, cast("BlackjackState", step.state)
        if len(state.player) > 1:
            return None, None
        first, *others = self._codebook.encode(moment.event for moment in moments)
        codes = bytes([first - card, *others])
        if step.need == Need.NOTHING:
            return (codes, self._endings[table.summary(state)]), None
        may_choose = step.seat == PLAYER or len(state.dealer.cards) < 2
        terms = table.surrender_timing(state) if may_choose else None, table.insurance(state)
        place = step.seat, numbers[state.hand], numbers[state.dealer.hand], terms
        self._steps.setdefault(place, step)
        return (codes, None), place


def _cells(
    table: PlainTable,
    choices: Callable[[int, int], Sequence[Choice]],
    tags: Sequence[int],
    endings: Mapping[Summary, int],
) -> list[tuple[dict[Choice, Cell], int, int, int]]:
    """By row and value: the cell after each choice, the player's hand, the up card, the hole tag.

    A row is a place, with what the player's choices go by: the up card, and the hole card's tag.
    """
    hands = hands_of(table.game)
    deal = _CardEffects(table, hands, endings).deal
    card_of = {value: card for card, value in enumerate(hands.value_of)}
    rows, cells = Numbering((START, 0, 0)), []
    known: dict[object, tuple[Effect | None, Place | None]] = {}
    for place, known_up, known_hole in rows.in_order:
        seat, player, dealer, terms = place
        is_up, is_hole = (seat != PLAYER and hands.hands[dealer].size == n for n in (0, 1))
        for value, larger in enumerate(hands.add[player if seat == PLAYER else dealer]):
            up, hole = value if is_up else known_up, tags[value] if is_hole else known_hole
            mine, theirs = (larger, dealer) if seat == PLAYER else (player, larger)
            after: dict[Choice, Cell] = {}
            for choice in choices(mine, up):
                if (key := (seat, mine, theirs, terms, choice)) not in known and value in card_of:
                    known[key] = deal(place, card_of[value], *choice)
                effect, target = known.get(key, (None, None))
                has_chosen = target and target[0] != PLAYER and hands.hands[theirs].size > 1
                row = target and WAITS + rows[(target, 0, 0) if has_chosen else (target, up, hole)]
                after[choice] = row or 0, effect
            cells.append((after, mine, up, hole))
    return cells


def flat_table(
    table: PlainTable, levels: Sequence[Level], tags: Sequence[int], endings: Mapping[Summary, int]
) -> tuple[FlatTable, Forks]:
    @cache
    def by_level(hand: int, up: int) -> list[Choice]:
        has_room = table.game.max_hands > 1
        return [(actions[hand][has_room][up], insures[up]) for actions, insures in levels]

    cells = _cells(table, cache(lambda *at: [*dict.fromkeys(by_level(*at))]), tags, endings)
    used = dict.fromkeys(effect for after, *_ in cells for _, effect in after.values() if effect)
    effects = sorted(used, key=lambda effect: effect[1] is not None)
    numbers = {effect: number for number, effect in enumerate([None, *effects])}
    if len(numbers) >> EFFECT_BITS or WAITS * WIDTH + len(cells) >> 32 - EFFECT_BITS:
        raise UnsupportedRulesError("its rounds take too many different courses for one table")
    entries, forks = [], Numbering(((OFF_TABLE,) * len(levels), 0))
    for after, hand, up, hole in cells:
        own = {
            c: row * WIDTH << EFFECT_BITS | numbers[effect] for c, (row, effect) in after.items()
        }
        entry, *others = {*own.values()}
        if others:  # the entry depends on the count, so it becomes a fork
            entry = forks[tuple(own[choice] for choice in by_level(hand, up)), hole] << EFFECT_BITS
        entries.append(entry)
    waits = [row * WIDTH << EFFECT_BITS | 1 for row in range(WAITS) for _ in range(WIDTH)]
    words = [int.from_bytes(c, "little") | len(c) << int(LENGTH_SHIFT) for c, _ in effects]
    ends = [ending or 0 for _, ending in effects]
    flat = FlatTable(
        entries=np.array([*entries[:WIDTH], *waits, *entries[WIDTH:]], np.uint32),
        words=np.array([0, *words], np.uint64),
        first_end=1 + sum(ending is None for _, ending in effects),
        endings=np.array([0, *ends, *range(len(endings))], np.int32),
    )
    return flat, forks.in_order
