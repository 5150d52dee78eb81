"""A field's reducer as a table, and the kernels that follow it through rounds of legal events."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ..arrays import I64, U8, U32, U64
from ..errors import LimitError
from ..jit import HALF, LOW, Word, inlined, kernel, kernel_part
from ..limits import MAX_VALUES
from ..play import ILLEGAL, PARTIAL, Automaton
from ..query import Field
from ..rules import ParsedEvent

UNKNOWN = 0
"""The final value of a round that has met a pair which the table lacks."""
START_ROW, LOST_ROW = 0, 1


class FieldArrays(NamedTuple):
    """A field's table as arrays. A cell's index is the start of its row plus a column."""

    column: U32
    """For each event id, its column."""
    first_end: np.uint32
    """The columns from here on are those of a round's last event."""
    next: U32
    """For each cell, the start of the next row. A round's last event leads back to the first."""
    final: U32
    """For each cell of a round's last event, the number of the round's final value."""


class FieldTable:
    """One field's table for one set of event ids. Only one thread at a time may let it `learn`."""

    def __init__(self, field: Field, events: Mapping[int, ParsedEvent]) -> None:
        self._field = field
        self._seen_in: dict[int, tuple[Hashable, bool]] = {}
        """By event id: what the field sees of the event, and whether that ends a round."""
        self._seen: list[tuple[Hashable, bool]] = []
        """What the field sees, and whether that ends a round, by column."""
        self._final_numbers: dict[Hashable, int] = {}
        self.finals: list[Any] = [None]
        """Each final value that has come up, by its number."""
        self.add_events(events)

    def add_events(self, events: Mapping[int, ParsedEvent]) -> None:
        """Takes in the ids that are new. If they need new columns, the rows are learnt afresh."""
        for event_id, (event, total, ending, _) in islice(events.items(), len(self._seen_in), None):
            self._seen_in[event_id] = self._field.sees(event, total, ending), ending is not None
        seen = sorted(dict.fromkeys(self._seen_in.values()), key=lambda pair: pair[1])
        columns = {pair: column for column, pair in enumerate(seen)}
        self._column_of = {event_id: columns[pair] for event_id, pair in self._seen_in.items()}
        by_id = np.zeros(max(events, default=0) + 1, np.uint32)
        by_id[[*self._column_of]] = [*self._column_of.values()]
        if self._seen and seen == self._seen:
            self.arrays: FieldArrays = self.arrays._replace(column=by_id)
            return
        self._seen, self.width, initial = seen, len(seen), self._field.initial
        self._first_end = sum(not ends for _, ends in seen)
        self._values: list[Hashable] = [initial, None]
        self._rows = {(type(initial), initial): START_ROW}  # True is not 1 to a reducer
        self.arrays = FieldArrays(by_id, np.uint32(self._first_end), *self._blank(16))

    @property
    def row_count(self) -> int:
        return len(self._values)

    def _blank(self, count: int) -> tuple[U32, U32]:
        """Rows in which every pair is still unknown."""
        rows = np.full((count, self.width), LOST_ROW * self.width, np.uint32)
        rows[:, self._first_end :] = START_ROW
        return rows.ravel(), np.full(rows.size, UNKNOWN, np.uint32)

    def _check_count(self, count: int, value: Hashable) -> None:
        if count > MAX_VALUES:
            raise LimitError(
                f"{self._field.name} takes more than {MAX_VALUES:,} different values, such as"
                f" {value!r:.80}; keep less in its value, or use log.fold"
            )

    def _row_of(self, value: Hashable) -> int:
        if (key := (type(value), value)) not in self._rows:
            self._check_count(len(self._rows) + 1, value)
            rows = len(self._values)
            if rows * self.width == len(self.arrays.next):  # running kernels keep the old arrays
                grown = zip(self.arrays[2:], self._blank(rows), strict=True)
                self.arrays = FieldArrays(*self.arrays[:2], *map(np.concatenate, grown))
            self._rows[key] = rows
            self._values.append(value)
        return self._rows[key]

    def _number_of(self, final: Hashable) -> int:
        if final not in self._final_numbers:
            self._check_count(len(self.finals), final)
            self.finals.append(final)
            self._final_numbers[final] = len(self.finals) - 1
        return self._final_numbers[final]

    def learn(self, event_ids: Iterable[int]) -> int:
        """Adds the pairs of one legal round, and returns the number of its final value."""
        row = START_ROW
        for event_id in event_ids:
            column = self._column_of[event_id]
            cell, (seen, ends) = row * self.width + column, self._seen[column]
            if ends and self.arrays.final[cell] == UNKNOWN:
                self.arrays.final[cell] = self._number_of(self._field.step(self._values[row], seen))
            elif self.arrays.next[cell] == LOST_ROW * self.width:
                target = self._row_of(self._field.step(self._values[row], seen))
                self.arrays.next[cell] = target * self.width
            row = int(self.arrays.next[cell]) // self.width
        return int(self.arrays.final[cell])


MOST_CELLS = 2**18  # a larger table is slower than two passes, since it does not stay in the cache
ID_BITS = 18
"""A final value has the id of the round's last event in so many low bits."""


def joined(table: FieldTable, automaton: Automaton) -> FieldArrays | None:
    """The field's table and the automaton as one, with a row for each pair of their rows.

    A round that is illegal, or new to the field, ends as `UNKNOWN`. A table too large is `None`.
    """
    rows, arrays = table.row_count, table.arrays
    if automaton.event_ids.size * rows > MOST_CELLS:
        return None
    width = automaton.event_ids.shape[1]
    in_order = np.roll(np.arange(width), -ROUND_ENDS)  # the bytes that end a round come last
    next_rows, event_ids = (each[:, None, in_order] for each in automaton[:2])
    own_rows = np.arange(rows)[:, None]
    cells = own_rows * table.width + arrays.column[event_ids]
    after = np.where(event_ids == PARTIAL, own_rows, arrays.next[cells] // table.width)
    after = np.where(event_ids == ILLEGAL, LOST_ROW, after)
    finals = np.where(event_ids == ILLEGAL, UNKNOWN, arrays.final[cells])
    return FieldArrays(
        column=np.argsort(in_order).astype(np.uint32),
        first_end=np.uint32(width - ROUND_ENDS),
        next=((next_rows * rows + after) * width).astype(np.uint32).ravel(),
        final=np.where(finals == UNKNOWN, UNKNOWN, finals << ID_BITS | event_ids)
        .astype(np.uint32)
        .ravel(),
    )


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
    """Walks four parts side by side, since each look-up waits for the one before it in its part."""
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
