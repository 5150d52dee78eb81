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
from .flat_table import BY_HAND, NEWS_BITS, FlatTable
from .play import (
    LENGTH_SHIFT,
    NEWS_MASK,
    PlayArrays,
    Scratch,
    by_hand,
    make_room,
    word_at_each_byte,
)
from .read import CARD_OF, IS_CARD
from .shuffle import Shoes

RUNS = 16
NO_CODE = 255
AT, ROW, NOTED, STOP, RUN = range(5)
"""What is kept of a run: its offset, its row, where it notes an ending, its end and its number."""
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
def _follow(
    table: FlatTable, value_of: U8, words: U64, runs: U64, count: int, seen: U32, notes: U32
) -> int:
    """Takes a card from each run in turn. Returns the first run that the table cannot follow."""
    while True:
        for run in range(uint64(count)):
            recorded = words[runs[run, AT]]
            code = recorded & uint64(255)
            entry = table.entries[runs[run, ROW] + value_of[CARD_OF[code]]]
            news = uint32(entry & NEWS_MASK)
            expected = table.words[news] + CARD_OF[code]
            length = expected >> LENGTH_SHIFT
            if news == BY_HAND or (recorded ^ expected) << (uint64(64) - uint64(8) * length):
                return signed(run)
            seen[runs[run, RUN], code] += uint32(1)
            notes[runs[run, NOTED]] = news
            runs[run, NOTED] += uint64(news >= table.first_end)
            runs[run, AT] += length
            runs[run, ROW] = entry >> NEWS_BITS


@borrowing
def _check_runs(
    arrays: PlayArrays,
    shoes: Shoes,
    scratch: Scratch,
    data: U8,
    words: U64,
    runs: U64,
    seen: U32,
    noted: I64,
) -> bool:
    count, notes = len(runs), scratch.ends
    while count:
        run = _follow(arrays.table, arrays.hands.value_of, words, runs, count, seen, notes)
        at, number = signed(runs[run, AT]), signed(runs[run, RUN])
        if data[at] == SHUFFLED or at == signed(runs[run, STOP]):
            if not _may_shuffle(arrays.size, arrays.cut, data, at, seen[number]):
                return False
            runs[run, AT] = at + 1
            if at == signed(runs[run, STOP]):
                noted[number], count = runs[run, NOTED], count - 1
                for part in range(runs.shape[1]):
                    runs[run, part] = runs[count, part]
        else:
            stop, ending = _check_by_hand(arrays, shoes, scratch, data, at, seen[number])
            if stop == FAULT:
                return False
            notes[runs[run, NOTED]] = len(arrays.table.words) + ending
            runs[run, AT], runs[run, ROW] = stop, 0
            runs[run, NOTED] += uint64(1)
    return True


@kernel
def _check(arrays: PlayArrays, data: U8, size: int, ends: U32) -> bool:
    runs, count, start = np.zeros((RUNS, 8), np.uint64), 0, 0
    while start < size:
        stop = max(start + 1, size * (count + 1) // RUNS)
        while stop < size and not (data[stop] == SHUFFLED and data[stop - 1] < ROUND_ENDS):
            stop += 1
        # A round has more than four bytes, so each run has room for its notes.
        runs[count, :5] = start + 1, 0, start // 4 + count, stop, count
        start, count = stop, count + 1
    first_notes, noted = runs[:count, NOTED].astype(np.int64), np.zeros(count, np.int64)
    cards, known, scratch = make_room(arrays, size // 4 + RUNS)
    known[:] = len(cards)
    endless = Shoes(cards, known, len(cards), arrays.per_word, uint64(0), uint64(0), 0)
    seen, words = np.zeros((count, 256), np.uint32), word_at_each_byte(data)
    if not _check_runs(arrays, endless, scratch, data, words, runs[:count], seen, noted):
        return False
    if (noted - first_notes).sum() != len(ends):
        return False
    done, endings, notes = uint64(0), arrays.table.endings, scratch.ends
    for run in range(count):
        for place in range(uint64(first_notes[run]), uint64(noted[run])):
            ends[done] = endings[notes[place]]
            done += uint64(1)
    return True


def endings_in(arrays: PlayArrays, content: bytes, rounds: int) -> U32 | None:
    """Each round's ending by its number, if the bytes are so many legal rounds from a new shoe."""
    if not (len(content) > 1 and content[0] == SHUFFLED != content[1] and content[-1] < ROUND_ENDS):
        return None
    padded = np.frombuffer(content + bytes([NO_CODE]) * (16 - len(content) % 8), np.uint8)
    ends = np.empty(rounds, np.uint32)
    return ends if _check(arrays, padded, len(content), ends) else None
