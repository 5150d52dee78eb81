"""Works out the best index plays with the solver. Importing this loads numba.

The mean shoe at each of some true counts is solved, which gives what each play gains for each hand.
Those gains are then summed by the count that the player has while holding that hand, over all the
depths at which a round can start. A play's index is the count that divides them best.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, gcd

import numpy as np
from numpy.typing import NDArray

from twentyone.events.money import TENTHS

from ....arrays import F64
from ....errors import UsageError
from ....rules import Action
from ..codes import CARD_COUNT
from ..hands import HIT, STAND, VALUES, Hands
from ..shoe import FEWEST_CARDS, cut_of, size_of
from ..solver.best_play import Values, best_of, insurance_values, off_the_top
from ..solver.up_cards import HandSolver, UpCard, fresh_shoe, without
from ..solver.values import NO_SET
from ..strategy import COLUMNS, INSURANCE, ROWS, UP_OF, UPS, rows_for
from .counts import CardCount
from .indices import QUESTIONS, IndexPlay

WIDEST = 10
"""Indices are kept up to this true count either way, or over the like range of a running count."""
SOLVED = range(-15, 16, 3)  # It is wider, since the cards in the hand shift the count.
ASKED = (*QUESTIONS, Action.INSURE)
CARDS_A_ROUND = 5.4
MOST_DEPTHS = 48
"""A deep shoe is sampled at no more than this many depths."""
DEVIATIONS, STEPS = 4, 48
"""A running count is followed this many standard deviations either way, in this many steps."""
RAREST_HAND = 1e-6
FINEST_TAGS = 2
"""Hands share work if their sums of tags round alike, at this many steps to a deviation."""


def _mean_shoe(cards: F64, tags: F64, true_count: float) -> F64:
    """A shoe of the same size, in the mean proportions of the unseen cards at this count.

    The shoe keeps its size at any depth. The unseen cards are a random part of it, so a card in the
    player's hand changes the odds as much late in a shoe as it does off the top.
    """
    shares = cards / cards.sum()
    centred = tags - shares @ tags
    shoe: F64 = cards * (1 - true_count * TENTHS / CARD_COUNT * centred / (shares @ centred**2))
    return shoe


def _gains(values: Values) -> Iterator[tuple[Action, float]]:
    """What each action gains over the best of those that are considered after it."""
    left = dict(values)
    for action in (each for each in QUESTIONS if each in values):
        value = left.pop(action)
        if left:
            yield action, value - max(left.values())


def _first_gains(against: UpCard, cards: tuple[int, int]) -> Iterator[tuple[Action, float, bool]]:
    """Each action for two cards, its gain, and whether their own row of the chart decides it."""
    hands, up = against.solver.hands, against.up
    if hands.insurable[up]:
        unseen = without(against.shoe, cards)
        yield Action.INSURE, insurance_values(hands, unseen, up)[Action.INSURE], True
    hand = hands.hands[number := against.solver.hand_of(cards)]
    row, legal = rows_for(hand)[0], hands.first_actions(number, up)
    if len(legal) < 2 or row not in ROWS:
        return
    asked: tuple[Action, ...] = QUESTIONS
    values, goes_on = against.choices(cards, legal), against.goes_on(cards)
    if hand.pair:  # Unless the chart splits a pair, its total's row answers the other questions.
        chart = off_the_top(hands, against.solver.threshold).strategy.rows
        is_split = chart[row][UPS.index(VALUES[up])] in ("P", "Rp")
        asked = (Action.SURRENDER, Action.SPLIT) if is_split else (Action.SPLIT,)
    elif best_of(values) == Action.SURRENDER:
        asked = (Action.SURRENDER,)
    for action, gain in _gains(values):
        yield action, gain * goes_on, action in asked


def _gains_and_chances(fresh: UpCard, against: UpCard) -> tuple[F64, F64]:
    """By set of cards and action: the gain in `against` or NaN, and the chance of that choice.

    Hands of three cards or more are asked only whether to stand. With few decks their answer
    differs a good deal from that of two cards.
    """
    solver, values, sets = against.solver, against.unsplit, against.solver.sets
    left, sizes = (fresh.shoe - sets.cards).clip(0), sets.cards.sum(axis=1)
    chances, hits = np.zeros(len(left)), values[:, HIT] == np.fmax.reduce(values, axis=1)
    for chance, cards in fresh.first_hands():
        chances[solver.set_of(cards)] = chance
    for size in range(2, sizes.max()):
        now = (sizes == size) & hits
        onward = left[now] * (chances[now] / left[now].sum(axis=1))[:, None]
        larger = sets.larger[now]
        np.add.at(chances, larger[larger != NO_SET], onward[larger != NO_SET])
    gains, is_asked = np.full((len(left), len(ASKED)), np.nan), np.zeros((len(left), len(ASKED)))
    gains[:, ASKED.index(Action.STAND)] = (values[:, STAND] - values[:, HIT]) / TENTHS
    is_asked[:, ASKED.index(Action.STAND)] = sizes > 2
    for _, cards in against.first_hands():
        for action, gain, asked in _first_gains(against, cards):
            place = solver.set_of(cards), ASKED.index(action)
            gains[place], is_asked[place] = gain, asked
    return gains, is_asked * ~np.isnan(gains) * (chances * (chances > RAREST_HAND))[:, None]


@lru_cache(maxsize=8)
def _rows_of_sets(solver: HandSolver) -> NDArray[np.str_]:
    """The chart's row for each set of cards."""
    held = (np.repeat(range(len(VALUES)), cards).tolist() for cards in solver.sets.cards)
    return np.array([rows_for(solver.hands.hands[solver.hand_of(cards)])[0] for cards in held])


