"""The kernels that check recorded rounds. Any bytes at all are safe to give `count_recorded`.

Each shoe must have held its cards, and been cut in time. Each card must then bring exactly the
events that the flat table has for it. A look-up waits for the one before it in its round, so a
batch of rounds is followed side by side.
"""

import numpy as np
from numpy import uint8, uint32, uint64

from twentyone.events.codebook import ROUND_ENDS
from twentyone.events.money import TENTHS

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


@kernel
def _left_by_table(flat: FlatTable, value_of: U8, data: U8, starts: U32, counts: I64) -> U32:
    """Counts the ending of each round that fits the table. Returns the starts of the others."""
    places, left, count = np.empty(BATCH, np.uint64), np.empty(len(starts), np.uint32), 0
    effect_counts, words = np.zeros(len(flat.words), np.uint32), data.view(np.uint64)
    for first in range(0, len(starts), BATCH):
        batch = starts[first : first + BATCH]
        _open_rounds(flat.entries, value_of, data, batch, places)
        more = _follow(flat, value_of, words, places[: len(batch)], effect_counts, left[count:])
        for each in range(count, count + more):
            start = round_start(data, signed(left[each]))
            left[each] = start + (data[start] == SHUFFLED)
        count += more
    for effect in range(flat.first_end, len(flat.words)):
        counts[flat.endings[effect]] += effect_counts[effect]
    return left[:count]


@kernel
def check_rounds(
    arrays: MatchArrays, shoes: Shoes, scratch: Scratch, data: U8, starts: U32, counts: I64
) -> bool:
    """Whether these rounds are legal, by playing their cards again. It counts their endings."""
    zero = signed(0)  # for a literal 0, numba would compile `play_round` once more
    for at in starts:
        start, count = signed(at), 0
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
def check_counter(
    arrays: MatchArrays,
    counter: CountArrays,
    shoes: Shoes,
    scratch: Scratch,
    data: U8,
    starts: U32,
    counts: I64,
) -> U32:
    """Plays a counter's rounds again, and counts their endings. Returns the starts of misfits.

    Unless the counter has only one level, its moves depend on the earlier cards of the shoe. The
    starts must rise, so that no card is read twice.
    """
    cards, played, is_misfit = shoes.cards, scratch.spare, np.zeros(len(starts), np.bool_)
    index = position = zero = signed(0)  # `position` cards lie between the shuffle and `index`.
    needs_shoe = len(counter.level_of) > 1
    for each, at in enumerate(starts):
        start = shuffle = signed(at)
        while needs_shoe and shuffle > index and data[shuffle - 1] != SHUFFLED:
            shuffle -= 1
        if shuffle > index or not needs_shoe:
            index, position = shuffle, zero
            counter.counted[0] = zero
        before = position
        while index <= start or data[index - 1] >= ROUND_ENDS:
            before = position if index == start else before
            cards[position, 0] = CARD_OF[data[index]]
            index, position = index + 1, position + IS_CARD[data[index]]
        _, size, ending = play_round(
            arrays, counter, shoes, scratch.finals, zero, before, played, zero
        )
        for place in range(size):
            if data[start + place] != played[place]:
                is_misfit[each] = True
                break
        counts[ending] += not is_misfit[each]
    return starts[is_misfit]


def _usual_place(arrays: MatchArrays, counter: CountArrays) -> int:
    """Where `level_of` has the mean count, halfway to the cut card."""
    seen = int(counter.tags.sum()) * arrays.cut // (2 * CARD_COUNT)
    usual = 0 if counter.is_balanced else (counter.start + seen) // TENTHS
    return min(max(usual - counter.lowest, 0), len(counter.level_of) - 1)


def tables_to_try(arrays: MatchArrays, counter: CountArrays | None) -> list[FlatTable]:
    """Flat tables without forks. A counter has those of a usual, a high and a low count.

    A round that fits any of them is legal. Whether the count called for its moves is not checked.
    """
    if counter is None:
        return [arrays.flat]
    entries, tables = arrays.flat.entries, []
    is_fork = entries & EFFECT_MASK == OFF_TABLE
    for level in counter.level_of[[_usual_place(arrays, counter), -1, 0]]:
        settled = entries.copy()
        settled[is_fork] = counter.forks[entries[is_fork] >> EFFECT_BITS, level]
        tables.append(arrays.flat._replace(entries=settled))
    return tables


def count_recorded(
    arrays: MatchArrays, counter: CountArrays | None, tables: list[FlatTable], content: bytes
) -> I64 | None:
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
    for flat in tables:
        starts = _left_by_table(flat, arrays.hands.value_of[CARD_OF], padded, starts, counts)
    scratch, own = scratch_for(arrays), for_one_thread(counter)
    # The recorded cards are put in a shoe that needs no shuffling. Only a counter's can run out.
    scratch.known[:] = len(scratch.cards)
    size = arrays.size if own else len(scratch.cards)
    shoes = Shoes(scratch.cards, scratch.known, size, arrays.per_word, uint64(0), uint64(0), 0)
    if not own:
        return counts if check_rounds(arrays, shoes, scratch, padded, starts, counts) else None
    # Most splits fit the usual count too, which saves counting their shoe's cards.
    usual, starts = (
        own._replace(level_of=own.level_of[[_usual_place(arrays, own)]]),
        np.sort(starts),
    )
    for player in (usual, own):
        starts = check_counter(arrays, player, shoes, scratch, padded, starts, counts)
    return None if len(starts) else counts
