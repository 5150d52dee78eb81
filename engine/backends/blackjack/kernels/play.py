"""Counts and writes the rounds of shoes that have been followed side by side."""

import numpy as np
from numpy import uint32, uint64

from ....arrays import I64, U8, U16, U32, U64
from ....jit import Word, inlined, kernel, signed, word_at_each_byte
from ..codes import SHUFFLED
from .card_by_card import play_round, put
from .compiling import MatchArrays
from .counter import CountArrays, for_one_thread
from .flat_table import LENGTH_SHIFT, FlatTable
from .shuffle import SHOES_AT_ONCE, Shoes, shuffle_all
from .side_by_side import Scratch, follow_shoes, scratch_for


@kernel
def _copy_span(
    flat: FlatTable,
    effects: U16,
    cards: U8,
    lane: int,
    span: tuple[int, int],
    ends: U32,
    count: int,
    out: U64,
    end: int,
) -> tuple[int, int]:
    """Notes the endings in a span of one shoe, and writes its events, with one store a card."""
    unaligned, at, done = word_at_each_byte(out), uint64(end), uint64(count)
    for position in range(uint64(span[0]), uint64(span[1])):
        index = position * uint64(SHOES_AT_ONCE) + uint64(lane)
        number = ends[done] = effects.flat[index]
        done += uint64(uint64(number) >= uint64(flat.first_end))
        if len(out):
            word = flat.words[number]
            unaligned[at] = word + cards.flat[index]
            at += word >> LENGTH_SHIFT
    return signed(done), signed(at)


@inlined
def _last_stop(effects: U16, lane: int, position: int, cut: int, first_end: int) -> int:
    """Where the table's last whole round stops, given that no round splits from `position` on."""
    if position >= cut:
        return position
    for stop in range(cut, len(effects) + 1):
        if effects[stop - 1, lane] >= first_end:
            return stop
    stop = cut
    while stop > position and effects[stop - 1, lane] < first_end:
        stop -= 1
    return stop


@kernel
def _finish_shoes(
    arrays: MatchArrays,
    counter: CountArrays | None,
    shoes: Shoes,
    scratch: Scratch,
    ends: U32,
    count: int,
    out: U8,
    end: int,
) -> tuple[int, int]:
    """Notes endings until `ends` is full, and writes their events unless `out` is empty.

    Returns the number of endings and the new end of the output.
    """
    flat, effects, cards, writes = arrays.flat, scratch.effects, shoes.cards, len(out) > 0
    words, splits = out.view(np.uint64), scratch.splits
    for lane in range(SHOES_AT_ONCE):
        position = signed(0)
        if writes and count < len(ends):
            end = put(out, end, SHUFFLED)
        if count + splits.shape[1] < len(ends):  # otherwise we may have to stop before the cut
            for split in range(scratch.split_counts[lane]):
                start, stop, events_start, events_end, ending = splits[lane, split]
                span = position, signed(start)
                count, end = _copy_span(flat, effects, cards, lane, span, ends, count, words, end)
                for index in range(events_start, events_end if writes else 0):
                    end = put(out, end, scratch.spare[index])
                ends[count] = len(flat.words) + ending
                count, position = count + 1, signed(stop)
            span = position, _last_stop(effects, lane, position, arrays.cut, flat.first_end)
            count, end = _copy_span(flat, effects, cards, lane, span, ends, count, words, end)
            position = span[1]
        while position < arrays.cut and count < len(ends):
            room = out if writes else scratch.spare[-arrays.longest :]
            finals = scratch.finals
            position, written, ending = play_round(
                arrays, counter, shoes, finals, lane, position, room, end
            )
            ends[count] = len(flat.words) + ending
            count, end = count + 1, written if writes else 0
    return count, end


@kernel
def play_block(
    arrays: MatchArrays,
    counter: CountArrays | None,
    scratch: Scratch,
    seed: Word,
    block_start: int,
    rounds: int,
    counts: I64,
    out: U8,
    end: int,
) -> int:
    cards, known = scratch.cards, scratch.known
    ends = np.empty(rounds, np.uint32)  # the last effect of each round
    place = count = signed(0)
    while count < rounds:
        shoes = Shoes(cards, known, arrays.size, arrays.per_word, seed, uint64(block_start), place)
        shuffle_all(shoes, len(scratch.effects), scratch.words, scratch.digits)
        follow_shoes(arrays, counter, shoes, scratch)
        count, end = _finish_shoes(arrays, counter, shoes, scratch, ends, count, out, end)
        place += SHOES_AT_ONCE
    for index in range(rounds):
        counts[uint32(arrays.flat.endings[ends[index]])] += 1
    return end


def no_counts(arrays: MatchArrays) -> I64:
    return np.zeros(len(arrays.flat.endings) - len(arrays.flat.words), np.int64)


def _play_blocks(
    arrays: MatchArrays, counter: CountArrays | None, seed: int, rounds: range, out: U8
) -> tuple[I64, U8]:
    counts, end = no_counts(arrays), 0
    own = for_one_thread(counter), scratch_for(arrays)
    for start in rounds[:: arrays.block_rounds]:
        length = min(arrays.block_rounds, rounds.stop - start)
        end = play_block(arrays, *own, uint64(seed), start, length, counts, out, end)
    return counts, out[:end]


def count_endings(
    arrays: MatchArrays, counter: CountArrays | None, seed: int, rounds: range
) -> I64:
    """How often each ending comes up in these rounds, which start a block."""
    return _play_blocks(arrays, counter, seed, rounds, np.empty(0, np.uint8))[0]


def write_events(
    arrays: MatchArrays, counter: CountArrays | None, seed: int, rounds: range
) -> tuple[I64, U8]:
    """The counts of the endings and the encoded events of these rounds, which start a block."""
    out = np.empty(len(rounds) * arrays.longest // 8 + 2, np.uint64).view(np.uint8)
    return _play_blocks(arrays, counter, seed, rounds, out)
