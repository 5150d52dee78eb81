"""The kernel that checks recorded rounds. Any bytes at all are safe to give it.

Each card has to bring just the events that the flat table has for it. Several runs of shoes are
followed side by side, since each look-up waits for the one before it.
"""

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ...basics.limits import MAX_ROUND_EVENTS
from ...compiler.arrays import I64, U8, U32, U64
from ...kernels.jit import borrowing, kernel, signed
from ..codes import CARD_COUNT, DEALER_CARDS, PLAYER_CARDS, SHUFFLED
from .by_hand import by_hand
from .flat_table import BY_HAND, NEWS_BITS, FlatTable
from .play import (
    LENGTH_SHIFT,
    NEWS_MASK,
    PlayArrays,
    Scratch,
    make_room,
    no_counts,
    word_at_each_byte,
)
from .read import CARD_OF, IS_CARD
from .shuffle import Shoes

RUNS = 16
CODES, NO_CODE = 256, 255
PARTS = 4
AT, ROW, STOP, SEEN = map(uint64, range(PARTS))
"""What is kept of a run: its offset, its row of the table, its end, and where its tallies start.

Those count each code in its present shoe, and after them each news in the whole run.
"""
FAULT = -1


@borrowing
def _round_start(data: U8, at: int) -> int:
    while at > 0 and data[at - 1] >= ROUND_ENDS:
        at -= 1
    return at


@borrowing
def _may_shuffle(size: int, cut: int, data: U8, at: int, seen: U32) -> bool:
    """Whether a shoe may stop or run out at this offset. `seen` counts its codes, and is renewed.

    After a refill, `seen[SHUFFLED]` has the number of cards that came back.
    """
    gone, most, last = seen[SHUFFLED], uint32(0), 0
    for card in range(CARD_COUNT):
        copies = uint32(seen[PLAYER_CARDS + card] + seen[DEALER_CARDS + card])
        gone, most = uint32(gone + copies), max(most, copies)
    seen[:] = 0
    is_refill, is_last = data[at - 1] >= ROUND_ENDS, data[at] != SHUFFLED
    for index in range(_round_start(data, at - 1), at):
        last += IS_CARD[data[index]]
        seen[data[index]] += uint32(is_refill)
    if most > size // CARD_COUNT or gone - last >= cut:
        return False
    if is_refill:
        seen[SHUFFLED] = gone - last
        return bool(gone == size and IS_CARD[data[at + 1]])
    return bool(is_last or (gone >= cut and IS_CARD[data[at + 1]]))


@borrowing
def _check_by_hand(
    arrays: PlayArrays, shoes: Shoes, scratch: Scratch, data: U8, at: int, seen: U32
) -> tuple[int, int]:
    """Plays the cards of the round around this offset again. Returns its end and its ending."""
    start, count = _round_start(data, at), 0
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
            if index >= at and not _may_shuffle(arrays.size, arrays.cut, data, index, seen):
                return FAULT, 0
            index += 1
        if data[index] != scratch.spare[place]:
            return FAULT, 0
        seen[data[index]] += uint32(index >= at)
        index += 1
    return index, ending


@borrowing
def _follow(table: FlatTable, value_of: U8, words: U64, runs: U32, seen: U32) -> int:
    """Takes a card from each run in turn. Returns the place of one that the table cannot follow."""
    while True:
        for own in range(uint64(0), uint64(len(runs)), uint64(PARTS)):
            recorded = words[runs[own + AT]]
            code = recorded & uint64(255)
            entry = table.entries[uint32(runs[own + ROW] + value_of[code])]
            news = uint64(entry & NEWS_MASK)
            expected = table.words[news] + CARD_OF[code]
            length = expected >> LENGTH_SHIFT
            if news == BY_HAND or (recorded ^ expected) << (uint64(64) - uint64(8) * length):
                return signed(own)
            tallies = uint64(runs[own + SEEN])
            runs[own + AT], runs[own + ROW] = runs[own + AT] + length, entry >> NEWS_BITS
            seen[tallies + code] += uint32(1)
            seen[tallies + uint64(CODES) + news] += uint32(1)


@borrowing
def _check_runs(
    arrays: PlayArrays,
    shoes: Shoes,
    scratch: Scratch,
    data: U8,
    value_of: U8,
    words: U64,
    runs: U32,
    seen: U32,
    counts: I64,
) -> bool:
    """Counts the endings of the rounds that are played by hand."""
    size = len(runs)
    while size:
        own = uint64(_follow(arrays.table, value_of, words, runs[:size], seen))
        at, in_shoe = signed(runs[own + AT]), seen[runs[own + SEEN] :][:CODES]
        if data[at] == SHUFFLED or at == runs[own + STOP]:
            if not _may_shuffle(arrays.size, arrays.cut, data, at, in_shoe):
                return False
            runs[own + AT] = at + 1
            if at == runs[own + STOP]:  # the last run takes its place
                size -= PARTS
                for part in range(PARTS):
                    runs[signed(own) + part] = runs[size + part]
        else:
            stop, ending = _check_by_hand(arrays, shoes, scratch, data, at, in_shoe)
            if stop == FAULT:
                return False
            counts[ending] += 1
            runs[own + AT], runs[own + ROW] = stop, 0
    return True


@kernel
def _check(arrays: PlayArrays, data: U8, size: int, counts: I64) -> bool:
    table, runs = arrays.table, np.zeros((RUNS, PARTS), np.uint32)
    seen, count, start = np.zeros((RUNS, CODES + len(table.words)), np.uint32), 0, 0
    while start < size:
        stop = max(start + 1, size * (count + 1) // RUNS)
        while stop < size and not (data[stop] == SHUFFLED and data[stop - 1] < ROUND_ENDS):
            stop += 1
        runs[count] = start + 1, 0, stop, count * seen.shape[1]
        start, count = stop, count + 1
    cards, known, scratch = make_room(arrays, 0)
    known[:] = len(cards)
    endless = Shoes(cards, known, len(cards), arrays.per_word, uint64(0), uint64(0), 0)
    value_of, words = arrays.hands.value_of[CARD_OF], word_at_each_byte(data)
    is_legal = _check_runs(
        arrays, endless, scratch, data, value_of, words, runs[:count].ravel(), seen.ravel(), counts
    )
    for news in range(table.first_end, len(table.words)):
        counts[table.endings[news]] += seen[:, CODES + news].sum()
    return is_legal


def count_recorded(arrays: PlayArrays, content: bytes) -> I64 | None:
    """How often each ending comes up, if the bytes are legal rounds that start with a new shoe."""
    counts = no_counts(arrays)
    if not content:
        return counts
    if content[0] != SHUFFLED or content[-1] >= ROUND_ENDS or content[1] == SHUFFLED:
        return None
    padded = np.frombuffer(content + bytes([NO_CODE]) * (16 - len(content) % 8), np.uint8)
    return counts if _check(arrays, padded, len(content), counts) else None
