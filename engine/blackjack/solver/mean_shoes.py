"""Indices from the solver. Importing this loads numba.

The mean shoe at each of some true counts is solved. A play's index is the count at which what it
gains, over the best action that is left, passes through zero.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twentyone.events.money import TENTHS

from ...basics import UsageError
from ...rules import INSURANCE, Action, IndexPlay
from ..codes import CARD_COUNT
from ..counting import CardCount
from ..hands import HIT, STAND, VALUES, Hands
from ..index_player import QUESTIONS
from ..shoe import cut_of, size_of
from ..strategy import COLUMNS, ROWS, UPS, rows_for, total_row
from .basic import Values, best_of, off_the_top
from .hints import insurance_values
from .up_cards import HandSolver, UpCard, fresh_shoe, without
from .values import F64, NO_SET

WIDEST = 10
"""Indices are kept up to this true count either way, or over the like range of a running count."""
SOLVED = range(-14, 15, 2)  # wider, since the cards on the table shift the count

Question = tuple[str, str, Action]
"""A row, an up card and an action."""


def _mean_shoe(hands: Hands, count: CardCount, true_count: int) -> F64:
    """The cards that are left on average at this true count, halfway to the cut card."""
    shares, left = (
        fresh_shoe(hands) / size_of(hands.game),
        size_of(hands.game) - cut_of(hands.game) / 2,
    )
    tags = np.array(count.tags) / TENTHS
    centred = tags - shares @ tags
    shoe: F64 = left * shares * (1 - true_count / CARD_COUNT * centred / (shares @ centred**2))
    return shoe


def _count_with(hands: Hands, count: CardCount, unseen: F64) -> Any:
    """The count, unrounded, when these cards are unseen. For rows of them, it is an array."""
    running = (count.start + (fresh_shoe(hands) - unseen) @ np.array(count.tags)) / TENTHS
    return running * CARD_COUNT / unseen.sum(axis=-1) if count.is_balanced else running


def _gains(values: Values, asked: tuple[Action, ...]) -> Iterator[tuple[Action, float]]:
    """What each question's action gains over those that are left if the answer is no."""
    left = dict(values)
    for action in (each for each in QUESTIONS if each in values):
        value = left.pop(action)
        if left and action in asked:
            yield action, value - max(left.values())


def _questions(
    hands: Hands, threshold: int, against: UpCard
) -> Iterator[tuple[str, Action, tuple[int, ...], float, float]]:
    """For each two cards and question: the row, the action, the cards, their chance, the gain."""
    up, chart = against.up, off_the_top(hands, threshold).strategy.rows
    if hands.insurable[up]:
        gain = insurance_values(hands, against.shoe, up)[Action.INSURE]
        yield INSURANCE, Action.INSURE, (), 1, gain
    for chance, cards in against.first_hands():
        hand = hands.hands[number := against.solver.hand_of(cards)]
        row, legal = rows_for(hand)[0], hands.first_actions(number, up)
        if len(legal) < 2 or row not in ROWS:
            continue
        asked: tuple[Action, ...] = QUESTIONS
        if hand.pair:  # unless the chart splits it, its total's row answers the other questions
            is_split = chart[row][UPS.index(VALUES[up])] in ("P", "Rp")
            asked = (Action.SURRENDER, Action.SPLIT) if is_split else (Action.SPLIT,)
        values = against.choices(cards, legal)
        if best_of(values) == Action.SURRENDER and not hand.pair:
            asked = (Action.SURRENDER,)
        for action, gain in _gains(values, asked):
            yield row, action, cards, chance, gain


@lru_cache(maxsize=8)
def _rows_of_sets(solver: HandSolver) -> NDArray[np.str_]:
    """The row of each set of cards."""
    held = (np.repeat(range(len(VALUES)), cards).tolist() for cards in solver.sets.cards)
    return np.array([total_row(solver.hands.hands[solver.hand_of(cards)]) for cards in held])


def _longer_hands(count: CardCount, against: UpCard) -> Iterator[tuple[str, F64]]:
    """For each row, the sums of `_curves` over its hands of three cards or more.

    They can only stand or hit, and with few decks they differ a good deal from two cards.
    """
    solver, values = against.solver, against.unsplit
    left, sizes = (against.shoe - solver.sets.cards).clip(0), solver.sets.cards.sum(axis=1)
    chances, hits = np.zeros(len(left)), values[:, HIT] == np.fmax.reduce(values, axis=1)
    for chance, cards in against.first_hands():
        chances[solver.set_of(cards)] = chance
    for size in range(2, sizes.max()):
        now = (sizes == size) & hits
        onward = left[now] * (chances[now] / left[now].sum(axis=1))[:, None]
        larger = solver.sets.larger[now]
        np.add.at(chances, larger[larger != NO_SET], onward[larger != NO_SET])
    gains, rows = (values[:, STAND] - values[:, HIT]) / TENTHS, _rows_of_sets(solver)
    asked = (sizes > 2) & (chances > 0) & ~np.isnan(gains)
    for row in {*rows[asked].tolist()} & {*ROWS}:
        own = asked & (rows == row)
        parts = np.ones(own.sum()), _count_with(solver.hands, count, left[own]), gains[own]
        yield row, np.array(parts) @ chances[own]


def _curves(hands: Hands, threshold: int, count: CardCount) -> dict[Question, list[F64]]:
    """For each question and each mean shoe: the count at that choice, and the gain."""
    solver, curves = off_the_top(hands, threshold).solver, defaultdict(list)
    shoes = (_mean_shoe(hands, count, true_count) for true_count in SOLVED)
    for shoe in (shoe for shoe in shoes if shoe.min() >= 1):
        for _, against in solver.by_up_card(shoe):
            sums: dict[tuple[str, Action], F64] = defaultdict(lambda: np.zeros(3))
            for row, action, cards, chance, gain in _questions(hands, threshold, against):
                seen = _count_with(hands, count, without(against.shoe, cards))
                sums[row, action] += chance * np.array([1, seen, gain])
            for row, longer in _longer_hands(count, against):
                sums[row, Action.STAND] += longer
            column = COLUMNS[UPS.index(VALUES[against.up])]
            for (row, action), (weight, *weighted) in sums.items():
                curves[row, column, action].append(np.array(weighted) / weight)
    return curves


def _crossings(curve: list[F64]) -> Iterator[tuple[float, bool]]:
    """Each count at which the gain changes its sign, and whether it falls there."""
    for (low, before), (high, after) in pairwise(curve):
        if (before > 0) != (after > 0):
            yield low + (high - low) * before / (before - after), bool(before > 0)


@lru_cache(maxsize=16)
def best_plays(hands: Hands, threshold: int, count: CardCount) -> list[IndexPlay]:
    """Every play that changes within the range, in the order of a chart."""
    if len({*count.tags}) == 1:
        raise UsageError(
            f"the tags {count.name} tell no card from another, so they have no indices"
        )
    low, middle, high = (
        _count_with(hands, count, _mean_shoe(hands, count, n)) for n in (-WIDEST, 0, WIDEST)
    )
    plays = []
    for question, curve in _curves(hands, threshold, count).items():
        if found := [*_crossings(curve)]:
            at, below = min(found, key=lambda crossing: abs(crossing[0] - middle))
            # A true count is rounded down from anywhere in its unit. A running count is whole.
            index = round(at) if count.is_balanced else ceil(at)
            if round(low) <= index <= round(high):
                plays.append(IndexPlay(*question, index, below))
    return sorted(
        plays, key=lambda p: ((INSURANCE, *ROWS).index(p.hand), COLUMNS.index(p.up), p.action)
    )
