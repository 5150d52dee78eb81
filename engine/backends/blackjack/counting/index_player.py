"""What a player does who follows a chart, but for the questions that indices settle."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ....games import BlackjackState, Hand
from ....rules import Action, StoredPolicy
from ..hands import ACTION_AT, ACTIONS, VALUES, Hands
from ..policies import Actions, actions_of, points
from ..strategy import INSURANCE, UP_OF, Strategy, pair_row, rows_for, rows_of, total_row
from ..table import PlainTable, reply
from .counts import CardCount
from .indices import IndexPlay, Indices

QUESTIONS = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND)
"""In the order in which they are put."""
Plays = dict[Action, IndexPlay]


class IndexPlayer:
    """An up card is its value here, and a count is the whole number that indices go by."""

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

    def _wishes(self, hand: Hand, has_room: bool, up: int) -> list[Action]:
        """The chart's action, and then what it does where that is not legal."""
        own = ACTION_AT[self._actions[self._hands.numbers[hand]][has_room][up - 1]]
        return [own, *self._strategy(hand, points(up))]

    def _decide(
        self, hand: Hand, legal: Sequence[Action], has_room: bool, up: int, count: int
    ) -> tuple[Action, list[IndexPlay]]:
        """The action, and the plays that had a say in it."""
        wishes = [each for each in self._wishes(hand, has_room, up) if each in legal]
        plays = self._plays_of(pair_row(hand), up) if hand.pair else {}
        splits = next((each for each in wishes if each != Action.SURRENDER), None) == Action.SPLIT
        if Action.SPLIT in legal and Action.SPLIT in plays:
            splits = plays[Action.SPLIT].says_yes(count)
        if not splits:
            plays = self._plays_of(total_row(hand), up) | plays
        left = (each for each in wishes if each not in plays or plays[each].says_yes(count))
        charted, heard = next(left, wishes[0]), []
        for action in (each for each in QUESTIONS if each in legal):
            heard += [plays[action]] if action in plays else []
            if plays[action].says_yes(count) if action in plays else action == charted:
                return action, heard
        return charted, heard

    def insures(self, up: int, count: int) -> bool:
        return any(play.says_yes(count) for play in self._plays_of(INSURANCE, up).values())

    def choice(
        self, table: PlainTable, state: BlackjackState, count: int
    ) -> tuple[Action, list[IndexPlay]]:
        """The reply at a choice, and the plays that had a say in it."""
        up, has_room = table.up(state), len(state.player) < table.game.max_hands
        if state.offered:
            answer = reply(state, Action.DECLINE, insures=self.insures(up, count))
            return answer, [*self._plays_of(INSURANCE, up).values()]
        action, heard = self._decide(state.hand, table.in_question(state), has_room, up, count)
        heard = [play for play in heard if play.action in table.legal(state)]
        return reply(state, action, insures=False), heard

    def actions_at(self, count: int) -> Actions:
        """What each hand does at one count."""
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
