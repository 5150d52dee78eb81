"""Simulates a match from tables that have its policies folded in, so that only draws remain.

A block of rounds is played in lockstep, one to a lane, so that no branch depends on a draw. The few
rounds that are still open afterwards are played again one at a time.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy import uint16, uint32, uint64

from ....arrays import I64, U8, U16, U32, U64
from ....jit import (
    HALF,
    LOW,
    DrawSpec,
    Word,
    fill_words,
    kernel,
    kernel_part,
    philox,
    signed,
    skip_dealt,
    split,
    take_digits,
    word_at_each_byte,
)
from ....limits import MAX_ROUND_EVENTS
from ....numbering import Numbering
from ....rules import RoundEnd, slots_of, stream_of
from ..policies import HOLD, SeatMoves
from ..state_graph import StateGraph, Transition

# A bigger table loses more in the cache than it saves in look-ups. Counting reads no events, so it
# can afford more cells.
MAX_WRITING_CELLS, MAX_COUNTING_CELLS = 2**16, 2**18
ENCODED_BYTES = 7  # a 64-bit word holds this many bytes of events, and its top byte counts them


class RoundTables(NamedTuple):
    """Rows are the nodes at which a seat draws, then the row that means "redo", then the endings.

    The `single_` arrays, by row and slot, take one draw at a time. The `lookup_` arrays take
    `stride` draws at a time, by phase, row and digit. A phase plays one stream, on the rows from
    `phase_rows[phase]` up to the next phase's, and leaves every other row where it is.
    If the seats take turns more than once, a single table has the rows of both phases.
    """

    spec: DrawSpec
    redo: int
    rows: int
    stride: int
    takes_turns: bool
    phase_streams: I64
    phase_rows: I64
    single_next: U16
    single_bytes: U8
    single_length: U16
    lookup_next: U16
    lookup_bytes: U64
    longest: int
    """The most bytes that a round can take."""


def _through_holds(
    graph: StateGraph, moves: SeatMoves, written: bytes, target: int
) -> tuple[bytes, int]:
    """The encoded events and the target once every hold that follows at once has been played."""
    while target >= 0 and moves[(node := graph.nodes[target]).seat][target] == HOLD:
        assert node.hold
        events = [graph.referee.holds[node.seat], *(event for event, _ in node.hold.rest)]
        written += graph.referee.codebook.encode(events)
        target = node.hold.target
    return written, target


def _draw_nodes(graph: StateGraph, moves: SeatMoves) -> dict[int, list[tuple[bytes, int]]]:
    """For each reachable node at which a seat draws, each draw's encoded events and target."""
    codebook, outcomes = graph.referee.codebook, len(graph.referee.source.outcomes)
    opening, start = _through_holds(graph, moves, b"", 0)
    if start < 0:  # nobody ever draws: one node that ignores its draw
        return {0: [(opening, start)] * outcomes}
    followed: dict[Transition, tuple[bytes, int]] = {}
    draw_nodes: dict[int, list[tuple[bytes, int]]] = {}
    reached = Numbering(start)
    for number in reached.in_order:
        node, draw_nodes[number] = graph.nodes[number], []
        for event, transition in zip(graph.referee.draws[node.seat], node.draws, strict=True):
            if transition not in followed:
                rest = codebook.encode(event for event, _ in transition.rest)
                followed[transition] = _through_holds(graph, moves, rest, transition.target)
            rest, target = followed[transition]
            draw_nodes[number].append((opening + codebook.packed[event] + rest, target))
        reached.add(target for _, target in draw_nodes[number] if target >= 0)
        opening = b""
    return draw_nodes


