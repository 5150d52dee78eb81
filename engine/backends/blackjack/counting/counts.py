"""Systems for counting cards: their tags, how people write them, and the counts they give."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from statistics import correlation
from typing import Any

from attrs import frozen

from twentyone.events import Card, Dealt
from twentyone.events.money import TENTHS, in_stakes

from ....errors import UsageError
from ....games import ACE, Blackjack, BlackjackState
from ....inputs import as_list, folded
from ....play import CarryOver, Round
from ....query import Count
from ..codes import CARD_COUNT, CARDS
from ..hands import VALUES
from ..ranks import card_values
from ..shoe import cards_gone, size_of

USUAL_COUNT = "hi-lo"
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
CARD_NAMES = "A23456789T"
TAG = r"[+-]?(?:\d?\.\d|\d)"
NAMED_TAG = rf"(\w[^:=]*)[:=]\s*({TAG})(?![^\s,;])"
CLEARLY_CLOSER, CLOSE_ENOUGH = 0.1, 0.5
"""The thresholds of correlation at which a list of tags seems to be in the wrong order."""


def spelling(name: str) -> str:
    """A name in a form that is the same for "hi-opt-ii", "Hi Opt 2" and "hiopt2"."""
    return re.sub(r"[\W_]", "", folded(name)).replace("1", "i").replace("2", "ii")


def _text_of(count: Count) -> str:
    return folded(" ".join(map(str, as_list(USUAL_COUNT if count is None else count))))


def _values_named(cards: str) -> Iterator[int]:
    """The values of cards such as "2-6, 7". An ace may stand at either end of a run."""
    for run in re.findall(r"[^\s,;]+", re.sub(r"\s*-\s*", "-", cards)):
        ends = card_values("the count", run)
        if len(ends) != run.count("-") + 1 or len(ends) > 2:
            raise UsageError(f"{run!r:.20} in the count is no card, and no run such as 2-6")
        first, last = ends[0], ends[-1]
        if last == ACE != first:
            yield from (*range(first, VALUES.stop), ACE)
        else:
            yield from range(min(ends), max(ends) + 1)


def _named_tags(text: str) -> list[str]:
    """The tags from ace to ten, given text such as "2-6:+1,t:-1". A card that is left out has 0."""
    tags: dict[int, str] = {}
    for cards, tag in re.findall(NAMED_TAG, text):
        for value in _values_named(cards):
            if Fraction(tags.setdefault(value, tag)) != Fraction(tag):
                raise UsageError(f"the count gives {CARD_NAMES[value - 1]} two different tags")
    return [tags.get(value, "0") for value in VALUES] if tags else []


def tags_of(count: Count) -> tuple[int, ...]:
    """The ten tags from ace to ten, in tenths."""
    text = _text_of(count)
    text = {spelling(name): tags for name, tags in SYSTEMS.items()}.get(spelling(text), text)
    is_named = not re.sub(NAMED_TAG, "", text).strip(" ,;")
    tags = _named_tags(text) if is_named else re.findall(r"[^\s,;]+", text)
    if len(tags) != len(VALUES) or not all(re.fullmatch(TAG, tag) for tag in tags):
        raise UsageError(
            f"{count!r:.60} is no way to count; give one of {', '.join(SYSTEMS)}, or cards with"
            " tags of one digit, as in 2-6:+1,T:-1,A:-1, or ten tags from ace to ten"
        )
    return tuple(int(Fraction(tag) * TENTHS) for tag in tags)


def _by_name(tags: Sequence[int]) -> str:
    """The tags in a form such as "2-6:+1,T:-1,A:-1", which `tags_of` reads."""
    parts = []
    for tag, run in groupby(range(1, len(VALUES) - 1), tags.__getitem__):
        first, *others = (CARD_NAMES[place] for place in run)
        parts.append((f"{first}-{others[-1]}" if others else first, tag))
    parts += [(CARD_NAMES[-1], tags[-1]), (CARD_NAMES[0], tags[0])]
    return ",".join(f"{cards}:{in_stakes(tag):+}" for cards, tag in parts if tag)


def _check_order(tags: tuple[int, ...]) -> None:
    """Refuses a list that makes more sense from 2 to the ace, as books print their tables.

    A list's sense is how closely it follows Halves, which is close to what each card is worth.
    """

    def deck(each: tuple[int, ...]) -> tuple[int, ...]:
        return (*each, *[each[-1]] * 3)  # The jack, queen and king count as tens.

    if len({*tags}) == 1:
        return
    printed = (tags[-1], *tags[:-1])
    own, other = (abs(correlation(deck(each), deck(tags_of("halves")))) for each in (tags, printed))
    only_other_balances = sum(deck(printed)) == 0 != sum(deck(tags))
    if other > own + CLEARLY_CLOSER or (only_other_balances and other > CLOSE_ENOUGH):
        raise UsageError(
            f"a list of ten tags runs from ace to ten, so this one means {_by_name(tags)}. It looks"
            f" like a table from 2 to the ace, which would mean {_by_name(printed)}. Give the one"
            " that you mean as the count"
        )


def true_count(running: int, unseen: int) -> int:
    """The true count: the running count, given in tenths, per 52 unseen cards, rounded down."""
    return running * CARD_COUNT // (TENTHS * unseen)


@frozen
class CardCount:
    """A counting system applied to one game's shoe. Tags and running counts are in tenths."""

    game: Blackjack
    tags: tuple[int, ...]
    """The tag of each value, from the ace on."""

    @property
    def name(self) -> str:
        """The system's name, or else its tags from ace to ten."""
        named = (name for name in SYSTEMS if tags_of(name) == self.tags)
        return next(named, ",".join(str(in_stakes(tag)) for tag in self.tags))

    @cached_property
    def by_card(self) -> list[int]:
        """The tag of each of the 52 cards."""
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
        """Which count decides bets and index plays: the true count or the running count."""
        return "true count" if self.is_balanced else "running count"

    def _running(self, earlier: bytes, cards: Iterable[Card]) -> int:
        own = sum(self.tags[self.game.value(card) - 1] for card in cards)
        return self.start + sum(map(self.by_card.__getitem__, earlier)) + own

    def at_choice(self, state: BlackjackState, earlier: bytes) -> int:
        """The count that decides an index play. `earlier` has the cards of earlier rounds."""
        face_up = [state.dealer.cards[0], *(card for each in state.player for card in each.cards)]
        running = self._running(earlier, face_up)
        unseen = size_of(self.game) - len(earlier) - len(face_up)
        return true_count(running, unseen) if self.is_balanced else running // TENTHS

    def after_round(self, played: Round, carried: CarryOver) -> float:
        """The running count once a round is over, given the shoe before it."""
        dealt = [event.card for event in played.events if isinstance(event, Dealt)]
        return in_stakes(self._running(cards_gone(carried, played.events), dealt))

    def in_words(self) -> str:
        """How the count is kept, in words for someone who learns it."""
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
    """The count that a person has asked for at this table."""
    tags = tags_of(count)
    if not re.search("[a-z:=]", _text_of(count)):
        _check_order(tags)
    return CardCount(game, tags)


@frozen(kw_only=True)
class CountValue:
    """How closely a system's tags follow each card's effect of removal."""

    name: str
    tags: Mapping[str, float]
    effects_of_removal: Mapping[str, float]
    """What the player's mean result gains, in stakes, if one card of each value is removed."""
    betting_correlation: float | None
    """The correlation of the tags with those effects. At 1 the count is perfect for betting."""
    insurance_correlation: float | None

    def rows(self) -> list[dict[str, Any]]:
        effects = self.effects_of_removal
        return [{"card": c, "tag": self.tags[c], "effect_of_removal": effects[c]} for c in effects]