def _unseen_tags(count: CardCount, size: int, tag_sum: int) -> tuple[F64, F64, F64]:
    """What may be unseen while `size` cards lie on the table, whose tags add up to `tag_sum`.

    Each case is given as a number of unseen cards, the sum of their tags, and a weight. That sum is
    taken as normal over the values that it can have, with the variance of a draw from the shoe.
    """
    cut, rest = cut_of(count.game), size_of(count.game) - size
    stride = 1 + cut // MOST_DEPTHS
    gone = np.array([0, *range(FEWEST_CARDS, min(cut, rest - 1), stride)])[:, None]
    rounds = np.where(gone == 0, 1, stride / CARDS_A_ROUND)
    total, unseen = sum(count.by_card) * count.game.decks - tag_sum, rest - gone
    deviation = np.sqrt(np.var(count.by_card) * gone * unseen / rest).clip(1e-9)
    unit = gcd(*(tag - count.tags[0] for tag in count.tags))
    mean, base = total * gone / rest, count.tags[0] * gone
    steps = np.ceil(DEVIATIONS * deviation / STEPS / unit) * np.arange(-STEPS, STEPS + 1)
    sums = base + unit * (np.round((mean - base) / unit) + steps)
    scores = (sums - mean) / deviation
    density = np.exp(-(scores**2) / 2) * (abs(scores) <= DEVIATIONS)
    weights = rounds * density / density.sum(axis=1, keepdims=True).clip(1e-9)
    kept = weights > 0
    return np.broadcast_to(unseen, kept.shape)[kept], total - sums[kept], weights[kept]


def _weights(count: CardCount, counts: range, size: int, tag_sum: int, solved: F64) -> F64:
    """Two tables, indexed by count and mean shoe, for when these cards are on the table.

    The first has the shoe's weight at that count. The second has that weight times the variance of
    the unseen cards' mean tag. `solved` has that mean in each mean shoe, and falls. A case that
    lies between two of the shoes is shared between them.
    """
    unseen, tags, weights = _unseen_tags(count, size, tag_sum)
    running = count.start + sum(count.by_card) * count.game.decks - tags
    at = running * CARD_COUNT // (TENTHS * (unseen if count.is_balanced else CARD_COUNT))
    variance = np.var(count.by_card) * (1 / unseen - 1 / (size_of(count.game) - size))
    place = np.interp(-tags / unseen, -solved, np.arange(len(solved)))
    lower, width = place.astype(int), len(solved) + 1
    cell = (at - counts.start).clip(-1, len(counts)).astype(int) * width + width + lower
    cells, shares = np.append(cell, cell + 1), np.array([lower + 1 - place, place - lower])
    sums = [
        np.bincount(cells, (shares * each).ravel(), (len(counts) + 2) * width)
        for each in (weights, weights * variance)
    ]
    return np.array(sums, np.float64).reshape(2, -1, width)[:, 1:-1, :-1]


