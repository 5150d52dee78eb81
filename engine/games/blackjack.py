"""Casino blackjack: the rules for one hand.

The back end deals the cards, keeps the list of hands and calls these reducers. Cards arrive here as
their values, from 1 for an ace to 10. Money is in tenths of the first stake.
"""

from collections.abc import Mapping
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

from attrs import evolve, field, fields, frozen

from twentyone.events import Card, Seat

from ..errors import UsageError
from ..limits import MAX_DECKS, choice, setting
from ..rules import Action, BaseGame, CardDeck
from .solitaire import ACE_BONUS, POINTS, TARGET

ACE = 1
STAKE = 10
NATURAL_PAYS = {"3:2": 15, "6:5": 12, "1:1": 10, "2:1": 20}
DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
ALLOWED_WORDS = {
    "double_after_split": "doubling after a split",
    "resplit_aces": "resplitting of aces",
    "hit_split_aces": "hitting of split aces",
}


@frozen(order=True, cache_hash=True)
class Hand:
    """All that the rules need to know of a hand."""

    total: int = 0
    soft: bool = False
    """Whether an ace in it counts 11."""
    size: int = 0
    """Its number of cards, up to 3. A rule that asks for more is refused: count in a subclass."""
    pair: bool = False
    split: bool = False
    """Whether it came from a split."""
    split_ace: bool = False
    doubled: bool = False
    surrendered: bool = False


def _checked_penetration(penetration: Any) -> float:
    if isinstance(penetration, Real) and 0 <= float(penetration) <= 0.9:
        return abs(float(penetration))
    raise UsageError(f"penetration must be a number from 0 to 0.9, not {penetration!r:.60}")


def _setting_words(name: str, value: Any) -> str:
    """A setting in the words that a casino's sign would use."""
    match name:
        case "penetration":
            return f"cut card at {100 * value:g}%" if value else "shuffled after every round"
        case "soft_17":
            return "dealer hits soft 17" if value == "hit" else "dealer stands on soft 17"
        case "blackjack_pays":
            return f"a natural pays {value}"
        case "double":
            usual = {"any": "double on any two cards", "none": "no doubling"}
            return usual.get(value, f"double only on {value}")
        case "max_hands":
            return f"split to {value} hands" if value > 1 else "no splitting"
        case "surrender":
            usual = {"none": "no surrender", "early-10": "early surrender but not against an ace"}
            return usual.get(value, f"{value} surrender")
        case "peek":
            return "dealer peeks" if value else "dealer does not peek"
    words = ALLOWED_WORDS.get(name, name.replace("_", " "))
    if isinstance(value, bool):
        return words if value else f"no {words}"
    return f"{words}: {value}"


