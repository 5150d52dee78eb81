"""Exact mean results, for any cards in the shoe. Importing this loads numba.

A split hand is played as the same cards would be unsplit, and whoever splits splits again whenever
that is allowed. Analysts call this CDZ-.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from math import comb, prod

import numpy as np

from twentyone.events.money import TENTHS

from ....arrays import F64, I64, Bools
from ....rules import Action
from ..arrays import HandArrays, hand_arrays
from ..hands import ACTIONS, EMPTY, SPLIT, SURRENDER, Hands
from ..strategy import OPEN, Actions, actions_of
from .values import (
    BY_SIZE,
    FACTORS,
    KINDS,
    MOST_COPIES,
    NO_SET,
    CardSets,
    DealerSets,
    fill_values,
    new_work,
)

Legal = Sequence[Action]
ONE_MORE = [MOST_COPIES**value for value in range(KINDS)]
"""A set of cards is keyed by one number, with a digit for each value."""


def _counts(keys: Sequence[int]) -> I64:
    return np.asarray(np.array(keys)[:, None] // np.array(ONE_MORE) % MOST_COPIES)


@lru_cache(maxsize=8)
def _card_sets(hands: Hands) -> CardSets:
    numbers, held, larger = {0: 0}, [(0, EMPTY)], []
    for key, hand in held:  # the list grows meanwhile
        for more, after in zip(ONE_MORE, hands.add[hand], strict=True):
            if not hands.bust[after] and numbers.setdefault(key + more, len(held)) == len(held):
                held.append((key + more, after))
            larger.append(NO_SET if hands.bust[after] else numbers[key + more])
    cards = _counts([*numbers]).astype(np.uint8)
    return CardSets(cards, np.array(larger, np.int32).reshape(-1, KINDS))


@lru_cache(maxsize=256)
def _dealer_sets(hands: Hands, threshold: int, up: int) -> DealerSets:
    draws, first = hands.dealer_draws(threshold), hands.add[EMPTY][up]
    layer = {(0, first): 1}
    stops: dict[tuple[int, int], int] = {}
    while layer:
        onward: Counter[tuple[int, int]] = Counter()
        for (key, hand), ways in layer.items():
            for more, after in zip(ONE_MORE, hands.add[hand], strict=True):
                onward[key + more, after] += ways
        going_on = {place: n for place, n in onward.items() if not hands.ends_at_peek[place[1]]}
        layer = {place: n for place, n in going_on.items() if draws[place[1]]}
        stops |= {place: n for place, n in going_on.items() if not draws[place[1]]}
    kept = sorted((hand, key, n) for (key, hand), n in stops.items())
    final, keys, orderings = zip(*kept, strict=True)
    cards, (finals, counts) = _counts(keys), np.unique(final, return_counts=True)
    by_value = np.sort((cards + MOST_COPIES * np.arange(KINDS)) * (cards > 0))[:, 1 - FACTORS :]
    return DealerSets(
        factors=np.column_stack([BY_SIZE + cards.sum(axis=1), by_value]).astype(np.uint16),
        orderings=np.array(orderings, np.float64),
        stops=np.append(0, counts.cumsum()),
        most_cards=int(cards.sum(axis=1).max()),
        finals=finals.astype(np.uint16),
        with_hole=np.array(hands.add[first], np.uint16),
    )


def fresh_shoe(hands: Hands) -> F64:
    """How many cards of each value a whole shoe has. A mean shoe may have fractions of cards."""
    return np.bincount(hands.value_of, minlength=KINDS).astype(np.float64) * hands.game.decks


def _second_cards(pending: int, room: int) -> Iterator[tuple[int, int, int]]:
    """Each way for split hands to get their second cards, while so many more splits are allowed.

    It is given as how many cards split again, how many are of another value, and how many hands
    are left to take any card at all.
    """
    if not (pending and room):
        yield 0, 0, pending
        return
    for same, others, free in _second_cards(pending + 1, room - 1):
        yield same + 1, others, free
    for same, others, free in _second_cards(pending - 1, room):
        yield same, others + 1, free


class HandSolver:
    """Values one policy against one dealer. Open choices get composition-dependent best play."""

    def __init__(self, hands: Hands, threshold: int, actions: Actions | None = None) -> None:
        self.hands, self.threshold, self.sets = hands, threshold, _card_sets(hands)
        self.arrays: HandArrays = hand_arrays(hands, threshold, actions or actions_of(hands, None))
        self._legal: dict[str, Bools] = {}

    def legal(self, up: int) -> Bools:
        """Which actions are legal for each hand against this up card, with no room to split."""
        hands, timing = self.hands, self.hands.surrender[up]
        if timing not in self._legal:
            rows = (hands.against(legal, up) for legal, _ in hands.legal)
            self._legal[timing] = np.array([[each in row for each in ACTIONS] for row in rows])
        return self._legal[timing]

    def set_of(self, values: Sequence[int]) -> int:
        """The number of the set that holds the cards of these columns."""
        return reduce(lambda found, value: int(self.sets.larger[found, value]), values, 0)

    def hand_of(self, values: Sequence[int]) -> int:
        return reduce(lambda found, value: self.hands.add[found][value], values, EMPTY)

    def edge(self, shoe: F64) -> float:
        """The dealer's edge in the next round from this shoe."""
        return -sum(chance * each.whole_round() for chance, each in self.by_up_card(shoe)) / TENTHS

    def by_up_card(self, shoe: F64) -> Iterator[tuple[float, "UpCard"]]:
        for up in np.flatnonzero(shoe).tolist():
            yield float(shoe[up] / shoe.sum()), UpCard(self, without(shoe, [up]), up)