def _gains_by_count(solver: HandSolver, count: CardCount, counts: range, up: int) -> F64:
    """By set of cards, action and count: what taking the action gains over a whole shoe.

    A mean shoe's gain is an average over the counts that its later cards could reach. A player
    knows the count, so what that spread adds to a curved gain is taken off again.
    """
    tags, cards = np.array(count.tags, np.float64), without(fresh_shoe(solver.hands), [up])
    shoes = [shoe for n in SOLVED if (shoe := _mean_shoe(cards, tags, n)).min() >= 1]
    fresh, shoe_tags = UpCard(solver, cards, up), np.array(shoes) @ tags
    solutions = [_gains_and_chances(fresh, UpCard(solver, each, up)) for each in shoes]
    gains, chances = np.stack(solutions, axis=-1)
    quadratic = np.linalg.pinv(np.vander(shoe_tags, 3))[0] * (len(shoes) > 2)
    curvature = np.nan_to_num(gains @ quadratic)[..., None]
    unit = gcd(*count.tags) * ceil(tags.std() / gcd(*count.tags) / FINEST_TAGS)
    tag_sums = unit * np.round(solver.sets.cards @ tags / unit)
    held = np.column_stack([solver.sets.cards.sum(axis=1), tag_sums]).astype(int)
    by_count = np.zeros((*gains.shape[:2], len(counts)))
    for size, tag_sum in np.unique(held[chances.any(axis=(1, 2))], axis=0).tolist():
        own, left = np.flatnonzero((held == (size, tag_sum)).all(axis=1)), cards.sum() - size
        solved = (shoe_tags - tag_sum) / left
        weights, spread = _weights(count, counts, size + 1, tag_sum + count.tags[up], solved)
        by_count[own] = (chances[own] * np.nan_to_num(gains[own])) @ weights.T
        by_count[own] -= curvature[own] * left**2 * (chances[own] @ spread.T)
    return by_count


def _best_index(counts: range, gains: F64) -> tuple[int, bool] | None:
    """The index that loses least, and whether the action is for counts below it.

    There is none if one answer is best at every count that comes up.
    """
    reached, gains = np.array(counts)[gains != 0], gains[gains != 0]
    is_above = np.arange(len(gains)) >= np.arange(len(gains) + 1)[:, None]
    losses = np.array([is_above != (gains > 0), is_above == (gains > 0)]) @ abs(gains)
    below, place = np.unravel_index(losses.argmin(), losses.shape)
    return (int(reached[place]), bool(below)) if 0 < place < len(gains) else None


def _counts_in_range(count: CardCount) -> range:
    """The counts that an index can have, and the one below them."""
    if count.is_balanced:
        return range(-WIDEST - 1, WIDEST + 1)
    gone = cut_of(count.game) / 2
    middle = (count.start + gone * sum(count.by_card) / CARD_COUNT) / TENTHS
    reach = WIDEST * (size_of(count.game) - gone) / CARD_COUNT
    return range(round(middle - reach) - 1, round(middle + reach) + 1)


@lru_cache(maxsize=16)
def best_plays(hands: Hands, threshold: int, count: CardCount) -> list[IndexPlay]:
    """Every play that changes within the range, in the order of a chart."""
    if len({*count.tags}) == 1:
        raise UsageError(
            f"the tags {count.name} tell no card from another, so they have no indices"
        )
    solver, counts, plays = off_the_top(hands, threshold).solver, _counts_in_range(count), []
    rows = _rows_of_sets(solver)
    for column, up in UP_OF.items():
        gains = _gains_by_count(solver, count, counts, VALUES.index(up))
        sums = {(INSURANCE, Action.INSURE): gains[:, ASKED.index(Action.INSURE)].sum(axis=0)}
        for row in ROWS:
            own = gains[rows == row].sum(axis=0)
            sums |= {(row, action): own[ASKED.index(action)] for action in QUESTIONS}
        for (row, action), by_count in sums.items():
            if index := _best_index(counts, by_count):
                plays.append(IndexPlay(row, column, action, *index))
    return sorted(
        plays, key=lambda p: ((INSURANCE, *ROWS).index(p.hand), COLUMNS.index(p.up), p.action)
    )
