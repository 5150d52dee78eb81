"""A log as a table of events or of rounds, in batches of columns or as Arrow data."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from twentyone.engine import UsageError
from twentyone.engine.arrays import I64
from twentyone.engine.query import Count, Where
from twentyone.engine.rules import token_words
from twentyone.engine.workers import Progress
from twentyone.events.wire import event_data

from ..format.reader import Chunk
from .log_file import LogFile, Rounds
from .scanning import Scanner

if TYPE_CHECKING:
    from twentyone.engine.tally import Column

Per = Literal["event", "round"]
BATCH_ROWS = 2**17


class Batch(NamedTuple):
    """The round of each row, and the other columns."""

    rounds: I64
    columns: list["Column"]


class Rows:
    """The rows of the rounds that meet the conditions. Each query reads them afresh from the log.

    A bad request is refused at once, before numba loads.
    """

    def __init__(self, log: LogFile, per: Per, rounds: Rounds, where: Where, count: Count) -> None:
        if per not in ("event", "round"):
            raise UsageError(f"a row can stand for an event or a round, not for {per!r}")
        self._log, self._per, self._rounds = log, per, log.select(rounds)
        by = [*log.match.backend.fields()] if per == "round" else None
        self._question = log.match.question(by, where, count)
        by_round = {field.name: field.kind for field in self._question.by}
        if any(name.lower() == "round" for name in by_round):
            raise UsageError(
                f"{log.header.game} has a field named round, and that is the column of each round's"
                " number; rename the field, or export a row for each event"
            )
        self.kinds = log.match.backend.event_columns if per == "event" else by_round
        """The name and type of each column but the round. Events have those of `replay --json`."""

    def _by_event(self, scanner: Scanner, chunk: Chunk, values: list[list[Any]]) -> Iterator[Batch]:
        """`values` holds each column's value by event id. It grows as the scan meets new events."""
        import numpy as np

        from twentyone.engine.tally import Column

        numbers, event_ids, ends = scanner.event_ids(chunk)
        for event_id in range(len(values[0]), scanner.scan.id_count):
            parsed = scanner.scan.parsed_events.get(event_id)
            row = event_data(parsed.event) | {"total": parsed.total} if parsed else {}
            for name, column in zip(self.kinds, values, strict=True):
                column.append(row.get(name))
        for start in range(0, len(event_ids), BATCH_ROWS):
            part = event_ids[start : start + BATCH_ROWS]
            events_by_round = np.diff(ends.clip(start, start + BATCH_ROWS), prepend=start)
            yield Batch(numbers.repeat(events_by_round), [Column(part, each) for each in values])

    def _by_chunk(self, progress: Progress | None) -> Iterator[Batch]:
        scanner = Scanner(self._log, question=self._question)
        values: list[list[Any]] = [[] for _ in self.kinds]
        for chunk in self._log.chunks(self._rounds):
            if self._per == "event":
                yield from self._by_event(scanner, chunk, values)
            else:
                yield Batch(*scanner.columns(chunk))
            if progress:
                progress(len(chunk.wanted))

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        """The rows, with small chunks put together. A live log has a chunk for each round."""
        waiting: list[Batch] = []
        rows = 0
        for batch in self._by_chunk(progress):
            if len(batch.rounds):
                waiting.append(batch)
                rows += len(batch.rounds)
            if rows >= BATCH_ROWS // 2 or len(waiting) >= BATCH_ROWS // 8:
                yield _joined(waiting)
                waiting, rows = [], 0
        if waiting:
            yield _joined(waiting)

    def arrow_schema(self) -> Any:
        import pyarrow as arrow

        types = {
            str: arrow.string(),
            int: arrow.int32(),
            float: arrow.float64(),
            bool: arrow.bool_(),
            list: arrow.list_(arrow.int32()),
            tuple: arrow.list_(arrow.float64()),
            object: arrow.string(),
        }
        columns = [(name, types[kind]) for name, kind in self.kinds.items()]
        return arrow.schema([("round", arrow.int64()), *columns])

    def __arrow_c_schema__(self) -> object:
        return self.arrow_schema().__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from pyarrow import RecordBatchReader

        schema = self.arrow_schema()
        batches = record_batches(self.batches(), schema)
        return RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__(requested_schema)


def _joined(batches: list[Batch]) -> Batch:
    """The batches as one. A column's list of values only grows, so the last one serves for all."""
    import numpy as np

    if len(batches) == 1:
        return batches[0]
    columns = [
        parts[-1]._replace(numbers=np.concatenate([part.numbers for part in parts]))
        for parts in zip(*(batch.columns for batch in batches), strict=True)
    ]
    return Batch(np.concatenate([batch.rounds for batch in batches]), columns)


def _as_text(values: list[Any]) -> list[str | None]:
    return [None if value is None else token_words(value) for value in values]


def record_batches(batches: Iterable[Batch], schema: Any) -> Iterator[Any]:
    """The batches as Arrow record batches."""
    import pyarrow as arrow

    for rounds, columns in batches:
        arrays = [
            arrow.array(_as_text(values) if kind == arrow.string() else values, kind).take(numbers)
            for (numbers, values), kind in zip(columns, schema.types[1:], strict=True)
        ]
        yield arrow.record_batch([arrow.array(rounds), *arrays], schema=schema)
