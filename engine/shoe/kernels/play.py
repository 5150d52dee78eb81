"""Plays shoes side by side through the flat table, and leaves it only for a split."""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64
from numpy.lib.stride_tricks import as_strided

from ...basics.limits import MAX_ROUND_EVENTS
from ...compiler.arrays import I32, I64, U8, U16, U32, U64
from ...kernels.jit import Word, borrowing, inlined, kernel, signed
from ..codes import SHUFFLED
from .arrays import HandArrays, LogArrays
from .by_hand import by_hand, put
from .flat_table import BY_HAND, NEWS_BITS, WIDTH, FlatTable
from .shuffle import LANES, Shoes, shuffle_all

MARGIN = 8  # cards past the cut that go through the table; a longer round is played by hand
LENGTH_SHIFT = uint64(56)
NEWS_MASK = uint32(2**NEWS_BITS - 1)


class PlayArrays(NamedTuple):
    hands: HandArrays
    log: LogArrays
    table: FlatTable
    size: int
    cut: int
    per_word: int
    block_rounds: int
    longest: int


class Scratch(NamedTuple):
    news: U16
    """By position and lane."""
    rows: U32
    finals: U16
    """The finished hands of a round that is played by hand."""
    spare: U8
    """The events of the rounds with a split."""
    splits: I32
    """By position and lane, for such a round: where it stops, its ending, and its events' span."""
    ends: U32
    """The last news of each round."""


@inlined
def depth_of(arrays: PlayArrays) -> int:
    return min(arrays.size, arrays.cut + MARGIN)


@borrowing
def _round_start(news: U16, lane: int, position: int, floor: int, first_end: int) -> int:
    while position > floor and news[position - 1, lane] < first_end:
        position -= 1
    return position


@borrowing
def lockstep(arrays: PlayArrays, shoes: Shoes, scratch: Scratch) -> None:
    """Notes the news of each card. A lane that splits waits until that round's cards are past."""
    entries, value_of, cards = arrays.table.entries, arrays.hands.value_of, shoes.cards
    news, rows, depth = scratch.news, scratch.rows, depth_of(arrays)
    rows[:], spared = 0, 0
    news[depth, :] = BY_HAND
    for position in range(uint64(depth)):
        for lane in range(uint64(LANES)):
            rows[lane] = entries[uint32(rows[lane] + value_of[cards[position, lane]])]
        splits = uint32(0)
        for lane in range(uint64(LANES)):
            splits = uint32(splits + uint32(rows[lane] == BY_HAND))
            news[position, lane], rows[lane] = rows[lane] & NEWS_MASK, rows[lane] >> NEWS_BITS
        lane = 0
        while splits:
            if news[position, lane] == BY_HAND:
                start, splits = signed(position) - 3, splits - uint32(1)
                if start < arrays.cut:
                    stop, end, ending = by_hand(
                        arrays.hands,
                        arrays.log,
                        shoes,
                        scratch.finals,
                        lane,
                        start,
                        scratch.spare,
                        spared,
                    )
                    for part, value in enumerate((stop, ending, spared, end)):
                        scratch.splits[position, lane, part] = value
                    spared = end
                    rows[lane] = (stop - signed(position) - 1) * WIDTH
            lane += 1


@inlined
def _write(word: Word, card: Word, unaligned: U64, at: Word) -> Word:
    """One store takes all the events that a card brings."""
    unaligned[at] = word + card
    return at + (word >> LENGTH_SHIFT)


@borrowing
def _note_up_to(
    news: U16, lane: int, position: Word, stop: Word, first_end: int, ends: U32, done: Word
) -> tuple[Word, Word]:
    """Notes endings as far as the table goes. Alone in a function, this loop fits in registers."""
    while position < stop:
        number = news[position, uint64(lane)]
        if number == BY_HAND:
            break
        ends[done] = number
        done, position = done + uint64(uint64(number) >= uint64(first_end)), position + uint64(1)
    return position, done


@borrowing
def _write_up_to(
    news: U16,
    cards: U8,
    lane: int,
    position: Word,
    stop: Word,
    first_end: int,
    ends: U32,
    done: Word,
    words: U64,
    unaligned: U64,
    at: Word,
) -> tuple[Word, Word, Word]:
    """The same, and writes the events."""
    while position < stop:
        number = news[position, uint64(lane)]
        if number == BY_HAND:
            break
        ends[done], at = number, _write(words[number], cards[position, uint64(lane)], unaligned, at)
        done, position = done + uint64(uint64(number) >= uint64(first_end)), position + uint64(1)
    return position, done, at


