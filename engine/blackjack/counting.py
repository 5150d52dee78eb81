"""Ways to count cards."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from attrs import frozen

from twentyone.events import Card, Dealt, Shuffled
from twentyone.events.money import TENTHS, in_stakes

from ..basics import UsageError, as_list, folded
from ..games import Blackjack, BlackjackState
from ..questions import Count
from ..rounds import CarryOver, Round
from ..rules import USUAL_COUNT
from .codes import CARD_COUNT, CARDS
from .hands import VALUES
from .shoe import shoe_in, size_of

SYSTEMS = {
    "hi-lo": "-1 1 1 1 1 1 0 0 0 -1",
    "ko": "-1 1 1 1 1 1 1 0 0 -1",
    "hi-opt-i": "0 0 1 1 1 1 0 0 0 -1",
    "hi-opt-ii": "0 1 1 2 2 1 1 0 0 -2",
    "omega-ii": "0 1 1 2 2 2 1 0 -1 -2",
    "zen": "-1 1 1 2 2 2 1 0 0 -2",
    "halves": "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1",
}
"""What each card adds to the running count, from ace to ten."""


def spelling(name: str) -> str:
    """The same for "hi-opt-ii", "Hi Opt 2" and "hiopt2"."""
    return re.sub(r"[\W_]", "", folded(name)).replace("1", "i").replace("2", "ii")


def tags_of(count: Count) -> tuple[int, ...]:
    """The ten tags, in tenths."""
    text = folded(" ".join(map(str, as_list(USUAL_COUNT if count is None else count))))
    text = {spelling(name): tags for name, tags in SYSTEMS.items()}.get(spelling(text), text)
    tags = re.findall(r"[^\s,;]+", text)
    if len(tags) != len(VALUES) or not all(re.fullmatch(r"[+-]?(\d|\d?\.\d)", tag) for tag in tags):
        raise UsageError(
            f"{count!r:.60} is no way to count; give one of {', '.join(SYSTEMS)}, or ten tags of"
            " one digit from ace to ten, as in -1,1,1,1,1,1,0,0,0,-1"
        )
    return tuple(int(Fraction(tag) * TENTHS) for tag in tags)


def true_count(running: int, unseen: int) -> int:
    """The running count, given in tenths, for each 52 unseen cards and rounded down."""
    return running * CARD_COUNT // (TENTHS * unseen)


@frozen
class CardCount:
    """One way to count at one table. Tags and running counts are in tenths."""

    game: Blackjack
    tags: tuple[int, ...]
    """By value, from the ace on."""

    @property
    def name(self) -> str:
        """What `--count` takes for it."""
        named = (name for name in SYSTEMS if tags_of(name) == self.tags)
        return next(named, ",".join(str(in_stakes(tag)) for tag in self.tags))

    @cached_property
    def by_card(self) -> list[int]:
        """The tag of each of the 52."""
        return [self.tags[self.game.value(card) - 1] for card in CARDS]

    @cached_property
    def is_balanced(self) -> bool:
        return sum(self.by_card) == 0

    @cached_property
    def start(self) -> int:
        """The running count of a fresh shoe."""
        return -sum(self.by_card) * (self.game.decks - 1)

    @property
    def kind(self) -> str:
        """What bets and indices go by."""
        return "true count" if self.is_balanced else "running count"

    def _running(self, earlier: bytes, cards: Iterable[Card]) -> int:
        own = sum(self.tags[self.game.value(card) - 1] for card in cards)
        return self.start + sum(map(self.by_card.__getitem__, earlier)) + own

    def at_choice(self, state: BlackjackState, earlier: bytes) -> int:
        """The count that indices go by. `earlier` has the cards that are gone from the shoe."""
        face_up = [state.dealer.cards[0], *(card for each in state.player for card in each.cards)]
        running, unseen = (
            self._running(earlier, face_up),
            size_of(self.game) - len(earlier) - len(face_up),
        )
        return true_count(running, unseen) if self.is_balanced else running // TENTHS

    def after_round(self, played: Round, carried: CarryOver) -> float:
        """The running count once a round is over, given the shoe before it."""
        is_refilled = any(isinstance(event, Shuffled) for event in played.events)
        dealt = [event.card for event in played.events if isinstance(event, Dealt)]
        return in_stakes(self._running(b"" if is_refilled else shoe_in(carried).gone, dealt))

    def in_words(self) -> str:
        """How it is kept, for someone who learns it."""
        names = ["A", *map(str, VALUES[1:-1]), "10 to K"]
        parts = []
        for tag in sorted({*self.tags} - {0}, reverse=True):
            cards = [name for name, own in zip(names, self.tags, strict=True) if own == tag]
            parts.append(f"{in_stakes(tag):+} for {', '.join(cards)}")
        return (
            f"Start each shoe at {in_stakes(self.start)}, and count every card that you see:"
            f" {'; '.join(parts) or 'all are 0'}."
        )


def card_count(game: Blackjack, count: Count) -> CardCount:
    return CardCount(game, tags_of(count))
