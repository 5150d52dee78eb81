"""The kernels that check recorded rounds. Any bytes at all are safe to give `count_recorded`.

Each shoe must have held its cards, and been cut in time. Each card must then bring exactly the
events that the flat table has for it. A look-up waits for the one before it in its round, so a
batch of rounds is followed side by side.
"""

from functools import partial

import numpy as np
from numpy import uint8, uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I64, U8, U32, U64
from ....jit import Word, inlined, kernel, kernel_part, signed, word_at_each_byte
from ....limits import MAX_ROUND_EVENTS
from ..arrays import IS_CARD
from ..codes import CARD_COUNT, DEALER_CARDS, PLAYER_CARDS, SHUFFLED
from .flat_table import EFFECT_BITS, EFFECT_MASK, LENGTH_SHIFT, OFF_TABLE, FlatTable
from .match_arrays import CountArrays, MatchArrays, for_one_thread
from .play import Scratch, no_counts, play_round, scratch_for
from .shuffle import Shoes

CODES = 256


@kernel_part
def round_start(data: U8, at: int) -> int:
    while at > 0 and data[at - 1] >= ROUND_ENDS:
        at -= 1
    return at


@kernel_part
def _up_to_a_shuffle(data: U8, at: Word, seen: U32, starts: U32, ends: Word) -> tuple[Word, Word]:
    """Counts each code, and notes where rounds start. Returns the new offset and count of ends."""
    code = data[at]
    while code != SHUFFLED:
        at += uint64(1)
        seen[code] += uint32(1)
        starts[ends + uint64(1)] = at
        ends, code = ends + uint64(code < ROUND_ENDS), data[at]
    return at, ends


@kernel_part
def _may_shuffle(size: int, cut: int, data: U8, at: int, seen: U32, is_last: bool) -> bool:
    """Whether a shoe may stop or run out at this offset. `seen` counts its codes, and is renewed.

    After a refill, `seen[SHUFFLED]` has the number of cards that came back.
    """
    gone, most, last = seen[SHUFFLED], uint32(0), 0
    for card in range(CARD_COUNT):
        copies = uint32(seen[PLAYER_CARDS + card] + seen[DEALER_CARDS + card])
        gone, most = uint32(gone + copies), max(most, copies)
    seen[:] = 0
    is_refill = data[at - 1] >= ROUND_ENDS
    for index in range(round_start(data, at - 1), at):
        last += IS_CARD[data[index]]
        seen[data[index]] += uint32(is_refill)
    if most > size // CARD_COUNT or gone - last >= cut:
        return False
    if is_refill:
        seen[SHUFFLED] = gone - last
        return bool(gone == size and IS_CARD[data[at + 1]])
    return bool(is_last or (gone >= cut and IS_CARD[data[at + 1]]))


@kernel
def check_shoes(size: int, cut: int, data: U8, length: int) -> U32:
    """The offset of each round, past any shuffle before it. It is empty if a shoe is at fault.

    `data` has a shuffle before its rounds, and more of them from `length` on.
    """
    seen, starts = np.zeros(CODES, np.uint32), np.empty(length + 1, np.uint32)
    at = ends = uint64(0)
    starts[0] = 0
    while at < uint64(length):
        starts[ends] += uint32(starts[ends] == at)
        at, ends = _up_to_a_shuffle(data, at + uint64(1), seen, starts, ends)
        if not _may_shuffle(size, cut, data, signed(at), seen, at == uint64(length)):
            return starts[:0]
    return starts[: signed(ends)]


BATCH = 1024  # rounds at a time: their bytes and their places stay in the first-level cache
ROW_SHIFT = uint64(32)
"""A round's progress is one word: its offset in the data, and above that its table row."""


CARD_OF = ((np.arange(256) - PLAYER_CARDS) % CARD_COUNT).astype(np.uint8)


@inlined
def is_seats_card(code: Word, first_code: int) -> bool:
    """Whether the code deals a card to the seat whose cards start at `first_code`."""
    return bool(uint8(code - first_code) < uint8(CARD_COUNT))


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
            row = entries[value_of[first]] >> EFFECT_BITS
            row = entries[uint32(row + value_of[up])] >> EFFECT_BITS
            row = entries[uint32(row + value_of[second])] >> EFFECT_BITS
            places[each] = at + uint64(3) | uint64(row) << ROW_SHIFT


