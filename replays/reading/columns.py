"""A log as batches of columns, for `export`. Importing this loads numba."""

from collections.abc import Iterable, Iterator
from itertools import chain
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


def joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same rows, with small batches put together. A live log has one for each round."""
    waiting: list[Batch] = []
    rows = 0
    for batch in chain(batches, [None]):
        if batch:
            waiting.append(batch)
            rows += len(batch.rounds)
        if waiting and (batch is None or rows >= BATCH_ROWS // 2):
            columns = zip(*((each.rounds, *each.ids) for each in waiting), strict=True)
            rounds, *ids = map(np.concatenate, columns)
            yield Batch(rounds, ids)
            waiting, rows = [], 0


class ByEvent:
    """One row an event, under the names that `replay --json` uses."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        rows: list[dict[str, Any]] = [{}] * scanner.id_count
        for event_id, parsed in scanner.parsed_events.items():
            rows[event_id] = event_data(parsed.event) | {"total": parsed.total}
        kinds = {"type": str, "seat": str, "faces": list, "card": str, "total": int, "outcome": str}
        self.columns = [Column(n, kind, [row.get(n) for row in rows]) for n, kind in kinds.items()]

    def batches(self, chunk: Chunk) -> Iterator[Batch]:
        event_ids, first = self._scanner.trace(chunk), chunk.wanted.start
        for start in range(0, len(event_ids), BATCH_ROWS):
            ends = self._scanner.ends[part := event_ids[start : start + BATCH_ROWS]]
            yield Batch(first + np.cumsum(ends) - ends, [part] * len(self.columns))
            first += int(ends.sum())


class ByRound:
    """One row a round. A seat that busted keeps the total that it had then."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        seats = list(scanner.log.match.game.seats)
        self._actions = np.full((scanner.id_count, 2), -1, np.int32)
        # For each seat and event id, a total's index. The seat's own events give a running total,
        # and an ending overrides that unless the seat is bust.
        self._totals = np.full((len(seats), scanner.id_count), -1, np.int32)
        totals: dict[object, int] = {}
        outcomes: list[str | None] = [None] * scanner.id_count
        busts = [[False] * scanner.id_count for _ in seats]
        for event_id, (event, total, ending, _) in scanner.parsed_events.items():
            if not isinstance(event, Settled):
                self._actions[event_id] = seats.index(event.seat), isinstance(event, Rolled | Dealt)
                self._totals[:, event_id] = totals.setdefault(total, len(totals))
                continue
            assert ending
            outcomes[event_id] = event.outcome.value
            for seat, result in enumerate(ending[1 : 1 + len(seats)]):
                busts[seat][event_id] = result == BUST
                if result != BUST:
                    self._totals[seat, event_id] = totals.setdefault(result, len(totals))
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
