"""A field as a table that a kernel walks. It grows as rounds show what it has to hold.

A row stands for a value, and a column for what the field sees of an event. The field's own code
runs only on a pair that is new, as a regular expression builds its automaton on demand.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..basics.errors import LimitError
from ..basics.limits import MAX_VALUES
from ..questions.fields import Field
from .arrays import U32
from .parser import ILLEGAL, PARTIAL, ParsedEvent, Parser

UNKNOWN = 0
"""The final value of a round that has met a pair which the table lacks, or an illegal byte."""
START_ROW, LOST_ROW = 0, 1
ILLEGAL_COLUMN, PARTIAL_COLUMN = 0, 1


class FieldArrays(NamedTuple):
    """A cell is the start of a row plus a column."""

    column: U32
    """For each cell of the parser, the column of its event."""
    next: U32
    """For each cell, the start of the next row. A round's last event leads back to the first."""
    final: U32
    """For each cell of a round's last event, the number of the round's final value."""


class FieldTable:
    """One field's table for one parser. Only one thread at a time may let it `learn`."""

    def __init__(self, field: Field, parser: Parser, events: Mapping[int, ParsedEvent]) -> None:
        self._field = field
        columns: dict[tuple[Hashable, bool], int] = {}
        self._column_of = {ILLEGAL: ILLEGAL_COLUMN, PARTIAL: PARTIAL_COLUMN}
        for event_id, (event, total, ending, _) in events.items():
            seen = field.sees(event, total, ending), ending is not None
            self._column_of[event_id] = columns.setdefault(seen, PARTIAL_COLUMN + 1 + len(columns))
        self._seen = {column: seen for seen, column in columns.items()}
        self._width = PARTIAL_COLUMN + 1 + len(columns)
        self._values: list[Hashable] = [field.initial, None]
        self._rows = {(type(field.initial), field.initial): START_ROW}  # True is not 1 to a reducer
        self._final_numbers: dict[Hashable, int] = {}
        self.finals: list[Hashable] = [None]
        """Each final value that has come up, by its number."""
        by_id = np.array([self._column_of[i] for i in range(parser.id_count)], np.uint32)
        self.arrays = FieldArrays(by_id[parser.event_id], *self._blank(0, 16))

    def _blank(self, start: int, stop: int) -> tuple[U32, U32]:
        """Rows in which every pair is still unknown."""
        rows = np.full((stop - start, self._width), LOST_ROW * self._width, np.uint32)
        rows[:, PARTIAL_COLUMN] = np.arange(start, stop) * self._width
        rows[:, [column for column, (_, ends) in self._seen.items() if ends]] = START_ROW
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
            if rows * self._width == len(self.arrays.next):  # running kernels keep the old arrays
                grown = zip(self.arrays[1:], self._blank(rows, 2 * rows), strict=True)
                self.arrays = FieldArrays(self.arrays.column, *map(np.concatenate, grown))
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
            cell, (seen, ends) = row * self._width + column, self._seen[column]
            if ends and self.arrays.final[cell] == UNKNOWN:
                self.arrays.final[cell] = self._number_of(self._field.step(self._values[row], seen))
            elif self.arrays.next[cell] == LOST_ROW * self._width:
                target = self._row_of(self._field.step(self._values[row], seen))
                self.arrays.next[cell] = target * self._width
            row = int(self.arrays.next[cell]) // self._width
        return int(self.arrays.final[cell])
