"""Plays a block of rounds side by side, one to a lane, so that no branch depends on a draw."""

from numpy import uint16, uint32, uint64

from ....arrays import U16, U32, U64
from ....jit import HALF, LOW, Word, fill_words, kernel_part, philox, skip_dealt, split, take_digits
from .round_tables import RoundTables

ROUNDS_AT_ONCE = 512  # a block's arrays stay in the first-level cache
FEW_LEFT = 6  # redoing this many rounds singly costs about as much as one more look-up for all
MAX_LOOKUPS = 32  # in one phase


@kernel_part
def _look_up(table: U16, offset: int, radix: int, digits: U32, rows: U16, cells: U32) -> None:
    """Moves every lane on by one look-up. The sums are a loop of their own, so they vectorise."""
    for lane in range(ROUNDS_AT_ONCE):
        cells[lane] = uint32(offset) + uint32(rows[lane]) * uint32(radix) + digits[lane]
    for lane in range(ROUNDS_AT_ONCE):
        rows[lane] = table[cells[lane]]


@kernel_part
def _count_between(rows: U16, low: int, high: int) -> int:
    count = uint16(0)  # a narrow sum fits four times as many lanes in a vector
    for lane in range(ROUNDS_AT_ONCE):
        count = uint16(count + uint16(uint16(rows[lane] - low) < uint16(high - low)))
    return int(count)


@kernel_part
def lockstep(
    tables: RoundTables,
    seed: Word,
    first: int,
    words: U64,
    digits: U32,
    dealt: U32,
    rows: U16,
    cells: U32,
) -> int:
    """Plays each stream in turn until few lanes still draw from it. Returns the look-ups made."""
    spec = tables.spec
    width = spec.slots**tables.stride
    fill_words(seed, first, 0, words[0], words[1])
    rows[:] = 0
    lookups = 0
    for phase, stream in enumerate(tables.phase_streams):
        low, high = tables.phase_rows[phase], tables.phase_rows[phase + 1]
        for draw in range(0, MAX_LOOKUPS * tables.stride, tables.stride):
            if draw and draw % spec.per_word == 0:  # the other stream's word goes to a spare row
                player, dealer = (0, 2) if stream == 0 else (2, 1)
                fill_words(seed, first, draw // spec.per_word, words[player], words[dealer])
            take_digits(words[stream], width - draw * spec.depletes, digits)
            if spec.depletes:
                skip_dealt(digits, dealt, draw)
            offset = phase * tables.rows * width
            _look_up(tables.lookup_next, offset, width, digits, rows, cells[lookups])
            lookups += 1
            if _count_between(rows, low, high) <= FEW_LEFT:
                break
    return lookups


@kernel_part
def _renew_words(tables: RoundTables, seed: Word, first: int, rows: U16, words: U64) -> None:
    """Gives a new word to each lane in which the seat that is to draw has used its word up."""
    second, is_swapped = uint16(tables.phase_rows[1]), tables.phase_streams[0] == 1
    for lane in range(ROUNDS_AT_ONCE):
        is_second = rows[lane] >= second
        used = words[3, lane] if is_second else words[2, lane]
        both = philox(seed, uint64(first + lane), (used >> HALF) + uint64(1), uint64(0))
        word, is_spent = both[1] if is_second != is_swapped else both[0], (used & LOW) == 0
        renewed = used + (uint64(1) << HALF) + uint64(tables.spec.per_word)
        for phase in range(2):
            if is_spent & (is_second == phase):
                words[phase, lane], words[2 + phase, lane] = word, renewed


@kernel_part
def _take_turn(tables: RoundTables, rows: U16, words: U64, digits: U32) -> None:
    """Moves a digit out of the word of whichever seat is to draw."""
    second, slots = uint16(tables.phase_rows[1]), uint64(tables.spec.slots)
    first_words, second_words, first_left, second_left = words[0], words[1], words[2], words[3]
    for lane in range(ROUNDS_AT_ONCE):
        is_second, a, b = rows[lane] >= second, first_words[lane], second_words[lane]
        digits[lane], word = split(b if is_second else a, slots)
        first_words[lane], second_words[lane] = a if is_second else word, word if is_second else b
        first_left[lane] -= uint64(not is_second)
        second_left[lane] -= uint64(is_second)


@kernel_part
def _is_any_spent(tables: RoundTables, rows: U16, words: U64) -> bool:
    second, redo, spent = uint16(tables.phase_rows[1]), uint16(tables.redo), uint64(0)
    for lane in range(ROUNDS_AT_ONCE):
        used = words[3, lane] if rows[lane] >= second else words[2, lane]
        spent |= uint64((used & LOW) == 0) & uint64(rows[lane] < redo)
    return bool(spent)


@kernel_part
def lockstep_in_turns(
    tables: RoundTables, seed: Word, first: int, words: U64, digits: U32, rows: U16, cells: U32
) -> int:
    """The same where the seats take turns: a lane uses the stream of the seat that is to draw.

    Rows 0 and 1 of `words` hold the two streams' random words. Rows 2 and 3 say how far each stream
    has come: the high half is the number of its Philox block, and the low half counts the draws
    that are left in its word. So `1 << 32 | 5` is block 1, with five draws left.
    """
    player = tables.phase_streams[0]
    fill_words(seed, first, 0, words[player], words[1 - player])
    rows[:], words[2:] = 0, tables.spec.per_word
    for lookup in range(len(cells)):
        if lookup >= tables.spec.per_word and _is_any_spent(tables, rows, words):
            _renew_words(tables, seed, first, rows, words)
        _take_turn(tables, rows, words, digits)
        _look_up(tables.lookup_next, 0, tables.spec.slots, digits, rows, cells[lookup])
        if _count_between(rows, 0, tables.redo) <= FEW_LEFT:
            break
    return lookup + 1
