"""The solver's kernel: what each action is worth for every set of cards that a hand can hold.

A value counts only the deals that go on after the dealer's peek, and is not divided by their
chance. That keeps every value linear in the chances of the cards.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from ....arrays import F64, I8, I32, I64, U8, U16, Bools
from ....jit import inlined, inlined_part, kernel, kernel_part, signed
from ..arrays import HandArrays
from ..hands import ACTIONS, DOUBLE, HIT, STAND, VALUES
from ..strategy import OPEN

KINDS = len(VALUES)
MOST_COPIES = 32
FACTORS = 8  # a size and seven values: cards of eight values would pass the highest total
BY_SIZE = KINDS * MOST_COPIES
SETS_AT_ONCE = 64
NO_SET = -1


class CardSets(NamedTuple):
    """Every set of cards that is not bust, from the smallest up. Set 0 is empty."""

    cards: U8
    """By set and value: how many such cards the set has."""
    larger: I32
    """By set and value: the set with one more such card."""


class DealerSets(NamedTuple):
    """For one up card, every set of further cards that the dealer can stop on."""

    factors: U16
    """By set, the places in `falling` of its factors: for its size, and for each value in it."""
    orderings: F64
    stops: I64
    """The sets are in order of their final hand. Those of each hand start and stop here."""
    most_cards: int
    finals: U16
    """The hands that the dealer can stop on."""
    with_hole: U16
    """By value: the dealer's hand with that hole card."""


class Work(NamedTuple):
    """Working arrays for one call. Python allocates them, since that is slow to compile."""

    held: I32
    """By set: the hand that it makes, or -1 if play does not reach it."""
    tried: Bools
    """By set and action."""
    waits: Bools
    """By set: whether the dealer may have to play against it."""
    wanted: I32
    """Room for a list of the sets that wait for the dealer."""
    odds: F64
    """By set: the chance of each of the dealer's final hands."""
    best: F64
    """By set: the value of its best action."""
    values: F64
    left: F64
    """How many cards of each value are in the shoe just now, and last their total."""
    falling: F64
    left_by_lane: F64
    sums: F64


@kernel_part
def _add_sets(factors: U16, orderings: F64, start: int, stop: int, f: F64, sums: F64) -> None:
    """Adds the chance of each of these sets, in every lane. `f` has the falling factorials."""
    for each in range(uint64(start), uint64(stop)):
        a, b, c, d = factors[each, 0], factors[each, 1], factors[each, 2], factors[each, 3]
        e, g, h, i = factors[each, 4], factors[each, 5], factors[each, 6], factors[each, 7]
        ways = orderings[each]
        for n in range(len(sums)):
            first_half = ways * f[a, n] * f[b, n] * f[c, n] * f[d, n]
            sums[n] += first_half * (f[e, n] * f[g, n] * f[h, n] * f[i, n])


@kernel_part
def _dealer_odds(dealer: DealerSets, cards: U8, shoe: F64, wanted: I32, work: Work) -> None:
    """Fills in the odds of the wanted sets, several side by side.

    The chance of a dealer's set is its orderings times a product of falling factorials. `falling`
    has those by value and copies, and then by size, one over that of all the cards.
    """
    falling, left, sums, factors = work.falling, work.left_by_lane, work.sums, dealer.factors
    for first in range(0, len(wanted), SETS_AT_ONCE):
        some = wanted[first : first + SETS_AT_ONCE]
        for lane, each in enumerate(some):
            left[KINDS, lane] = 0
            for value in range(KINDS):
                left[value, lane] = shoe[value] - cards[each, value]
                left[KINDS, lane] += left[value, lane]
        for copies in range(dealer.most_cards):
            for value in range(KINDS):
                row = value * MOST_COPIES + copies
                for lane in range(SETS_AT_ONCE):
                    falling[row + 1, lane] = falling[row, lane] * max(0, left[value, lane] - copies)
            for lane in range(SETS_AT_ONCE):
                ways = max(1, left[KINDS, lane] - copies)
                falling[BY_SIZE + copies + 1, lane] = falling[BY_SIZE + copies, lane] / ways
        for place in range(len(dealer.finals)):
            sums[:] = 0
            start, stop = dealer.stops[place], dealer.stops[place + 1]
            _add_sets(factors, dealer.orderings, start, stop, falling, sums)
            for lane, each in enumerate(some):
                work.odds[each, place] = sums[lane]


