"""A log as batches of columns, for `export`. Importing this loads numba."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from twentyone.engine import BUST
from twentyone.engine.basics.limits import MAX_ROUND_EVENTS
from twentyone.engine.kernels.fold import tally_rounds
from twentyone.events import Dealt, Rolled, Settled
from twentyone.events.wire import event_data

from ..format.reader import Chunk
from .scanning import Scanner

Ids = NDArray[np.integer[Any]]
BATCH_ROWS = 2**17


class Column(NamedTuple):
    """A column's few distinct values. A batch gives, for each row, an index into them."""

    name: str
    kind: type
    values: list[Any]


class Batch(NamedTuple):
    rounds: Ids
    ids: list[Ids]


class ByEvent:
    """One row an event, under the names that `replay --json` uses."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        rows: list[dict[str, Any]] = [{}] * scanner.marks
        for mark, meaning in scanner.meanings.items():
            rows[mark] = event_data(meaning.event) | {"total": meaning.total}
        kinds = {"type": str, "seat": str, "faces": list, "card": str, "total": int, "outcome": str}
        self.columns = [Column(n, kind, [row.get(n) for row in rows]) for n, kind in kinds.items()]

    def batches(self, chunk: Chunk) -> Iterator[Batch]:
        marks, first = self._scanner.trace(chunk), chunk.wanted.start
        for start in range(0, len(marks), BATCH_ROWS):
            ends = self._scanner.ends[part := marks[start : start + BATCH_ROWS]]
            yield Batch(first + np.cumsum(ends) - ends, [part] * len(self.columns))
            first += int(ends.sum())


class ByRound:
    """One row a round. A seat that busted keeps the total that it had then."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        seats = list(scanner.log.game.seats)
        self._actions = np.full((scanner.marks, 2), -1, np.int32)
        # For each seat and mark, a total's index: the seat's own events give their running total,
        # and an ending overrides that unless the seat is bust.
        self._totals = np.full((len(seats), scanner.marks), -1, np.int32)
        totals: dict[object, int] = {}
        outcomes: list[str | None] = [None] * scanner.marks
        busts = [[False] * scanner.marks for _ in seats]
        for mark, (event, total, ending, _) in scanner.meanings.items():
            if not isinstance(event, Settled):
                self._actions[mark] = seats.index(event.seat), isinstance(event, Rolled | Dealt)
                self._totals[:, mark] = totals.setdefault(total, len(totals))
                continue
            assert ending
            outcomes[mark] = event.outcome.value
            for seat, result in enumerate(ending[1 : 1 + len(seats)]):
                busts[seat][mark] = result == BUST
                if result != BUST:
                    self._totals[seat, mark] = totals.setdefault(result, len(totals))
        self._totals[:, 0] = totals.setdefault(None, len(totals))  # a seat without an event
        self.columns = [Column("outcome", str, outcomes)]
        for name, bust in zip(seats, busts, strict=True):
            self.columns += [
                Column(f"{name}_total", int, list(totals)),
                Column(f"{name}_draws", int, list(range(MAX_ROUND_EVENTS))),
                Column(f"{name}_bust", bool, bust),
            ]

    def batches(self, chunk: Chunk) -> Iterator[Batch]:
        tallies = np.zeros((5, len(chunk.wanted)), np.int32)
        tally_rounds(self._scanner.trace(chunk), self._actions, tallies)
        ids: list[Ids] = [endings := tallies[4]]
        for seat, totals in enumerate(self._totals):
            final = totals[endings]
            last, draws = tallies[2 * seat : 2 * seat + 2]
            ids += [np.where(final < 0, totals[last], final), draws, endings]
        yield Batch(np.arange(chunk.wanted.start, chunk.wanted.stop), ids)