@borrowing
def finish_shoe(
    arrays: PlayArrays,
    shoes: Shoes,
    scratch: Scratch,
    lane: int,
    count: int,
    wanted: int,
    out: U8,
    unaligned: U64,
    end: int,
) -> tuple[int, int]:
    """Notes one shoe's endings until there are enough, and writes its events unless `out` is empty.

    Returns the number of endings and the new end of the output.
    """
    table, news, ends, cards = arrays.table, scratch.news, scratch.ends, shoes.cards
    cut, first_end, depth, writes = (
        uint64(arrays.cut),
        table.first_end,
        depth_of(arrays),
        len(out) > 0,
    )
    at: Word = uint64(put(out, end, SHUFFLED) if writes else 0)
    done, position, floor = uint64(count), uint64(0), 0
    # Up to here no round can be the last, so the loop need not branch on where rounds end.
    unchecked = cut - uint64(1) if wanted - count > arrays.cut else uint64(0)
    while True:
        if writes:
            position, done, at = _write_up_to(
                news,
                cards,
                lane,
                position,
                unchecked,
                first_end,
                ends,
                done,
                table.words,
                unaligned,
                at,
            )
        else:
            position, done = _note_up_to(news, lane, position, unchecked, first_end, ends, done)
        while news[position, lane] != BY_HAND:
            number = news[position, lane]
            if writes:
                at = _write(table.words[number], cards[position, lane], unaligned, at)
            ends[done], is_end = number, uint64(number >= first_end)
            done, position = done + is_end, position + uint64(1)
            if is_end & (uint64(position >= cut) | uint64(done == uint64(wanted))):
                return signed(done), signed(at)
        start = _round_start(news, lane, signed(position), floor, first_end)
        for undone in range(start, signed(position) if writes else 0):
            at -= table.words[news[undone, lane]] >> LENGTH_SHIFT
        if position < uint64(depth):
            split = scratch.splits[position, lane]
            floor, ending, end = signed(split[0]), signed(split[1]), signed(at)
            for index in range(split[2], split[3] if writes else 0):
                end = put(out, end, scratch.spare[index])
        else:
            room = out if writes else scratch.spare[-arrays.longest :]
            floor, end, ending = by_hand(
                arrays.hands, arrays.log, shoes, scratch.finals, lane, start, room, signed(at)
            )
        ends[done], at = len(table.words) + ending, uint64(end if writes else 0)
        done, position = done + uint64(1), uint64(min(floor, depth))
        if floor >= arrays.cut or done == uint64(wanted):
            return signed(done), signed(at)


@kernel
def make_room(arrays: PlayArrays, rounds: int) -> tuple[U8, I64, Scratch]:
    """The cards and `known` of a set of shoes, and scratch for so many rounds."""
    cards = np.zeros((2 * arrays.size + MAX_ROUND_EVENTS, LANES), np.uint8)
    scratch = Scratch(
        np.empty((depth_of(arrays) + 1, LANES), np.uint16),
        np.empty(LANES, np.uint32),
        np.empty(arrays.hands.max_hands, np.uint16),
        np.empty(LANES * (arrays.cut // 4 + 2) * arrays.longest, np.uint8),
        np.empty((depth_of(arrays), LANES, 4), np.int32),
        np.empty(rounds + 1, np.uint32),
    )
    return cards, np.zeros(LANES, np.int64), scratch


@inlined
def word_at_each_byte(out: U8) -> U64:
    """Made inside a kernel, so that the compiler can see that its stride is 1."""
    return as_strided(out.view(np.uint64), (max(0, len(out) - 7),), (1,))


@kernel
def _play_block(
    arrays: PlayArrays, seed: Word, block_start: int, rounds: int, counts: I64, out: U8, end: int
) -> int:
    cards, known, scratch = make_room(arrays, rounds)
    words, digits = np.empty((2, LANES), np.uint64), np.empty(LANES, np.uint32)
    unaligned = word_at_each_byte(out)
    place = count = 0
    while count < rounds:
        shoes = Shoes(cards, known, arrays.size, arrays.per_word, seed, uint64(block_start), place)
        shuffle_all(shoes, depth_of(arrays), words, digits)
        lockstep(arrays, shoes, scratch)
        for lane in range(LANES):
            if count < rounds:
                count, end = finish_shoe(
                    arrays, shoes, scratch, lane, count, rounds, out, unaligned, end
                )
        place += LANES
    for index in range(rounds):
        counts[uint32(arrays.table.endings[scratch.ends[index]])] += 1
    return end


def no_counts(arrays: PlayArrays) -> I64:
    return np.zeros(len(arrays.table.endings) - len(arrays.table.words), np.int64)


def count_endings(arrays: PlayArrays, seed: int, rounds: range) -> I64:
    """How often each ending comes up in these rounds, which start a block."""
    counts, nowhere = no_counts(arrays), np.empty(0, np.uint8)
    for start in rounds[:: arrays.block_rounds]:
        length = min(arrays.block_rounds, rounds.stop - start)
        _play_block(arrays, uint64(seed), start, length, counts, nowhere, 0)
    return counts


def write_events(arrays: PlayArrays, seed: int, rounds: range) -> tuple[I64, U8]:
    """The same counts, and the encoded events of these rounds, which start a block."""
    counts, end = no_counts(arrays), 0
    out = np.empty(len(rounds) * arrays.longest // 8 + 2, np.uint64).view(np.uint8)
    for start in rounds[:: arrays.block_rounds]:
        length = min(arrays.block_rounds, rounds.stop - start)
        end = _play_block(arrays, uint64(seed), start, length, counts, out, end)
    return counts, out[:end]
