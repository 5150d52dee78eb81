"""A field's table joined with a scan's automaton, so that one pass checks bytes and folds them."""

import numpy as np

from twentyone.events.codebook import ROUND_ENDS

from ..matches import ILLEGAL, PARTIAL, Automaton
from .field_table import LOST_ROW, UNKNOWN, FieldArrays, FieldTable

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
