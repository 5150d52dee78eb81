"""A log as a table of events or of rounds, in batches of columns."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from twentyone.engine import UsageError
from twentyone.engine.arrays import I64
from twentyone.engine.query import Count, Where
from twentyone.engine.workers import Progress
from twentyone.events.wire import event_data

from ..format.reader import Chunk
from .log_file import LogFile, Rounds

if TYPE_CHECKING:
    from twentyone.engine.tally import Column

    from .asking import Asker

Per = Literal["event", "round"]
BATCH_ROWS = 2**17


class Batch(NamedTuple):
    """The round of each row, and the other columns."""

    rounds: I64
    columns: list["Column"]


class Rows:
    """The rows of the rounds that meet the conditions. Any refusal comes before numba loads."""

    def __init__(self, log: LogFile, per: Per, rounds: Rounds, where: Where, count: Count) -> None:
        if per not in ("event", "round"):
            raise UsageError(f"a row can stand for an event or a round, not for {per!r}")
        game = log.match.game
        self._log, self._per, self._rounds = log, per, log.select(rounds)
        by = [*log.match.backend.fields()] if per == "round" else None
        self._question = log.match.question(by, where, count)
        by_round = {field.name: field.kind for field in self._question.by}
        if any(name.lower() == "round" for name in by_round):
            raise UsageError(
                f"{game.name} has a field named round, and that is the column of each round's"
                " number; rename the field, or export a row for each event"
            )
        by_event = dict(log.match.backend.event_columns)
        self.kinds: dict[str, type] = by_event if per == "event" else by_round
        """The name and type of each column but the round. Events have those of `replay --json`."""

    def _by_event(self, asker: "Asker", chunks: Iterable[Chunk]) -> Iterator[Batch]:
        from twentyone.engine.tally import Column

        values: list[list[Any]] = [[] for _ in self.kinds]
        for chunk in chunks:
            numbers, event_ids = asker.event_ids(chunk)
            for event_id in range(len(values[0]), asker.scan.id_count):
                parsed = asker.scan.parsed_events.get(event_id)
                row = event_data(parsed.event) | {"total": parsed.total} if parsed else {}
                for name, column in zip(self.kinds, values, strict=True):
                    column.append(row.get(name))
            for rounds, part in asker.with_rounds(numbers, event_ids, BATCH_ROWS):
                yield Batch(rounds, [Column(part, each) for each in values])

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        from .asking import Asker

        def chunks() -> Iterator[Chunk]:
            for chunk in self._log.chunks(self._rounds):
                yield chunk
                if progress:
                    progress(len(chunk.wanted))

        asker = Asker(self._log, self._question)
        if self._per == "event":
            return _joined(self._by_event(asker, chunks()))
        return _joined(Batch(*asker.columns(chunk)) for chunk in chunks())


def _joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same rows, with small batches put together. A live log has one for each round."""
    waiting: list[Batch] = []
    rows = 0
    for batch in batches:
        if len(batch.rounds):
            waiting.append(batch)
            rows += len(batch.rounds)
        if rows >= BATCH_ROWS // 2 or len(waiting) >= BATCH_ROWS // 8:
            yield _as_one(waiting)
            waiting, rows = [], 0
    if waiting:
        yield _as_one(waiting)


def _as_one(batches: list[Batch]) -> Batch:
    """A column's list of values only grows, so the last batch's serves them all."""
    import numpy as np

    if len(batches) == 1:
        return batches[0]
    columns = [
        parts[-1]._replace(numbers=np.concatenate([part.numbers for part in parts]))
        for parts in zip(*(batch.columns for batch in batches), strict=True)
    ]
    return Batch(np.concatenate([batch.rounds for batch in batches]), columns)
