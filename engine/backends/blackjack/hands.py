"""Blackjack's compile step: every hand that the reducers can make, and their answers for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from attrs import astuple

from ...errors import USER_FAULTS, GameError, LimitError, TwentyOneError
from ...games import Blackjack, Hand
from ...limits import MAX_HAND_TOTAL, MAX_HANDS, MAX_PAYOFF
from ...numbering import Numbering
from ...rules import Action, CardDeck, cached_by_game
from .codes import CARDS, CODE_COUNT, codebook_of

VALUES = range(1, 11)
ACTIONS = tuple(Action)[:5]
HIT, STAND, DOUBLE, SPLIT, SURRENDER, BUSTS = range(6)
"""Each action's place in `Action`. `BUSTS` is what a bust hand does in place of an action."""
EMPTY = 0
ACTION_AT = (*ACTIONS, Action.STAND)
"""The action for each of those numbers. A bust hand may still be offered insurance."""


class Situation(NamedTuple):
    """A hand with two or more legal actions."""

    hand: Hand
    legal: tuple[Action, ...]


def without_surrender(legal: tuple[Action, ...]) -> tuple[Action, ...]:
    return tuple(action for action in legal if action != Action.SURRENDER) or legal


class Hands:
    """Every hand of one game, numbered from the empty hand, with the reducers' answers in lists.

    Lists are indexed by hand, and a card of value v has column v - 1.

    Rules that no table could play are refused here. `assumptions.py` has what the fast paths add.
    """

    def __init__(self, game: Blackjack) -> None:
        self.game = game
        self._check_settings()
        self.value_of = [VALUES.index(game.value(card)) for card in CARDS]
        self.insurable = [bool(game.offers_insurance(up)) for up in VALUES]
        self.surrender = [game.surrender_against(up) for up in VALUES]
        self._require(
            {*self.surrender} <= {"early", "late", "none"}, "surrender is early, late or none"
        )
        self.numbers = Numbering(Hand())
        self.hands = self.numbers.in_order
        self.add: list[list[int]] = []
        self.after: list[list[int]] = []
        self.options: list[set[int]] = []
        """The actions that a hand may take, with or without room for another."""
        self.legal: list[tuple[tuple[Action, ...], ...]] = []
        """A hand's legal actions without room for another hand, and with it. Some have none."""
        for number, hand in enumerate(self.hands):  # the list grows meanwhile
            self._explore(number, hand)
        self.bust = [bool(game.is_bust(hand)) for hand in self.hands]
        self.natural = [bool(game.is_natural(hand)) for hand in self.hands]
        self.stands = [bool(game.stands(hand)) for hand in self.hands]
        self.ends_at_peek = [h.size == 2 and bool(game.ends_at_peek(h)) for h in self.hands]
        thresholds = range(game.thresholds[0], game.thresholds[-1] + 1)
        self.may_draw = [*map(any, zip(*map(self.dealer_draws, thresholds), strict=True))]
        """Whether a dealer draws to each hand under some threshold."""
        played = self._reach(self.options)
        drawn = self._reach([{HIT} if draws else set() for draws in self.may_draw])
        self.played = sorted({number for number, *_ in played})
        """The player's hands, under any legal play."""
        self.split = {number for number, *_, is_split in played if is_split}
        self.dealers = sorted({number for number, size, *_ in drawn if size > 1})
        if type(game) is not Blackjack:  # a variant's faults should show before its first round
            _ = self.pay
        self.situations = self._situations()
        self.highest = max(hand.total for hand in self.hands)
        most_points = max(points for _, _, points, _ in played + drawn)
        in_shoe = game.decks * sum(VALUES[column] for column in self.value_of)
        self._require((game.max_hands + 1) * most_points <= in_shoe, "a shoe lasts a whole round")
        # Each card is a point or more. A hand also has a split, a double, its end and its pay.
        self.longest = (game.max_hands + 1) * (max(self.highest, most_points) + 4) + 4

    def _require(self, holds: object, rule: str, example: object = None) -> None:
        if not holds:
            see = "" if example is None else f"; see {example!r}"
            raise GameError(f"{self.game.name} breaks the rule that {rule}{see}")

    def _check_settings(self) -> None:
        game, require = self.game, self._require
        require(game.source == CardDeck(game.decks), "cards come from whole decks", game.source)
        for card in CARDS:
            require(game.value(card) in VALUES, "a card's value is from 1 to 10", card)
        rule = f"an amount is an int, in tenths of a stake, and at most {MAX_PAYOFF:,} either way"
        for amount in (*game.amounts, *game.insurance_amounts):
            require(isinstance(amount, int) and abs(amount) <= MAX_PAYOFF, rule, amount)
        require(len(game.insurance_amounts) == 2, "insurance has two amounts")
        require(len(codebook_of(game).events) <= CODE_COUNT, "there are at most ten amounts")

    def _explore(self, number: int, hand: Hand) -> None:
        game, numbers = self.game, self.numbers
        if hand.total not in range(MAX_HAND_TOTAL + 1):
            raise LimitError(f"{game.name} reaches {hand}, and totals go up to {MAX_HAND_TOTAL}")
        if number >= MAX_HANDS:
            raise LimitError(f"{game.name} has more than {MAX_HANDS:,} different hands")
        is_over = game.is_bust(hand) or hand.surrendered
        self.add.append([number if is_over else numbers[game.add(hand, v)] for v in VALUES])
        self.legal.append(tuple(() if is_over else self._legal(hand, r) for r in (False, True)))
        self.after.append([number] * (BUSTS + 1))
        self.options.append({ACTIONS.index(a) for legal in self.legal[number] for a in legal})
        for action in sorted(self.options[number] - {HIT}):
            self.after[number][action] = numbers[game.after(hand, ACTIONS[action])]

    def _legal(self, hand: Hand, has_room: bool) -> tuple[Action, ...]:
        if hand.size < 2:
            return (Action.HIT,)
        legal = tuple(self.game.actions(hand, has_room))
        rule = "a hand has an action, and only hits, stands, doubles, splits or surrenders"
        self._require(legal and {*legal} <= {*ACTIONS}, rule, hand)
        if Action.SPLIT in legal:
            self._require(has_room, "a hand splits only if there is room for another", hand)
            self._require(hand.size == 2, "only a hand of two cards can split", hand)
        return legal

    def _reach(self, options: list[set[int]]) -> list[tuple[int, int, int, bool]]:
        """Each hand that these actions lead to: its number, size, points, and if it was split."""
        reached, require = Numbering((EMPTY, 0, 0, False)), self._require
        sizes = "a hand's size is its number of cards, or 3 or more if it has more than two"
        ends = f"a hand is over before its cards are worth more than {MAX_HAND_TOTAL}"
        for number, size, points, is_split in reached.in_order:
            hand = self.hands[number]
            require(min(3, hand.size) == size, sizes, hand)
            require(points <= MAX_HAND_TOTAL, ends, hand)
            require(not hand.surrendered, "only a surrender makes a hand surrendered", hand)
            require(size > 1 or not self.bust[number], "one card is never bust", hand)
            for action in options[number]:
                made = self.hands[after := self.after[number][action]]
                if action == SPLIT:
                    reached.add([(after, 1, (points + 1) // 2, True)])
                    continue
                require(made.size == hand.size, sizes, made)
                if action in (HIT, DOUBLE):
                    require(self.legal[after][False], "a doubled hand can take its card", made)
                    more, larger = min(3, size + 1), zip(self.add[after], VALUES, strict=True)
                    reached.add([(n, more, points + value, is_split) for n, value in larger])
        return reached.in_order

    @cached_property
    def pay(self) -> list[list[int]]:
        """What is paid, by the player's hand and the dealer's place in `dealers`."""
        return [self._pays(hand) for hand in self.hands]

    def _pays(self, hand: Hand) -> list[int]:
        if hand.size < 2:
            return [self.game.amounts[0]] * len(self.dealers)
        pays = [self.game.pay(hand, self.hands[dealer]) for dealer in self.dealers]
        for amount in {*pays} - {*self.game.amounts}:
            self._require(False, f"its amounts list all that it pays, such as {amount!r}", hand)
        return [*map(int, pays)]

    def _situations(self) -> list[Situation]:
        """The choices that legal play can reach, in the order in which a log's chart has them."""
        found = {Situation(self.hands[n], legal) for n in self.played for legal in self.legal[n]}
        choices = (each for each in found if len(each.legal) > 1)
        return sorted(choices, key=lambda each: (astuple(each.hand), len(each.legal), each.legal))

    def against(self, legal: tuple[Action, ...], up: int) -> tuple[Action, ...]:
        """The actions in `legal` that remain legal against the up card of this column."""
        return without_surrender(legal) if self.surrender[up] == "none" else legal

    def first_actions(self, number: int, up: int) -> tuple[Action, ...]:
        """The legal actions of a hand that is the player's only one."""
        return self.against(self.legal[number][self.game.max_hands > 1], up)

    def dealer_draws(self, threshold: int) -> list[bool]:
        return [
            not bust and (hand.size < 2 or bool(self.game.dealer_draws(hand, threshold)))
            for hand, bust in zip(self.hands, self.bust, strict=True)
        ]

    def finished_splits(self) -> set[int]:
        """The hands that a split hand can end as."""
        ended = {self.after[n][a] for n in self.split for a in self.options[n] & {STAND, SURRENDER}}
        return ended | {number for number in self.split if self.bust[number]}


@contextmanager
def as_game_error(game: Blackjack) -> Iterator[None]:
    """Turns whatever goes wrong in the game's reducers into a `GameError`."""
    try:
        yield
    except TwentyOneError:
        raise
    except USER_FAULTS as error:
        raise GameError(f"{game.name} fails: {type(error).__name__}: {error}") from error


@cached_by_game
def hands_of(game: Any) -> Hands:
    """The game's hands, which are explored once."""
    with as_game_error(game):
        return Hands(game)
