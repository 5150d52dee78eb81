"""The kernels that work round by round on events that have been found legal, or on bytes."""

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ..arrays import I64, U8, U32, U64
from ..jit import HALF, LOW, Word, inlined, kernel, kernel_part
from .field_table import FieldArrays

RUNS_AT_ONCE = 4  # as many as fit in registers
Lane = tuple[Word, Word]
"""The field's row, and where the lane's present round is noted."""


@inlined
def _read(table: FieldArrays, notes: U64, lane: Lane, event_id: Word) -> Lane:
    """Notes an event's id and cell, over the note of the event before it in the round.

    The place moves on only after a round's last event, so that note stays and no branch is needed.
    """
    column = table.column[event_id]
    cell = lane[0] + uint64(column)
    notes[lane[1]] = uint64(event_id) << HALF | cell
    return uint64(table.next[cell]), lane[1] + uint64(column >= table.first_end)


@kernel_part
def _walk(table: FieldArrays, notes: U64, parts: tuple[U32 | U8, ...], places: U64) -> None:
    """Each look-up waits for the one before it, so independent walks run side by side."""
    in_a, in_b, in_c, in_d = parts
    zero = uint64(0)
    a, b, c, d = (zero, places[0]), (zero, places[1]), (zero, places[2]), (zero, places[3])
    shared = min(len(in_a), len(in_b), len(in_c), len(in_d))
    for index in range(shared):
        a, b = _read(table, notes, a, in_a[index]), _read(table, notes, b, in_b[index])
        c, d = _read(table, notes, c, in_c[index]), _read(table, notes, d, in_d[index])
    for number, lane in enumerate((a, b, c, d)):
        for index in range(shared, len(parts[number])):
            lane = _read(table, notes, lane, parts[number][index])
        places[number] = lane[1]


@kernel
def tally(table: FieldArrays, event_ids: U32 | U8, last_events: U32, finals: U32) -> None:
    """Fills in each round's last event id and final value. There must be that many rounds."""
    cuts = np.zeros(RUNS_AT_ONCE + 1, np.int64)
    for lane in range(1, RUNS_AT_ONCE + 1):
        cuts[lane] = max(1, len(event_ids) * lane // RUNS_AT_ONCE)
        while table.column[event_ids[cuts[lane] - 1]] < table.first_end:
            cuts[lane] += 1
    ids, room = event_ids, len(finals)
    parts = ids[: cuts[1]], ids[cuts[1] : cuts[2]], ids[cuts[2] : cuts[3]], ids[cuts[3] :]
    notes = np.empty(RUNS_AT_ONCE * room, np.uint64)
    places = (np.arange(RUNS_AT_ONCE) * room).astype(np.uint64)
    _walk(table, notes, parts, places)
    count = uint64(0)
    for lane in range(RUNS_AT_ONCE):
        for note in notes[lane * room : places[lane]]:
            last_events[count], finals[count] = note >> HALF, table.final[note & LOW]
            count += uint64(1)


@kernel
def round_ends(ends: U8, event_ids: U32 | U8, rounds: int) -> I64:
    """The offset just past each of so many rounds. `ends` marks the ids that end one."""
    offsets, count = np.empty(rounds + 1, np.int64), uint64(0)
    for index in range(len(event_ids)):
        offsets[count] = index + 1
        count += uint64(ends[event_ids[index]])
    return offsets[:rounds]


@kernel
def pick_rounds(event_ids: U32 | U8, offsets: I64, places: I64) -> U32:
    """The events of the rounds at these places, given the offset just past each round."""
    picked, size = np.empty(len(event_ids), np.uint32), 0
    for place in places:
        for index in range(offsets[place - 1] if place else 0, offsets[place]):
            picked[size] = event_ids[index]
            size += 1
    return picked[:size]


@kernel
def last_bytes(data: U8, rounds: int) -> U32:
    """The code of each round's `Settled` event, in bytes that hold so many rounds."""
    codes, count = np.empty(rounds + 1, np.uint32), uint64(0)
    for index in range(len(data)):
        codes[count] = data[index]
        count += uint64(data[index] < ROUND_ENDS)
    return codes[:rounds]


@inlined
def cut_into_lanes(data: U8, lanes: int) -> I64:
    """Offsets that split the bytes, between rounds, into lanes of about equal length."""
    cuts = np.zeros(lanes + 1, np.int64)
    for lane in range(1, lanes + 1):
        cut = max(1, len(data) * lane // lanes)
        while data[cut - 1] >= ROUND_ENDS:
            cut += 1
        cuts[lane] = cut
    return cuts