def without(shoe: F64, values: Sequence[int]) -> F64:
    return shoe - np.bincount(np.array(values, np.int64), minlength=KINDS)


class UpCard:
    """Values in tenths against one up card, from a shoe that still has the player's cards."""

    def __init__(self, solver: HandSolver, shoe: F64, up: int, root: Sequence[int] = ()) -> None:
        """Only hands that hold the cards of `root` can be asked about."""
        self.solver, self.shoe, self.up, self._root = solver, shoe, up, root
        self._dealer = _dealer_sets(solver.hands, solver.threshold, up)
        self._policy = np.ascontiguousarray(solver.arrays.actions[:, 0, up])
        self._splits: dict[tuple[int, int], float] = {}

    def values_from(
        self, cards: Sequence[int], hand: int, shoe: F64, guide: F64 | None = None
    ) -> F64:
        solver = self.solver
        guide = np.empty((len(solver.sets.cards), 0)) if guide is None else guide
        work = new_work(solver.sets, self._dealer, solver.set_of(cards), hand)
        choosing = solver.legal(self.up), self._policy, guide
        fill_values(solver.arrays, *choosing, solver.sets, self._dealer, shoe, work)
        return work.values

    @cached_property
    def unsplit(self) -> F64:
        return self.values_from(self._root, self.solver.hand_of(self._root), self.shoe)

    def _one_split_hand(self, value: int, half: int, more_gone: int) -> tuple[float, float]:
        """A split hand's value jointly with so many more cards of its value turning up elsewhere.

        It comes for any second card, and for one of another value.
        """
        shoe = without(self.shoe, [value] * 2)
        if more_gone > shoe[value]:
            return 0, 0
        chance = prod((shoe[value] - n) / (shoe.sum() - n) for n in range(more_gone))
        shoe[value] -= more_gone
        own = shoe + (np.arange(KINDS) == value)
        values = self.values_from([value], half, own, self.unsplit)
        with_second = self.solver.sets.larger[self.solver.set_of([value])]
        seconds = np.fmax.reduce(values[with_second], axis=1)
        parts = np.where(shoe > 0, seconds, 0) * shoe * chance / shoe.sum()
        return float(parts.sum()), float(parts.sum() - parts[value])

    def split(self, value: int, hands_in_play: int = 1) -> float:
        """The value of splitting a pair, and of splitting it again whenever that is allowed."""
        if (value, hands_in_play) in self._splits:
            return self._splits[value, hands_in_play]
        hands, actions = self.solver.hands, self.solver.arrays.actions
        half = hands.after[self.solver.hand_of([value] * 2)][SPLIT]
        again = hands.add[half][value]
        resplits = SPLIT in hands.options[again] and actions[again, 1, self.up] in (OPEN, SPLIT)
        one_hand = lru_cache(lambda more_gone: self._one_split_hand(value, half, more_gone))

        def jointly(same: int, others: int, kind: int) -> float:
            """By inclusion and exclusion: a card of another value is any card but the pair's."""
            return sum(
                (-1) ** k * comb(others, k) * one_hand(same + k)[kind] for k in range(others + 1)
            )

        room = hands.game.max_hands - hands_in_play - 1 if resplits else 0
        worth = sum(
            (others and others * jointly(same, others - 1, 1))
            + (free and free * jointly(same, others, 0))
            for same, others, free in _second_cards(2, room)
        )
        return self._splits.setdefault((value, hands_in_play), worth)

    def goes_on(self, cards: Sequence[int]) -> float:
        """The chance that the peek does not end the round, with these cards in the hand."""
        left = without(self.shoe, cards)
        peeked = self.solver.arrays.ends_at_peek[self._dealer.with_hole]
        return float(1 - left[peeked].sum() / left.sum())

    def first_hands(self) -> Iterator[tuple[float, tuple[int, int]]]:
        """Each two cards that the player can be dealt, with their chance."""
        shoe, total = self.shoe.tolist(), float(self.shoe.sum())
        for first in range(KINDS):
            for second in range(first, KINDS):
                ways = shoe[first] * (shoe[second] - 1 if first == second else 2 * shoe[second])
                if ways > 0:
                    yield ways / (total * (total - 1)), (first, second)

    def _before_any_draw(self, cards: Sequence[int], hand: int) -> tuple[float, float]:
        """What the hand is paid by the hole cards that end the round at the peek, and by all."""
        arrays, dealers = self.solver.arrays, self._dealer.with_hole
        left = without(self.shoe, cards)
        paid = left * arrays.pay[hand, dealers] / left.sum()
        return float(paid[arrays.ends_at_peek[dealers]].sum()), float(paid.sum())

    def _early_surrender(self, cards: Sequence[int]) -> float | None:
        """The value of surrendering these two cards before the peek, if that is allowed."""
        hands, hand = self.solver.hands, self.solver.hand_of(cards)
        if hands.surrender[self.up] != "early" or SURRENDER not in hands.options[hand]:
            return None
        return self._before_any_draw(cards, hands.after[hand][SURRENDER])[1]

    def whole_round(self) -> float:
        """The mean result of a round against this up card."""
        solver, has_room, worth = self.solver, self.solver.hands.game.max_hands > 1, 0.0
        for chance, cards in self.first_hands():
            hand = solver.hand_of(cards)
            action = solver.arrays.actions[hand, int(has_room), self.up]
            played = float(np.fmax.reduce(self.unsplit[solver.set_of(cards)]))
            if has_room and SPLIT in solver.hands.options[hand] and action in (OPEN, SPLIT):
                played = max(self.split(cards[0]), played if action == OPEN else -np.inf)
            played += self._before_any_draw(cards, hand)[0]
            if action in (OPEN, SURRENDER) and (early := self._early_surrender(cards)) is not None:
                played = max(early, played if action == OPEN else -np.inf)
            worth += chance * played
        return worth

    def choices(
        self, cards: Sequence[int], legal: Legal, hand: int | None = None, in_play: int = 1
    ) -> dict[Action, float]:
        """Each legal action's value in stakes, given that the peek has not ended the round.

        Where early surrender is legal, the values are those before the peek.
        With `hand`, the cards are played as that hand, and not as an unsplit one.
        """
        values = self.unsplit if hand is None else self.values_from(cards, hand, self.shoe)
        row, scale = values[self.solver.set_of(cards)], TENTHS * self.goes_on(cards)
        worth = dict(zip(ACTIONS, row.tolist(), strict=True))
        if Action.SPLIT in legal:
            worth[Action.SPLIT] = float(self.split(cards[0], in_play))
        is_first = Action.SURRENDER in legal and len(cards) == 2 and in_play == 1
        if is_first and (early := self._early_surrender(cards)) is not None:
            peeked = self._before_any_draw(cards, self.solver.hand_of(cards))[0]
            worth = {action: value + peeked for action, value in worth.items()}
            worth[Action.SURRENDER], scale = early, TENTHS
        return {action: worth[action] / scale for action in legal}