@kernel
def _follow(
    flat: FlatTable, value_of: U8, words: U64, places: U64, effect_counts: U32, off_table: U32
) -> int:
    """Takes a card from each unfinished round in turn, and counts its effect.

    A round that leaves the table has its offset put in `off_table`. Returns how many did.
    """
    unaligned = word_at_each_byte(words)
    unfinished, left = uint64(len(places)), uint64(0)
    while unfinished:
        kept = uint64(0)
        for each in range(unfinished):
            at, row = uint64(uint32(places[each])), places[each] >> ROW_SHIFT
            recorded = unaligned[at]
            entry = flat.entries[uint32(row + value_of[recorded & uint64(255)])]
            effect, row = uint64(entry & EFFECT_MASK), uint64(entry >> EFFECT_BITS)
            length = flat.words[effect] >> LENGTH_SHIFT
            # The table has the code of its seat's first card, so the difference must be a card.
            card = (recorded - flat.words[effect]) & (uint64(1) << uint64(8) * length) - uint64(1)
            if effect == OFF_TABLE or card >= uint64(CARD_COUNT):
                off_table[left], left = at, left + uint64(1)
                continue
            effect_counts[effect] += uint32(1)
            places[kept] = at + length | row << ROW_SHIFT
            kept += uint64(row != uint64(0))
        unfinished = kept
    return signed(left)


@kernel_part
def _check_card_by_card(
    arrays: MatchArrays, shoes: Shoes, scratch: Scratch, data: U8, off_table: U32, counts: I64
) -> bool:
    """Plays the cards of the round around each of these offsets again, and counts its ending."""
    zero = signed(0)  # for a literal 0, numba would compile `play_round` once more
    for at in off_table:
        start, count = round_start(data, signed(at)), 0
        for index in range(start, min(len(data), start + MAX_ROUND_EVENTS)):
            shoes.cards[count, 0] = CARD_OF[data[index]]
            count += IS_CARD[data[index]]
            if data[index] < ROUND_ENDS:
                break
        _, size, ending = play_round(
            arrays, None, shoes, scratch.finals, zero, zero, scratch.spare, zero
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
def check_rounds(
    arrays: MatchArrays, shoes: Shoes, scratch: Scratch, data: U8, starts: U32, counts: I64
) -> bool:
    """Whether the rounds of a player who does not count are legal. It counts their endings."""
    flat, value_of, words = arrays.flat, arrays.hands.value_of[CARD_OF], data.view(np.uint64)
    places, off_table = np.empty(BATCH, np.uint64), np.empty(BATCH, np.uint32)
    effect_counts = np.zeros(len(flat.words), np.uint32)
    for first in range(0, len(starts), BATCH):
        batch = starts[first : first + BATCH]
        _open_rounds(flat.entries, value_of, data, batch, places)
        left = _follow(flat, value_of, words, places[: len(batch)], effect_counts, off_table)
        if not _check_card_by_card(arrays, shoes, scratch, data, off_table[:left], counts):
            return False
    for effect in range(flat.first_end, len(flat.words)):
        counts[flat.endings[effect]] += effect_counts[effect]
    return True


@kernel
def check_counter(
    arrays: MatchArrays,
    counter: CountArrays,
    shoes: Shoes,
    scratch: Scratch,
    data: U8,
    starts: U32,
    counts: I64,
) -> bool:
    """The same check for a counter, whose moves depend on earlier rounds.

    Each shoe is therefore played again card by card.
    """
    cards, played = shoes.cards, scratch.spare
    position = zero = signed(0)
    for start in starts:
        if data[start - 1] == SHUFFLED:
            index, position = signed(start), zero
            while data[index] != SHUFFLED or data[index - 1] >= ROUND_ENDS:
                cards[position, 0] = CARD_OF[data[index]]
                index, position = index + 1, position + IS_CARD[data[index]]
            counter.counted[0] = position = zero
        position, size, ending = play_round(
            arrays, counter, shoes, scratch.finals, zero, position, played, zero
        )
        for place in range(size):
            if data[start + place] != played[place]:
                return False
        counts[ending] += 1
    return True


def count_recorded(arrays: MatchArrays, counter: CountArrays | None, content: bytes) -> I64 | None:
    """How often each ending comes up, if the bytes are legal rounds that start with a new shoe."""
    counts = no_counts(arrays)
    if not content:
        return counts
    if content[0] != SHUFFLED or content[-1] >= ROUND_ENDS:
        return None
    padded = np.frombuffer(content + bytes([SHUFFLED]) * (16 - len(content) % 8), np.uint8)
    starts = check_shoes(arrays.size, arrays.cut, padded, len(content))
    if not len(starts):
        return None
    scratch, own = scratch_for(arrays), for_one_thread(counter)
    # The recorded cards are put in a shoe that needs no shuffling. Only a counter's can run out.
    scratch.known[:] = len(scratch.cards)
    size = arrays.size if own else len(scratch.cards)
    shoes = Shoes(scratch.cards, scratch.known, size, arrays.per_word, uint64(0), uint64(0), 0)
    check = partial(check_counter, arrays, own) if own else partial(check_rounds, arrays)
    is_legal = check(shoes, scratch, padded, starts, counts)
    return counts if is_legal else None