def _lookups(
    targets: U16, written: U8, length: U16, own: slice, rows: int, stride: int
) -> tuple[U16, U64]:
    """One phase's tables. Events that do not fit in one word send their round to the redo row."""
    redo, slots = targets.shape
    next_1 = np.repeat(np.arange(rows, dtype=np.uint16)[:, None], slots, axis=1)
    bytes_1, length_1 = np.zeros((2, rows, slots), np.uint64)
    next_1[own], length_1[own] = targets[own], length[own]
    bytes_1[own] = np.ascontiguousarray(written[own, :, :8]).view("<u8")[:, :, 0]
    next_n, bytes_n, length_n = next_1, bytes_1, length_1
    for _ in range(stride - 1):
        shifted = bytes_1[next_n] << 8 * length_n[:, :, None]
        bytes_n = (bytes_n[:, :, None] | shifted).reshape(rows, -1)
        length_n = (length_n[:, :, None] + length_1[next_n]).reshape(rows, -1)
        next_n = next_1[next_n].reshape(rows, -1)
    fits = length_n <= ENCODED_BYTES
    words = np.where(fits, bytes_n | length_n << 8 * ENCODED_BYTES, 0)
    return np.where(fits, next_n, redo).ravel(), words.ravel()


def build_round_tables(
    graph: StateGraph, moves: SeatMoves, *, writes: bool = True
) -> tuple[RoundTables, list[RoundEnd]]:
    """The match's tables, and the ending that each of their last rows stands for."""
    source, nodes = graph.referee.source, graph.nodes
    spec, draw_nodes = DrawSpec.of(source), _draw_nodes(graph, moves)
    stream = {number: stream_of(source, nodes[number].seat) for number in draw_nodes}
    phase_streams = list(dict.fromkeys(stream.values()))
    phases = [[number for number in draw_nodes if stream[number] == s] for s in phase_streams]
    order = [number for phase in phases for number in phase]
    ends = sorted({target for draws in draw_nodes.values() for _, target in draws if target < 0})
    row = {target: place for place, target in enumerate([*order, None, *ends])}

    entries = [draw_nodes[number][draw] for number in order for draw in slots_of(source)]
    width = max(8, *(len(written) for written, _ in entries))
    shape = (len(order), spec.slots)
    targets = np.array([row[target] for _, target in entries], np.uint16).reshape(shape)
    length = np.array([len(written) for written, _ in entries], np.uint16).reshape(shape)
    padded = bytearray().join(written.ljust(width, b"\0") for written, _ in entries)
    written = np.frombuffer(padded, np.uint8).reshape(*shape, width)

    bounds = np.cumsum([0, *map(len, phases)])
    takes_turns = bool((targets[bounds[1] :] < bounds[1]).any())
    room = MAX_WRITING_CELLS if writes else MAX_COUNTING_CELLS
    stride = max(
        n
        for n in range(1, 2 if spec.depletes or takes_turns else 5)
        if n == 1 or (spec.per_word % n == 0 and len(row) * spec.slots**n <= room)
    )
    parts = [(0, len(order))] if takes_turns else pairwise(bounds)
    lookups = [_lookups(targets, written, length, slice(*part), len(row), stride) for part in parts]
    tables = RoundTables(
        spec=spec,
        redo=len(order),
        rows=len(row),
        stride=stride,
        takes_turns=takes_turns,
        phase_streams=np.array(phase_streams, np.int64),
        phase_rows=bounds,
        single_next=targets,
        single_bytes=written,
        single_length=length,
        lookup_next=np.concatenate([next_rows for next_rows, _ in lookups]),
        lookup_bytes=np.concatenate([words for _, words in lookups]),
        longest=graph.longest_bytes,
    )
    return tables, [graph.endings[~end] for end in ends]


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
    """`lockstep` for seats that take turns: a lane uses the stream of the seat that is to draw.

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


COUNT_SHIFT = uint64(8 * ENCODED_BYTES)


@kernel_part
def _play_singly(
    tables: RoundTables, seed: Word, number: int, earlier: U64, out: U8, end: int
) -> tuple[Word, int]:
    """Plays one round a draw at a time. Returns its ending row and the new end of the output."""
    spec = tables.spec
    row: Word = uint16(0)
    word = other_word = uint64(0)
    draw = other_draw = phase = 0
    while row < tables.redo:
        if int(row >= tables.phase_rows[1]) != phase:
            phase = 1 - phase
            word, other_word = other_word, word
            draw, other_draw = other_draw, draw
        if draw % spec.per_word == 0:
            words = philox(seed, uint64(number), uint64(draw // spec.per_word), uint64(0))
            word = words[1] if tables.phase_streams[phase] else words[0]
        slot, word = split(word, uint64(spec.slots - draw * spec.depletes))
        if spec.depletes:
            earlier[draw] = slot
            for before in range(draw - 1, -1, -1):
                slot += uint64(slot >= earlier[before])
        if len(out):
            for index in range(tables.single_length[row, slot]):
                out[end] = tables.single_bytes[row, slot, index]
                end += 1
        row = tables.single_next[row, slot]
        draw += 1
    return row, end


@kernel
def _write_lanes(encoded: U64, cells: U32, start: int, stop: int, out: U8, end: int) -> int:
    """Writes the events of settled lanes. One store takes all of a look-up's events."""
    unaligned = word_at_each_byte(out.view(np.uint64))
    at: Word = uint64(end)
    for lane in range(uint64(start), uint64(stop)):
        for lookup in range(len(cells)):
            word = encoded[cells[lookup, lane]]
            unaligned[at] = word
            at += word >> COUNT_SHIFT
    return signed(at)


