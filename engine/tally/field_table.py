"""A field's reducer as a table that a kernel can follow, by event or by byte."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from twentyone.events.codebook import ROUND_ENDS

from ..arrays import U32
from ..errors import LimitError
from ..limits import MAX_VALUES
from ..play import ILLEGAL, PARTIAL, Automaton
from ..query import Field
from ..rules import ParsedEvent

UNKNOWN = 0
"""The final value of a round that has met a pair which the table lacks."""
START_ROW, LOST_ROW = 0, 1


class FieldArrays(NamedTuple):
    """A cell is the start of a row plus a column."""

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
        """The same, by column."""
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
    """A row for each pair of rows. A round that is illegal, or new to the field, is `UNKNOWN`."""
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
