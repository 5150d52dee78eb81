"""Streams a log to JSON Lines, CSV or Parquet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import frozen

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.errors import require
from twentyone.engine.query import Count, Where
from twentyone.engine.rules import token_words
from twentyone.engine.text import spreadsheet_safe
from twentyone.engine.workers import Progress

from ..disk.outputs import check_output, whole_file
from ..disk.paths import PathLike, as_path
from ..log import LogSource, open_log
from ..reading.log_file import Rounds
from ..reading.rows import Batch, Per, Rows, record_batches


@frozen
class Export:
    """How many rows were written, and whether the log that they came from is complete."""

    rows: int
    complete: bool


def _csv_field(kind: type, value: Any) -> object:
    if value is None or isinstance(value, bool):
        return None if value is None else str(value).lower()
    if kind is list:
        return " ".join(map(str, value))  # no spreadsheet takes "6 5" for a date or a sum
    if kind is tuple:
        return json.dumps(value)
    return spreadsheet_safe(token_words(value) if isinstance(value, tuple) else value)


def _csv_line(fields: Iterable[object]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(fields)
    return line.getvalue()


def _write_text(path: Path, rows: Rows, batches: Iterable[Batch], *, is_csv: bool) -> None:
    """Writes CSV or JSON Lines. Many rows differ only in their round, so they share a template."""
    values: list[list[Any]] = []

    @lru_cache(maxsize=2**16)
    def template(*numbers: int) -> str:
        row = {name: v[n] for name, v, n in zip(rows.kinds, values, numbers, strict=True)}
        if is_csv:
            fields = map(_csv_field, rows.kinds.values(), row.values())
            return "%d" + _csv_line(["", *fields]).replace("%", "%%")
        return '{"round": %d, ' + json.dumps(row)[1:].replace("%", "%%") + "\n"

    with path.open("w", encoding="utf-8", newline="") as file:
        if is_csv:
            file.write(_csv_line(["round", *map(spreadsheet_safe, rows.kinds)]))
        for rounds, columns in batches:
            values[:] = [column.values for column in columns]
            templates = map(template, *(column.numbers.tolist() for column in columns))
            file.write("".join(map(str.__mod__, templates, rounds.tolist())))


def _write_parquet(path: Path, rows: Rows, batches: Iterable[Batch]) -> None:
    """Writes a row group for each batch. A group's range of rounds lets a query skip it."""
    from pyarrow.parquet import ParquetWriter

    schema = rows.arrow_schema()
    leaves = [
        f"{name}.list.element" if kind in (list, tuple) else name
        for name, kind in rows.kinds.items()
    ]
    with (
        path.open("wb") as file,
        ParquetWriter(
            file,
            schema,
            column_encoding={"round": "DELTA_BINARY_PACKED"},
            use_dictionary=leaves,
            write_statistics=["round"],
            store_schema=False,
        ) as writer,
    ):
        for batch in record_batches(batches, schema):
            writer.write_batch(batch)


def export(
    log: LogSource,
    out: PathLike,
    *,
    per: Per = "event",
    rounds: Rounds = None,
    where: Where = None,
    count: Count = None,
    force: bool = False,
    game: type[BaseGame] | None = None,
    progress: Progress | None = None,
) -> Export:
    """Writes the format that the extension names. A corrupt log leaves no file behind."""
    source, path = open_log(log, game).file, as_path(out)
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".csv", ".parquet"):
        raise UsageError(f"cannot tell a format from {path}; end it in .jsonl, .csv or .parquet")
    if suffix == ".parquet":
        require("parquet", "Parquet")
    check_output(path, force=force, inputs=[source.path])
    rows, written = Rows(source, per, rounds, where, count), 0

    def batches() -> Iterator[Batch]:
        nonlocal written
        for batch in rows.batches(progress):
            written += len(batch.rounds)
            yield batch

    with whole_file(path, force=force) as scratch:
        if suffix == ".parquet":
            _write_parquet(scratch, rows, batches())
        else:
            _write_text(scratch, rows, batches(), is_csv=suffix == ".csv")
        complete = source.complete
    return Export(written, complete)
