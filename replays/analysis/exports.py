"""Streams a log to JSON Lines, CSV or Parquet.

Every value is a number or a word of the fixed vocabulary. No text from the header gets in, so
nothing in an export can be a spreadsheet formula.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from attrs import frozen

from twentyone.engine import UsageError
from twentyone.engine.basics.extras import require
from twentyone.engine.games.game import AnyGame
from twentyone.engine.runs.workers import Progress

from ..disk.outputs import check_output, whole_file
from ..disk.paths import PathLike, as_path
from ..log import LogSource, file_of
from ..reading.log_file import Rounds

if TYPE_CHECKING:
    from ..reading.columns import Batch, Column


@frozen
class Export:
    """How many rows were written, and whether the log that they came from is complete."""

    rows: int
    complete: bool


def _write_lines(
    path: Path,
    columns: Sequence["Column"],
    batches: Iterable["Batch"],
    heading: str,
    template: Callable[[dict[str, Any]], str],
) -> None:
    """Rows differ in little but their round, so the rest of each is formatted once."""

    @lru_cache(maxsize=2**16)
    def line(*ids: int) -> str:
        return template({c.name: c.values[i] for c, i in zip(columns, ids, strict=True)})

    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(heading)
        for rounds, ids in batches:
            lines = map(line, *(column.tolist() for column in ids))
            file.write("".join(map(str.__mod__, lines, rounds.tolist())))


def _write_jsonl(path: Path, columns: Sequence["Column"], batches: Iterable["Batch"]) -> None:
    _write_lines(
        path, columns, batches, "", lambda row: '{"round": %d, ' + json.dumps(row)[1:] + "\n"
    )


def _csv_field(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))  # no spreadsheet takes "6 5" for a date or a sum
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _write_csv(path: Path, columns: Sequence["Column"], batches: Iterable["Batch"]) -> None:
    heading = ",".join(["round", *(column.name for column in columns)]) + "\n"
    _write_lines(
        path,
        columns,
        batches,
        heading,
        lambda row: f"%d,{','.join(map(_csv_field, row.values()))}\n",
    )


def _write_parquet(path: Path, columns: Sequence["Column"], batches: Iterable["Batch"]) -> None:
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    from ..reading.columns import joined

    types = {
        str: arrow.string(),
        int: arrow.int32(),
        bool: arrow.bool_(),
        list: arrow.list_(arrow.int32()),
    }
    schema = arrow.schema([("round", arrow.int64()), *((c.name, types[c.kind]) for c in columns)])
    values = [arrow.array(column.values, types[column.kind]) for column in columns]
    with (
        path.open("wb") as file,
        ParquetWriter(
            file,
            schema,
            use_dictionary=[column.name for column in columns],
            column_encoding={"round": "DELTA_BINARY_PACKED"},
        ) as writer,
    ):
        for rounds, ids in joined(batches):
            arrays = [column.take(rows) for column, rows in zip(values, ids, strict=True)]
            writer.write_batch(arrow.record_batch([arrow.array(rounds), *arrays], schema=schema))


WRITERS = {".jsonl": _write_jsonl, ".csv": _write_csv, ".parquet": _write_parquet}


def export(
    log: LogSource,
    out: PathLike,
    *,
    per: Literal["event", "round"] = "event",
    rounds: Rounds = None,
    force: bool = False,
    game: type[AnyGame] | None = None,
    progress: Progress | None = None,
) -> Export:
    """Writes the format that the extension names. A corrupt log leaves no file behind."""
    source, path = file_of(log, game), as_path(out)
    suffix = path.suffix.lower()
    if suffix not in WRITERS:
        raise UsageError(f"cannot tell a format from {path}; end it in .jsonl, .csv or .parquet")
    if per not in ("event", "round"):
        raise UsageError(f"a row can stand for an event or a round, not for {per!r}")
    if suffix == ".parquet":
        require("parquet", "Parquet")
    check_output(path, force=force, inputs=[source.path])
    chunks, _ = source.chunks(rounds), source.match.game  # any refusal comes before numba loads

    from ..reading.columns import ByEvent, ByRound
    from ..reading.scanning import Scanner

    layout = (ByEvent if per == "event" else ByRound)(Scanner(source))
    rows = 0

    def batches() -> Iterable["Batch"]:
        nonlocal rows
        for chunk in chunks:
            for batch in layout.batches(chunk):
                rows += len(batch.rounds)
                yield batch
            if progress:
                progress(len(chunk.wanted))

    with whole_file(path, force=force) as scratch:
        WRITERS[suffix](scratch, layout.columns, batches())
        complete = source.complete
    return Export(rows, complete)
