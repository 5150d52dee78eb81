"""Blackjack's compile step: every hand that the reducers can make, and what they say of it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..basics import MAX_HAND_TOTAL, MAX_HANDS, USER_FAULTS, GameError, LimitError, TwentyOneError
from ..games import Blackjack, Hand
from ..rules import Action, CardDeck
from .codes import CARDS, CODE_COUNT, codebook_of

VALUES = range(1, 11)
ACTIONS = tuple(Action)[:5]
HIT, STAND, DOUBLE, SPLIT, SURRENDER, BUSTS = range(6)
"""Actions by their place in `Action`, and last what a bust hand does in place of one."""
EMPTY = 0


class Situation(NamedTuple):
    """A hand with two or more legal actions."""

    hand: Hand
    legal: tuple[Action, ...]


class Hands:
    """Hands are numbered from the empty one. Lists are by hand, and a value v has column v - 1."""

    def __init__(self, game: Blackjack) -> None:
        self.game = game
        self.hands = [Hand()]
        self.numbers = {Hand(): EMPTY}
        self.add: list[list[int]] = []
        self.after: list[list[int]] = []
        self.legal: list[tuple[tuple[Action, ...], ...]] = []
        """Without room for another hand, and with it. It is empty where nothing is to be done."""
        for number, hand in enumerate(self.hands):  # the list grows meanwhile
            is_over = game.is_bust(hand) or hand.surrendered
            self.add.append(
                [number if is_over else self._number(game.add(hand, v)) for v in VALUES]
            )
            self.legal.append(legal := (self._legal(hand, False), self._legal(hand, True)))
            self.after.append(
                [
                    self._number(game.after(hand, a)) if a in sum(legal, ()) else number
                    for a in ACTIONS
                ]
                + [number]
            )
        self.value_of = [VALUES.index(game.value(card)) for card in CARDS]
        self.bust = [bool(game.is_bust(hand)) for hand in self.hands]
        self.natural = [bool(game.is_natural(hand)) for hand in self.hands]
        self.stands = [bool(game.stands(hand)) for hand in self.hands]
        self.ends_at_peek = [bool(game.ends_at_peek(hand)) for hand in self.hands]
        self.dealers = [n for n, hand in enumerate(self.hands) if _could_be_the_dealers(hand)]
        self.pay = [self._pays(hand) for hand in self.hands]
        """By the player's hand, and the dealer's place in `dealers`."""
        self.highest = max(hand.total for hand in self.hands)
        # Each card adds a point or more. A hand also has a split, a double, its end and its pay.
        self.longest = (game.max_hands + 1) * (self.highest + 4) + 4

    def _number(self, hand: Hand) -> int:
        if self.numbers.setdefault(hand, len(self.hands)) == len(self.hands):
            self.hands.append(hand)
            if not 0 <= hand.total <= MAX_HAND_TOTAL:
                raise LimitError(
                    f"{self.game.name} reaches {hand}, and totals go up to {MAX_HAND_TOTAL}"
                )
            if len(self.hands) > MAX_HANDS:
                raise LimitError(f"{self.game.name} has more than {MAX_HANDS:,} different hands")
        return self.numbers[hand]

    def _legal(self, hand: Hand, has_room: bool) -> tuple[Action, ...]:
        if self.game.is_bust(hand) or hand.surrendered:
            return ()
        if hand.size < 2:
            return (Action.HIT,)
        legal = tuple(self.game.actions(hand, has_room))
        if not legal or not {*legal} <= {*ACTIONS} or (Action.SPLIT in legal and not has_room):
            raise ValueError(f"{hand} cannot have the actions {legal}")
        return legal

    def _pays(self, hand: Hand) -> list[int]:
        if hand.size < 2:
            return [self.game.amounts[0]] * len(self.dealers)
        pays = [self.game.pay(hand, self.hands[dealer]) for dealer in self.dealers]
        if unlisted := {*pays} - {*self.game.amounts}:
            raise ValueError(f"{hand} can be paid {unlisted.pop()!r}, which is not in its amounts")
        return pays

    def dealer_draws(self, threshold: int) -> list[bool]:
        return [
            not bust and (hand.size < 2 or bool(self.game.dealer_draws(hand, threshold)))
            for hand, bust in zip(self.hands, self.bust, strict=True)
        ]

    @cached_property
    def situations(self) -> Sequence[Situation]:
        """Those that legal play can reach, in the order in which a log's chart has them."""
        reached, found = [EMPTY], set()
        for number in reached:  # the list grows meanwhile
            found |= {
                Situation(self.hands[number], each) for each in self.legal[number] if each[1:]
            }
            for action in {ACTIONS.index(each) for each in sum(self.legal[number], ())}:
                after = self.after[number][action]
                onward = self.add[after] if action in (HIT, DOUBLE) else [after] * (action == SPLIT)
                reached += {*onward} - {*reached}
        return sorted(found, key=lambda each: (each.hand, len(each.legal), each.legal))


def _could_be_the_dealers(hand: Hand) -> bool:
    return hand.size >= 2 and not (hand.split or hand.doubled or hand.surrendered)


@lru_cache(maxsize=16)
def hands_of(game: Any) -> Hands:
    """The game's hands. Whatever goes wrong in its reducers becomes a `GameError`."""
    try:
        if game.source != CardDeck(game.decks):
            raise ValueError(f"a variant of blackjack is dealt from whole decks, not {game.source}")
        if len(codebook_of(game).events) > CODE_COUNT:
            raise ValueError("it has more than ten amounts")
        hands = Hands(game)
        for threshold in game.thresholds:
            hands.dealer_draws(threshold)
    except TwentyOneError:
        raise
    except USER_FAULTS as error:
        raise GameError(f"{game.name} fails: {type(error).__name__}: {error}") from error
    return hands
