"""Every round without a split as one table, in which a card takes one look-up and no branch."""

from typing import NamedTuple

import numpy as np

from ...basics import I32, U32, U64, LimitError
from ..codes import DEALER_BUSTED, DEALER_CARDS, DEALER_HELD, PLAYER_CARDS
from ..hands import DOUBLE, EMPTY, HIT, SPLIT, VALUES
from .arrays import MOST_TENTHS, NO_EVENT, HandArrays, LogArrays

WIDTH = len(VALUES)
NEWS_BITS = 13
NEWS_MASK = np.uint32(2**NEWS_BITS - 1)
LENGTH_SHIFT = np.uint64(56)
BY_HAND = 0
"""The news of a card after which the table cannot follow the round."""
WAITS = 256
"""Row n, up to this, lets n cards pass and then starts a round. So row 0 starts one at once."""
FIRST, UP, SECOND, HOLE, PLAYING, DEALING = range(6)

Row = tuple[int, int, int, int]
"""Which card comes next, the player's hand, the dealer's hand, and the up card's column."""
News = tuple[bytes, int | None]
"""The events that a card brings, and the number of any ending. Its own code lacks its rank."""


class FlatTable(NamedTuple):
    entries: U32
    """By row and value: the start of the next row, and in the low bits the number of its news."""
    words: U64
    """By news: its events, and their count in the top byte."""
    first_end: int
    """The news from here on end a round."""
    endings: I32
    """By news. After the last news come all the endings in order, for rounds played by hand."""


class _Builder:
    def __init__(self, hands: HandArrays, log: LogArrays) -> None:
        self.hands = HandArrays(*(np.asarray(each).tolist() for each in hands))
        self.log = LogArrays(*(each.tolist() for each in log))

    def _settle(self, events: list[int], player: int, dealer: int, played: bool) -> News:
        hands, log = self.hands, self.log
        amount = MOST_TENTHS + hands.pay[player][dealer]
        dealers = log.dealer_part[dealer] if played or hands.natural[dealer] else 0
        ending = log.result_part[amount] + log.player_part[player] + dealers
        return bytes([*events, log.paid_code[amount], log.settled_code[amount]]), ending

    def _dealer(self, events: list[int], player: int, dealer: int) -> tuple[News, Row | None]:
        hands = self.hands
        if hands.dealer_draws[dealer]:
            return (bytes(events), None), (DEALING, player, dealer, 0)
        last = DEALER_BUSTED if hands.bust[dealer] else DEALER_HELD
        return self._settle([*events, last], player, dealer, True), None

    def _player(
        self, events: list[int], player: int, dealer: int, up: int
    ) -> tuple[News | None, Row | None]:
        hands = self.hands
        action = hands.actions[player][hands.max_hands > 1][up]
        if action == SPLIT:
            return None, None
        player, code = hands.after[player][action], self.log.action_code[action]
        events += [code] * (code != NO_EVENT)
        if action in (HIT, DOUBLE):
            return (bytes(events), None), (PLAYING, player, dealer, up)
        if not hands.stands[player]:
            return self._settle(events, player, dealer, False), None
        return self._dealer(events, player, dealer)

    def follow(self, row: Row, value: int) -> tuple[News | None, Row | None]:
        """What a card brings, and the next row unless the round ends or leaves the table."""
        hands, (stage, player, dealer, up) = self.hands, row
        if stage in (FIRST, SECOND, PLAYING):
            events, player = [PLAYER_CARDS], hands.add[player][value]
        else:
            events, dealer = [DEALER_CARDS], hands.add[dealer][value]
        if stage < HOLE:
            return (bytes(events), None), (stage + 1, player, dealer, value if stage == UP else up)
        if stage == DEALING:
            return self._dealer(events, player, dealer)
        if stage == HOLE and (hands.ends_at_peek[dealer] or hands.natural[player]):
            return self._settle(events, player, dealer, False), None
        return self._player(events, player, dealer, up)


def flat_table(hands: HandArrays, log: LogArrays, endings: int) -> FlatTable:
    follow, queue = _Builder(hands, log).follow, [(FIRST, EMPTY, EMPTY, 0)]
    rows: dict[Row | None, int] = {None: 0}
    cells = []
    for row in queue:  # the queue grows meanwhile
        for value in range(WIDTH):
            news, target = follow(row, value)
            if target and target not in rows:
                rows[target] = WAITS + len(queue)
                queue.append(target)
            cells.append((rows[target], news))
    all_news = sorted(dict.fromkeys(n for _, n in cells if n), key=lambda news: news[1] is not None)
    numbers = {news: number for number, news in enumerate([None, *all_news])}
    if len(numbers) >> NEWS_BITS or (WAITS + len(queue)) * WIDTH >> 32 - NEWS_BITS:
        raise LimitError("these rules have too many different rounds to be compiled")
    entries = [target * WIDTH << NEWS_BITS | numbers[news] for target, news in cells]
    waits = [row * WIDTH << NEWS_BITS | 1 for row in range(WAITS) for _ in range(WIDTH)]
    words = [
        int.from_bytes(events, "little") | len(events) << int(LENGTH_SHIFT)
        for events, _ in all_news
    ]
    return FlatTable(
        entries=np.array([*entries[:WIDTH], *waits, *entries[WIDTH:]], np.uint32),
        words=np.array([0, *words], np.uint64),
        first_end=1 + sum(ending is None for _, ending in all_news),
        endings=np.array([0, *(ending or 0 for _, ending in all_news), *range(endings)], np.int32),
    )
