"""A log's rows as Arrow record batches."""

from collections.abc import Iterable, Iterator
from typing import Any

from twentyone.engine.errors import require
from twentyone.engine.query import Count, Where
from twentyone.engine.rules import token_words

from .log_file import LogFile, Rounds
from .rows import Batch, Per, Rows


def schema_of(rows: Rows) -> Any:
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
    columns = [(name, types[kind]) for name, kind in rows.kinds.items()]
    return arrow.schema([("round", arrow.int64()), *columns])


def _as_text(values: list[Any]) -> list[str | None]:
    return [None if value is None else token_words(value) for value in values]


def record_batches(batches: Iterable[Batch], schema: Any) -> Iterator[Any]:
    import pyarrow as arrow

    for rounds, columns in batches:
        arrays = [
            arrow.array(_as_text(values) if kind == arrow.string() else values, kind).take(numbers)
            for (numbers, values), kind in zip(columns, schema.types[1:], strict=True)
        ]
        yield arrow.record_batch([arrow.array(rounds), *arrays], schema=schema)


class ArrowStream:
    """A log's rounds as Arrow data. Each query reads the log afresh, in flat memory.

    Only `Log.to_arrow` makes one.
    """

    def __init__(self, log: LogFile, per: Per, rounds: Rounds, where: Where, count: Count) -> None:
        require("parquet", "Arrow")
        if rounds is None:  # Within a query, the engine would turn this error into one of its own.
            log.require_complete()
        self._rows = Rows(log, per, rounds, where, count)

    def __arrow_c_schema__(self) -> object:
        return schema_of(self._rows).__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from pyarrow import RecordBatchReader

        schema = schema_of(self._rows)
        batches = record_batches(self._rows.batches(), schema)
        return RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__(requested_schema)