@frozen
class Blackjack(BaseGame):
    """The player's hands against the dealer's, from a shoe with a cut card."""

    name = "blackjack"
    amounts: ClassVar[tuple[int, ...]] = (-20, -10, -5, 0, 10, 12, 15, 20)
    """All that `pay` may give. A log has a code for each, and room for ten."""
    insurance_amounts: ClassVar[tuple[int, int]] = (-5, 10)
    """What insurance gains if the dealer has no natural, and if it has one."""

    decks: int = setting(1, MAX_DECKS, default=6)
    penetration: float = field(default=0.75, converter=_checked_penetration)
    soft_17: Literal["stand", "hit"] = choice("stand", "hit")
    blackjack_pays: Literal["3:2", "6:5", "1:1", "2:1"] = choice(*NATURAL_PAYS)
    double: Literal["any", "9-11", "10-11", "none"] = choice("any", *DOUBLING_TOTALS)
    double_after_split: bool = choice(True, False)
    max_hands: int = setting(1, 4, default=4)
    resplit_aces: bool = choice(False, True)
    hit_split_aces: bool = choice(False, True)
    surrender: Literal["none", "late", "early", "early-10"] = choice(
        "none", "late", "early", "early-10"
    )
    peek: bool = choice(True, False)

    def __attrs_post_init__(self) -> None:
        if self.surrender == "late" and not self.peek:
            raise UsageError(
                "late surrender comes after the dealer's peek, so surrender=late contradicts"
                " peek=false; give only one of them"
            )

    def value(self, card: Card) -> int:
        return POINTS[card.rank]

    def add(self, hand: Hand, value: int) -> Hand:
        """The hand after one more card. One ace counts 11 for as long as that fits."""
        hard = hand.total - ACE_BONUS * hand.soft + value
        soft = (hand.soft or value == ACE) and hard + ACE_BONUS <= TARGET
        pair = hand.size == 1 and hard == 2 * value
        total, size = hard + ACE_BONUS * soft, min(3, hand.size + 1)
        return evolve(hand, total=total, soft=soft, size=size, pair=pair)

    def is_bust(self, hand: Hand) -> bool:
        return hand.total > TARGET

    def is_natural(self, hand: Hand) -> bool:
        """A natural is paid at once, with nothing to decide."""
        return hand.total == TARGET and hand.size == 2 and not hand.split

    def actions(self, hand: Hand, has_room: bool) -> tuple[Action, ...]:
        """What a hand of two cards or more may do. `has_room` says if one more hand is allowed."""
        if hand.total == TARGET or hand.doubled:
            return (Action.STAND,)
        may_draw = self.hit_split_aces or not hand.split_ace
        fits = self.double == "any" or (
            not hand.soft and hand.total in DOUBLING_TOTALS[self.double]
        )
        may_double = may_draw and fits and (self.double_after_split or not hand.split)
        legal = {
            Action.HIT: may_draw,
            Action.STAND: True,
            Action.DOUBLE: hand.size == 2 and may_double,
            Action.SPLIT: hand.pair and has_room and (self.resplit_aces or not hand.split_ace),
            Action.SURRENDER: hand.size == 2 and not hand.split and self.surrender != "none",
        }
        return tuple(action for action, is_legal in legal.items() if is_legal)

    def after(self, hand: Hand, action: Action) -> Hand:
        """The hand after an action, before any card. A split leaves two hands like this one."""
        match action:
            case Action.DOUBLE:
                return evolve(hand, doubled=True)
            case Action.SURRENDER:
                return evolve(hand, surrendered=True)
            case Action.SPLIT:
                empty = Hand(split=True, split_ace=hand.soft)
                return self.add(empty, ACE if hand.soft else hand.total // 2)
        return hand

    def stands(self, hand: Hand) -> bool:
        """Whether a finished hand has to wait for the dealer's play."""
        return not (self.is_bust(hand) or self.is_natural(hand) or hand.surrendered)

    def surrender_against(self, up: int) -> Literal["early", "late", "none"]:
        """Whether a surrender that `actions` allows comes before the peek, after it, or never."""
        if self.surrender == "early-10" and up == ACE:
            return "none"
        return "early" if self.surrender in ("early", "early-10") else "late"

    def offers_insurance(self, up: int) -> bool:
        return up == ACE

    def ends_at_peek(self, dealer: Hand) -> bool:
        """Whether the dealer's two cards end the round before the player acts."""
        return self.peek and self.is_natural(dealer)

    def dealer_draws(self, dealer: Hand, threshold: int) -> bool:
        hits_soft = dealer.soft and self.soft_17 == "hit" and not self.is_natural(dealer)
        return dealer.total < threshold + hits_soft

    def pay(self, hand: Hand, dealer: Hand) -> int:
        """What a finished hand gains, in tenths of a stake."""
        stake = 2 * STAKE if hand.doubled else STAKE
        if hand.surrendered:
            return -stake // 2
        if self.is_natural(hand):
            return 0 if self.is_natural(dealer) else NATURAL_PAYS[self.blackjack_pays]
        if self.is_bust(hand) or self.is_natural(dealer):
            return -stake
        if self.is_bust(dealer) or hand.total > dealer.total:
            return stake
        return 0 if hand.total == dealer.total else -stake

    @property
    def source(self) -> CardDeck:
        return CardDeck(self.decks)

    @property
    def thresholds(self) -> range:
        return range(12, TARGET + 1)

    @property
    def default_policies(self) -> Mapping[Seat, Any]:
        return {Seat.PLAYER: "basic", Seat.DEALER: 17}

    def in_words(self) -> str:
        """The game, its decks, and each other setting that is not the default."""
        changed = [
            _setting_words(each.name, getattr(self, each.name))
            for each in fields(type(self))
            if each.name != "decks" and getattr(self, each.name) != each.default
        ]
        return ", ".join([self.name.capitalize(), str(self.source), *changed])

    def how_to_play(self) -> str:
        return (
            f"Get closer to {TARGET} than the dealer, but not past it. Picture cards count 10, and"
            f" an ace 11 or 1. {TARGET} in two cards is a natural, and pays {self.blackjack_pays}."
            " To hit is to take a card, and to stand is to stop. A double is twice the stake for"
            " just one more card, and a split makes two hands of a pair."
        )


class Holding(NamedTuple):
    """Some cards, and the hand that they make."""

    cards: tuple[Card, ...] = ()
    hand: Hand = Hand()


NO_CARDS = Holding()


@frozen
class BlackjackState:
    """The cards on the table. While a person plays, `dealer` has the up card alone."""

    player: tuple[Holding, ...] = (NO_CARDS,)
    dealer: Holding = NO_CARDS
    finished: int = 0
    """How many of the player's hands have been played."""
    offered: bool = False
    """Whether insurance is on offer just now."""
    insured: bool = False
    may_surrender: bool = False
    """Whether early surrender is on offer just now. It comes before insurance and the peek."""

    @property
    def holding(self) -> Holding:
        """The player's hand in play, or else the last."""
        return self.player[min(self.finished, len(self.player) - 1)]

    @property
    def hand(self) -> Hand:
        return self.holding.hand
