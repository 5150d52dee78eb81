"""A card counter's index plays: the data that a log holds, and the player who follows them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from attrs import field, frozen

from twentyone.events.money import TENTHS

from ....games import BlackjackState, Hand
from ....play import Match
from ....rules import Action, StoredPolicy
from ..hands import ACTION_AT, ACTIONS, VALUES, Hands
from ..strategy import (
    INSURANCE,
    UP_OF,
    Actions,
    Strategy,
    actions_of,
    pair_row,
    points,
    rows_for,
    rows_of,
    total_row,
)
from ..table import PlainTable, reply
from .counts import USUAL_COUNT, CardCount


@frozen
class IndexPlay:
    """Settles one question: whether a hand takes this action against this up card."""

    hand: str
    """A row of a chart, such as "H16", or "insurance"."""
    up: str
    action: Action
    index: int
    below: bool = False
    """Whether the action is for counts below the index, and not for those from it up."""

    @property
    def question(self) -> tuple[str, str, Action]:
        """What the play settles. A player has at most one play for each question."""
        return self.hand, self.up, self.action

    def applies_at(self, count: int) -> bool:
        return (count < self.index) == self.below

    def row(self) -> dict[str, str | int]:
        """The play as a row of an index file."""
        index = f"<{self.index}" if self.below else self.index
        return {"hand": self.hand, "up": self.up, "action": self.action.value, "index": index}

    def __str__(self) -> str:
        return f"{self.action} {f'below {self.index}' if self.below else f'from {self.index} up'}"


@frozen
class Indices:
    """A player's index plays, and the counting system that they refer to."""

    sets: tuple[str, ...]
    """The names of the sets and files that the plays came from."""
    count: str
    """The name of the count, or its tags from ace to ten."""
    tags: tuple[int, ...] = field(repr=False)
    """What each card adds to the running count, in tenths, from ace to ten."""
    plays: tuple[IndexPlay, ...] = field(repr=False)

    @property
    def count_by_name(self) -> str:
        """The count as `--count` takes it: the system's name, or each card with its tag."""
        if self.count[:1].isalpha():
            return self.count
        pairs = zip("A23456789T", self.tags, strict=True)
        return ",".join(f"{card}:{tag / TENTHS:g}" for card, tag in pairs)

    def rows(self) -> list[dict[str, str | int]]:
        return [play.row() for play in self.plays]

    def __str__(self) -> str:
        return "+".join(self.sets) + ("" if self.count == USUAL_COUNT else f" ({self.count})")


def indices_of(match: Match) -> Indices | None:
    """The index plays that the match's player follows, if any."""
    return match.backend.options.get("indices")


QUESTIONS = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND)
"""The actions that an index play can decide, in the order in which they are considered."""
Plays = dict[Action, IndexPlay]


class IndexPlayer:
    """Follows a chart, except where an index play decides.

    An up card is given as its value, and a count as the whole number that indices refer to.
    """

    def __init__(self, hands: Hands, chart: StoredPolicy | None, indices: Indices) -> None:
        self._hands, self._actions = hands, actions_of(hands, chart)
        self._strategy = Strategy(hands.game, rows_of(hands, self._actions))
        self.count = CardCount(hands.game, indices.tags)
        self.indices = sorted({play.index for play in indices.plays})
        self._plays: dict[tuple[str, int], Plays] = defaultdict(dict)
        for play in indices.plays:
            self._plays[play.hand, UP_OF[play.up]][play.action] = play

    def _plays_of(self, row: str, up: int) -> Plays:
        return self._plays.get((row, up), {})

    def _preferred(self, hand: Hand, has_room: bool, up: int) -> list[Action]:
        """The chart's action, and then what it does where that is not legal."""
        own = ACTION_AT[self._actions[self._hands.numbers[hand]][has_room][up - 1]]
        return [own, *self._strategy(hand, points(up))]

    def _decide(
        self, hand: Hand, legal: Sequence[Action], has_room: bool, up: int, count: int
    ) -> tuple[Action, list[IndexPlay]]:
        """The action to take, and the index plays that were consulted for it."""
        preferred = [each for each in self._preferred(hand, has_room, up) if each in legal]
        plays = self._plays_of(pair_row(hand), up) if hand.pair else {}
        splits = (
            next((each for each in preferred if each != Action.SURRENDER), None) == Action.SPLIT
        )
        if Action.SPLIT in legal and Action.SPLIT in plays:
            splits = plays[Action.SPLIT].applies_at(count)
        if not splits:
            plays = self._plays_of(total_row(hand), up) | plays
        left = (each for each in preferred if each not in plays or plays[each].applies_at(count))
        charted, consulted = next(left, preferred[0]), []
        for action in (each for each in QUESTIONS if each in legal):
            consulted += [plays[action]] if action in plays else []
            if plays[action].applies_at(count) if action in plays else action == charted:
                return action, consulted
        return charted, consulted

    def insures(self, up: int, count: int) -> bool:
        return any(play.applies_at(count) for play in self._plays_of(INSURANCE, up).values())

    def choice(
        self, table: PlainTable, state: BlackjackState, count: int
    ) -> tuple[Action, list[IndexPlay]]:
        """The player's reply at a choice, and the index plays that were consulted for it."""
        up, has_room = table.up(state), len(state.player) < table.game.max_hands
        if state.offered:
            answer = reply(state, Action.DECLINE, insures=self.insures(up, count))
            return answer, [*self._plays_of(INSURANCE, up).values()]
        action, consulted = self._decide(state.hand, table.in_question(state), has_room, up, count)
        consulted = [play for play in consulted if play.action in table.legal(state)]
        return reply(state, action, insures=False), consulted

    def actions_at(self, count: int) -> Actions:
        """The action of every hand at one count."""
        hands, actions = self._hands, [[row[:] for row in both] for both in self._actions]
        for number in hands.played:
            rows = rows_for(hand := hands.hands[number])
            for up in (up for up in VALUES if any(self._plays_of(row, up) for row in rows)):
                for has_room, legal in enumerate(hands.legal[number]):
                    if len(legal := hands.against(legal, up - 1)) > 1:
                        action, _ = self._decide(hand, legal, bool(has_room), up, count)
                        actions[number][has_room][up - 1] = ACTIONS.index(action)
        return actions


index_player = lru_cache(maxsize=16)(IndexPlayer)