@inlined_part
def _finish(hands: HandArrays, dealer: DealerSets, work: Work, hand: int, card_set: int) -> float:
    """The value of a finished hand, with `work.left` in the shoe."""
    worth = 0.0
    if not hands.stands[hand]:
        for value, other in enumerate(dealer.with_hole):
            worth += work.left[value] * hands.pay[hand, other] * (not hands.ends_at_peek[other])
        return float(worth / max(1, work.left[KINDS]))
    for place, other in enumerate(dealer.finals):
        worth += work.odds[card_set, place] * hands.pay[hand, other]
    return worth


@inlined
def _draw(
    hands: HandArrays, dealer: DealerSets, work: Work, hand: int, larger: I32, plays_on: bool
) -> float:
    """The mean value of taking one more card."""
    worth, total = 0.0, work.left[KINDS]
    for value in range(KINDS):
        ways = work.left[value]
        if ways > 0:
            work.left[value], work.left[KINDS] = ways - 1, total - 1
            if plays_on and larger[value] != NO_SET:
                worth += ways * work.best[larger[value]]
            else:
                worth += ways * _finish(
                    hands, dealer, work, signed(hands.add[hand, value]), signed(larger[value])
                )
            work.left[value], work.left[KINDS] = ways, total
    return float(worth / max(1, total))


@kernel_part
def _choose(legal: Bools, fixed: int, guide: F64, tried: Bools) -> None:
    """Marks the policy's action, or else the best by the guide, or else every legal one."""
    for action in range(len(guide) if fixed == OPEN else 0):
        if legal[action] and (fixed == OPEN or guide[action] > guide[fixed]):
            fixed = action
    for action in range(len(tried)):
        tried[action] = legal[action] if fixed == OPEN else action == fixed


@kernel_part
def _work_back(
    hands: HandArrays, sets: CardSets, dealer: DealerSets, shoe: F64, work: Work
) -> None:
    """Fills in the values of the tried actions, from the largest set down."""
    held, tried, values = work.held, work.tried, work.values
    for each in range(len(held) - 1, -1, -1):
        if held[each] < 0:
            continue
        work.left[KINDS] = 0
        for value in range(KINDS):
            work.left[value] = shoe[value] - sets.cards[each, value]
            work.left[KINDS] += work.left[value]
        for action in range(tried.shape[1]):
            if tried[each, action]:
                after = signed(hands.after[held[each], action])
                if action in (HIT, DOUBLE):
                    worth = _draw(hands, dealer, work, after, sets.larger[each], action == HIT)
                else:
                    worth = _finish(hands, dealer, work, after, each)
                values[each, action], work.best[each] = worth, max(work.best[each], worth)


@kernel
def fill_values(
    hands: HandArrays,
    legal: Bools,
    policy: I8,
    guide: F64,
    sets: CardSets,
    dealer: DealerSets,
    shoe: F64,
    work: Work,
) -> None:
    """Fills in `work.values`: by set and action, in tenths. An action that is not tried is NaN.

    `shoe` still has the root's cards. `legal` and `policy` are by hand, and leave no room to split.
    `guide` is by set and action, and may have no columns.
    """
    held, tried, waits, count = work.held, work.tried, work.waits, 0
    for each in range(len(held)):
        hand = held[each]
        if hand >= 0:
            _choose(legal[hand], policy[hand], guide[each], tried[each])
            waits[each] |= tried[each, STAND]
            for value in range(KINDS):
                larger = sets.larger[each, value]
                if larger != NO_SET and shoe[value] > sets.cards[each, value]:
                    waits[larger] |= tried[each, DOUBLE]
                    held[larger] = hands.add[hand, value] if tried[each, HIT] else held[larger]
        work.wanted[count] = each
        count += waits[each]
    _dealer_odds(dealer, sets.cards, shoe, work.wanted[:count], work)
    _work_back(hands, sets, dealer, shoe, work)


def new_work(sets: CardSets, dealer: DealerSets, root: int, root_hand: int) -> Work:
    """The working arrays for valuing the set `root`, whose hand is `root_hand`, and all beyond."""
    count = len(sets.cards)
    held = np.full(count, -1, np.int32)
    held[root] = root_hand
    return Work(
        held=held,
        tried=np.zeros((count, len(ACTIONS)), np.bool_),
        waits=np.zeros(count, np.bool_),
        wanted=np.empty(count, np.int32),
        odds=np.empty((count, len(dealer.finals))),
        best=np.full(count, -np.inf),
        values=np.full((count, len(ACTIONS)), np.nan),
        left=np.empty(KINDS + 1),
        falling=np.ones((BY_SIZE + MOST_COPIES, SETS_AT_ONCE)),
        left_by_lane=np.zeros((KINDS + 1, SETS_AT_ONCE)),
        sums=np.empty(SETS_AT_ONCE),
    )
