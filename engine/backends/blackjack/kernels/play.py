"""The kernels that simulate blackjack.

`follow_shoes` takes many shoes side by side through the flat table, one to a lane. A round that
leaves the table, as a split does, goes to `play_round`, the compiled twin of `table.py`.
`play_block` then counts the endings and writes the events.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ....arrays import I32, I64, U8, U16, U32, U64
from ....jit import (
    Word,
    inlined,
    inlined_part,
    kernel,
    kernel_part,
    lowest_bit,
    signed,
    word_at_each_byte,
)
from ....limits import MAX_ROUND_EVENTS
from ..arrays import NO_EVENT
from ..codes import DEALER_BUSTED, DEALER_CARDS, DEALER_HELD, INSURED, PLAYER_CARDS, SHUFFLED
from ..hands import DOUBLE, EMPTY, HIT, SPLIT, SURRENDER
from ..shoe import FEWEST_CARDS
from .flat_table import EFFECT_BITS, EFFECT_MASK, LENGTH_SHIFT, OFF_TABLE, WIDTH, FlatTable
from .match_arrays import CountArrays, MatchArrays, for_one_thread, level_at, level_for
from .shuffle import SHOES_AT_ONCE, Shoes, shuffle_all, shuffle_one


@inlined
def put(out: U8, at: int, code: int) -> int:
    out[at] = code
    return at + 1


@inlined
def _deal(
    shoes: Shoes, lane: int, start: int, position: int, first_code: int, out: U8, at: int
) -> tuple[int, int]:
    """Writes the event of the card at that position. Returns the card and the new end of `out`."""
    if position == shoes.size:
        at = put(out, at, SHUFFLED)
    if position >= shoes.known[lane]:
        shuffle_one(shoes, lane, start)
    card = shoes.cards[position, lane]
    return card, put(out, at, first_code + card)


@inlined_part
def play_round(
    arrays: MatchArrays,
    counter: CountArrays | None,
    shoes: Shoes,
    finals: U16,
    lane: int,
    start: int,
    out: U8,
    at: int,
) -> tuple[int, int, int]:
    """Plays any round card by card. Returns the next position, the end of `out` and the ending."""
    hands, log, up = arrays.hands, arrays.log, signed(0)
    player = dealer = half = signed(EMPTY)
    for position in range(start, start + 4, 2):
        card, at = _deal(shoes, lane, start, position, PLAYER_CARDS, out, at)
        player = signed(hands.add[player, hands.value_of[card]])
        card, at = _deal(shoes, lane, start, position + 1, DEALER_CARDS, out, at)
        dealer = signed(hands.add[dealer, hands.value_of[card]])
        up = signed(hands.value_of[card]) if position == start else up
    position, count, finals[0] = start + 4, 1, player
    action, level = hands.actions[player, int(hands.max_hands > 1), up], 0
    if counter is not None:
        hole_tag = counter.tags[card]
        level = level_at(counter, shoes, lane, start, position, hole_tag)
        action = counter.actions[level, player, int(hands.max_hands > 1), up]
    gives_up = hands.is_early[up] and action == SURRENDER and not hands.natural[player]
    insured, has_natural = False, int(hands.natural[dealer])
    if counter is not None:
        insured = counter.insures[level, up] and not gives_up
        out[at] = INSURED
        at += int(insured)
    finished = int(hands.natural[player] or (hands.ends_at_peek[dealer] and not gives_up))
    played = hands.natural[player] and hands.stands[player]
    while finished < count:
        action = hands.actions[player, int(count < hands.max_hands), up]
        if counter is not None:
            level = level_at(counter, shoes, lane, start, position, hole_tag)
            action = counter.actions[level, player, int(count < hands.max_hands), up]
        player = signed(hands.after[player, action])
        out[at] = log.action_code[action]
        at += int(log.action_code[action] != NO_EVENT)
        if action == HIT or action == DOUBLE:  # noqa: SIM109 - a kernel has no `in`
            card, at = _deal(shoes, lane, start, position, PLAYER_CARDS, out, at)
            player, position = signed(hands.add[player, hands.value_of[card]]), position + 1
        elif action == SPLIT:
            half, count = player, count + 1
        else:
            finals[finished], played = player, played | hands.stands[player]
            player, finished = half, finished + 1
    played &= not hands.ends_at_peek[dealer]
    while played and hands.dealer_draws[dealer]:
        card, at = _deal(shoes, lane, start, position, DEALER_CARDS, out, at)
        dealer, position = signed(hands.add[dealer, hands.value_of[card]]), position + 1
    if played:
        at = put(out, at, DEALER_BUSTED if hands.bust[dealer] else DEALER_HELD)
    result = log.zero
    if counter is not None:  # noqa: SIM102 - numba drops this only if it stands alone
        if insured:
            at = put(out, at, counter.insurance_codes[has_natural])
            result += counter.insurance_tenths[has_natural]
    for hand in range(count):
        at = put(out, at, log.paid_code[log.zero + hands.pay[finals[hand], dealer]])
        result += hands.pay[finals[hand], dealer]
    dealers = log.dealer_part[dealer] if played or hands.natural[dealer] else 0
    ending = log.result_part[result] + log.player_part[finals[count - 1]] + dealers
    return position, put(out, at, log.settled_code[result]), ending


MARGIN = 8  # cards past the cut that go through the table; longer rounds go card by card


class Scratch(NamedTuple):
    """Working arrays for one call. Python allocates them, since that is slow to compile."""

    cards: U8
    known: I64
    """`cards` and `known` are for `Shoes`. `words` and `digits` are for shuffling them."""
    words: U64
    digits: U32
    effects: U16
    """The effect of each card, by position and lane."""
    rows: U32
    finals: U16
    """The finished hands of a round that is played card by card."""
    spare: U8
    """The events of the rounds with a split."""
    splits: I32
    """By lane, for each such round: the span of its cards, that of its events, and its ending."""
    split_counts: I32


def scratch_for(arrays: MatchArrays) -> Scratch:
    depth = min(arrays.size, arrays.cut + MARGIN)
    rounds = arrays.cut // FEWEST_CARDS + 1  # the most that one shoe can have
    return Scratch(
        cards=np.zeros((2 * arrays.size + MAX_ROUND_EVENTS, SHOES_AT_ONCE), np.uint8),
        known=np.zeros(SHOES_AT_ONCE, np.int64),
        words=np.empty((2, SHOES_AT_ONCE), np.uint64),
        digits=np.empty(SHOES_AT_ONCE, np.uint32),
        effects=np.empty((depth, SHOES_AT_ONCE), np.uint16),
        rows=np.empty(SHOES_AT_ONCE, np.uint32),
        finals=np.empty(arrays.hands.max_hands, np.uint16),
        spare=np.empty((SHOES_AT_ONCE * rounds + 1) * arrays.longest, np.uint8),
        splits=np.empty((SHOES_AT_ONCE, rounds, 5), np.int32),
        split_counts=np.empty(SHOES_AT_ONCE, np.int32),
    )


@inlined_part
def _take_forks(counter: CountArrays, shoes: Shoes, rows: U32, position: int) -> None:
    """Counts each lane's card, and puts the entry for the lane's count in place of any fork."""
    for lane in range(uint64(SHOES_AT_ONCE)):
        counter.sums[lane] += counter.tags[shoes.cards[uint64(position), lane]]
    forked = uint64(0)  # a bit for each lane
    for lane in range(uint64(SHOES_AT_ONCE)):
        forked |= uint64(rows[lane] & EFFECT_MASK == OFF_TABLE) << lane
    while forked:
        lane, forked = lowest_bit(forked), forked & forked - uint64(1)
        fork = uint64(rows[lane] >> EFFECT_BITS)
        seen = counter.sums[lane] - counter.hole_tags[fork]
        rows[lane] = counter.forks[fork, uint64(level_for(counter, seen, shoes.size - position))]


@kernel_part
def follow_shoes(
    arrays: MatchArrays, counter: CountArrays | None, shoes: Shoes, scratch: Scratch
) -> None:
    """Notes each card's effect. A lane that splits waits until that round's cards are past."""
    entries, value_of, cards = arrays.flat.entries, arrays.hands.value_of, shoes.cards
    effects, rows, spared = scratch.effects, scratch.rows, signed(0)
    rows[:] = scratch.split_counts[:] = 0
    if counter is not None:
        counter.sums[:] = counter.counted[:] = 0
    for position in range(uint64(len(effects))):
        for lane in range(uint64(SHOES_AT_ONCE)):
            rows[lane] = entries[uint32(rows[lane] + value_of[cards[position, lane]])]
        if counter is not None:
            _take_forks(counter, shoes, rows, signed(position))
        splits = uint32(0)
        for lane in range(uint64(SHOES_AT_ONCE)):
            splits = uint32(splits + uint32(rows[lane] == OFF_TABLE))
            effects[position, lane] = rows[lane] & EFFECT_MASK
            rows[lane] >>= EFFECT_BITS
        lane = signed(0)
        while splits:
            if effects[position, lane] == OFF_TABLE:
                start, splits = signed(position) + 1 - FEWEST_CARDS, splits - uint32(1)
                if start < arrays.cut:
                    if counter is not None:
                        counter.counted[lane, 0] = position + 1
                        counter.counted[lane, 1] = counter.sums[lane]
                    finals, out = scratch.finals, scratch.spare
                    stop, end, ending = play_round(
                        arrays, counter, shoes, finals, lane, start, out, spared
                    )
                    for part, value in enumerate((start, stop, spared, end, ending)):
                        scratch.splits[lane, scratch.split_counts[lane], part] = value
                    scratch.split_counts[lane] += 1
                    rows[lane], spared = (stop - signed(position) - 1) * WIDTH, end
            lane += 1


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
