"""The kernel that checks recorded rounds. Any bytes at all are safe to give `count_recorded`.

Each card has to bring just the events that the flat table has for it. A look-up waits for the one
before it in its round, so a batch of rounds is followed side by side.
"""

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ...basics import I64, MAX_ROUND_EVENTS, U8, U32, U64
from ...native import kernel, kernel_part, signed, word_at_each_byte
from ..codes import CARD_COUNT, DEALER_CARDS, PLAYER_CARDS, SHUFFLED
from .by_hand import by_hand
from .check_shoes import check_shoes, round_start
from .compiling import PlayArrays
from .flat_table import BY_HAND, LENGTH_SHIFT, NEWS_BITS, NEWS_MASK, FlatTable
from .lockstep import Scratch, make_room
from .play import no_counts
from .read import CARD_OF, IS_CARD, is_seats_card
from .shuffle import Shoes

BATCH = 1024  # rounds at a time: their bytes and their places stay in the first-level cache
ROW_SHIFT = uint64(32)
"""A round's place is one word: its offset in the data, and above that its row of the table."""


@kernel_part
def _open_rounds(entries: U32, value_of: U8, data: U8, starts: U32, places: U64) -> None:
    """Takes each round's first three cards at once, since they bring no other events."""
    for each in range(uint64(len(starts))):
        at = places[each] = uint64(starts[each])
        first, up, second = data[at], data[at + uint64(1)], data[at + uint64(2)]
        if (
            is_seats_card(first, PLAYER_CARDS)
            and is_seats_card(up, DEALER_CARDS)
            and is_seats_card(second, PLAYER_CARDS)
        ):
            row = entries[value_of[first]] >> NEWS_BITS
            row = entries[uint32(row + value_of[up])] >> NEWS_BITS
            row = entries[uint32(row + value_of[second])] >> NEWS_BITS
            places[each] = at + uint64(3) | uint64(row) << ROW_SHIFT


@kernel
def _follow(
    table: FlatTable, value_of: U8, words: U64, places: U64, news_counts: U32, strays: U32
) -> int:
    """Takes a card from each unfinished round in turn, and counts its news.

    A round that leaves the table has its offset put in `strays`. Returns how many did.
    """
    unaligned = word_at_each_byte(words)
    unfinished, stray_count = uint64(len(places)), uint64(0)
    while unfinished:
        kept = uint64(0)
        for each in range(unfinished):
            at, row = uint64(uint32(places[each])), places[each] >> ROW_SHIFT
            recorded = unaligned[at]
            entry = table.entries[uint32(row + value_of[recorded & uint64(255)])]
            news, row = uint64(entry & NEWS_MASK), uint64(entry >> NEWS_BITS)
            length = table.words[news] >> LENGTH_SHIFT
            # The table's events lack only the card, so that is all that the difference may hold.
            card = (recorded - table.words[news]) & (uint64(1) << uint64(8) * length) - uint64(1)
            if news == BY_HAND or card >= uint64(CARD_COUNT):
                strays[stray_count], stray_count = at, stray_count + uint64(1)
                continue
            news_counts[news] += uint32(1)
            places[kept] = at + length | row << ROW_SHIFT
            kept += uint64(row != uint64(0))
        unfinished = kept
    return signed(stray_count)


@kernel_part
def _check_by_hand(
    arrays: PlayArrays, shoes: Shoes, scratch: Scratch, data: U8, strays: U32, counts: I64
) -> bool:
    """Plays the cards of the round around each of these offsets again, and counts its ending."""
    for at in strays:
        start, count = round_start(data, signed(at)), 0
        for index in range(start, min(len(data), start + MAX_ROUND_EVENTS)):
            shoes.cards[count, 0] = CARD_OF[data[index]]
            count += IS_CARD[data[index]]
            if data[index] < ROUND_ENDS:
                break
        _, size, ending = by_hand(
            arrays.hands, arrays.log, shoes, scratch.finals, 0, 0, scratch.spare, 0
        )
        index = start
        for place in range(size):
            if data[index] == SHUFFLED:
                index += 1
            if data[index] != scratch.spare[place]:
                return False
            index += 1
        counts[ending] += 1
    return True


@kernel
def _check_rounds(arrays: PlayArrays, data: U8, starts: U32, counts: I64) -> bool:
    cards, known, scratch = make_room(arrays)
    known[:] = len(cards)
    endless = Shoes(cards, known, len(cards), arrays.per_word, uint64(0), uint64(0), 0)
    table, value_of, words = arrays.table, arrays.hands.value_of[CARD_OF], data.view(np.uint64)
    places, strays = np.empty(BATCH, np.uint64), np.empty(BATCH, np.uint32)
    news_counts = np.zeros(len(table.words), np.uint32)
    for first in range(0, len(starts), BATCH):
        batch = starts[first : first + BATCH]
        _open_rounds(table.entries, value_of, data, batch, places)
        stray_count = _follow(table, value_of, words, places[: len(batch)], news_counts, strays)
        if not _check_by_hand(arrays, endless, scratch, data, strays[:stray_count], counts):
            return False
    for news in range(table.first_end, len(table.words)):
        counts[table.endings[news]] += news_counts[news]
    return True


def count_recorded(arrays: PlayArrays, content: bytes) -> I64 | None:
    """How often each ending comes up, if the bytes are legal rounds that start with a new shoe."""
    counts = no_counts(arrays)
    if not content:
        return counts
    if content[0] != SHUFFLED or content[-1] >= ROUND_ENDS:
        return None
    padded = np.frombuffer(content + bytes([SHUFFLED]) * (16 - len(content) % 8), np.uint8)
    starts = check_shoes(arrays.size, arrays.cut, padded, len(content))
    return counts if len(starts) and _check_rounds(arrays, padded, starts, counts) else None