@kernel_part
def _count_settled(rows: U16, start: int, stop: int, redo: int, counts: I64) -> int:
    """Counts lanes up to the first unfinished one, and returns where that is."""
    for lane in range(uint64(start), uint64(stop)):
        if rows[lane] <= redo:
            return signed(lane)
        counts[rows[lane]] += 1
    return stop


@kernel
def play_blocks(
    tables: RoundTables, seed: Word, first: int, rounds: int, counts: I64, out: U8
) -> int:
    """Counts the rounds' ending rows, and writes their events unless `out` is empty."""
    words = np.empty((4, ROUNDS_AT_ONCE), np.uint64)
    digits = np.empty(ROUNDS_AT_ONCE, np.uint32)
    # Rows are padded by 16, so that they do not all compete for the same set of the cache.
    dealt = np.empty((MAX_LOOKUPS, ROUNDS_AT_ONCE + 16), np.uint32)
    cells = np.empty((MAX_ROUND_EVENTS, ROUNDS_AT_ONCE + 16), np.uint32)
    rows = np.empty(ROUNDS_AT_ONCE, np.uint16)
    earlier = np.empty(MAX_ROUND_EVENTS, np.uint64)
    end = signed(0)  # for a literal 0, numba would compile each callee twice
    for block in range(first, first + rounds, ROUNDS_AT_ONCE):
        if tables.takes_turns:
            taken = cells[: lockstep_in_turns(tables, seed, block, words, digits, rows, cells)]
        else:
            taken = cells[: lockstep(tables, seed, block, words, digits, dealt, rows, cells)]
        lane, lanes = signed(0), min(ROUNDS_AT_ONCE, first + rounds - block)
        while lane < lanes:
            unfinished = _count_settled(rows, lane, lanes, tables.redo, counts)
            if len(out):
                end = _write_lanes(tables.lookup_bytes, taken, lane, unfinished, out, end)
            if unfinished < lanes:
                row, end = _play_singly(tables, seed, block + unfinished, earlier, out, end)
                counts[row] += 1
            lane = unfinished + 1
    return end


def count_endings(tables: RoundTables, seed: int, rounds: range) -> I64:
    """How often each of the endings comes up in these rounds."""
    counts = np.zeros(tables.rows, np.int64)
    play_blocks(tables, uint64(seed), rounds.start, len(rounds), counts, np.empty(0, np.uint8))
    return counts[tables.redo + 1 :]


def write_events(tables: RoundTables, seed: int, rounds: range) -> tuple[I64, U8]:
    """The counts of the endings in these rounds, and their encoded events.

    The buffer has room for the worst case, but only the pages that are written take memory.
    """
    counts = np.zeros(tables.rows, np.int64)
    out = np.empty(len(rounds) * tables.longest // 8 + 2, np.uint64).view(np.uint8)
    end = play_blocks(tables, uint64(seed), rounds.start, len(rounds), counts, out)
    return counts[tables.redo + 1 :], out[:end]
