"""A Parquet file: a row group for each batch, then the footer.

The numbers in the dicts are the field ids of `parquet.thrift`, Parquet's own specification.
"""

import struct
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

import pyarrow

from ..reading.rows import Batch
from .pages import PLAIN, RLE, ColumnCoder, Pages, rising_pages
from .thrift import Encoded, Long, encode

MAGIC = b"PAR1"
PHYSICAL_TYPES = {bool: 0, int: 1, list: 1, Long: 2, float: 5, str: 6}
OPTIONAL, REPEATED = 1, 2
TEXT, LIST = 0, 3
DATA_PAGE, DICTIONARY_PAGE = 0, 2
SNAPPY = 1
Struct = dict[int, Any]


def _schema(kinds: Mapping[str, type]) -> list[Struct]:
    elements: list[Struct] = [{4: b"schema", 5: len(kinds)}]
    for name, kind in kinds.items():
        if kind is list:
            elements += [
                {3: OPTIONAL, 4: name.encode(), 5: 1, 6: LIST},
                {3: REPEATED, 4: b"list", 5: 1},
            ]
        leaf = {1: PHYSICAL_TYPES[kind], 3: OPTIONAL, 4: _path(name, kind)[-1]}
        elements.append(leaf | {6: TEXT} if kind is str else leaf)
    return elements


def _path(name: str, kind: type) -> list[bytes]:
    return [name.encode(), *([b"list", b"element"] if kind is list else [])]


def _write_page(file: BinaryIO, kind: int, content: bytes, details: Struct) -> int:
    """Returns the page's size without compression."""
    body = pyarrow.compress(content, "snappy")
    file.write(header := encode({1: kind, 2: len(content), 3: len(body)} | details))
    file.write(body)
    return len(header) + len(content)


def _write_column(file: BinaryIO, name: str, kind: type, pages: Pages) -> Struct:
    """Returns what the footer says about it."""
    start, size = Long(file.tell()), 0
    if pages.dictionary:
        content, count = pages.dictionary
        size += _write_page(file, DICTIONARY_PAGE, content, {7: {1: count, 2: PLAIN}})
    data_start, details = Long(file.tell()), {1: pages.entries, 2: pages.encoding, 3: RLE, 4: RLE}
    size += _write_page(file, DATA_PAGE, pages.data, {5: details})
    return {
        1: PHYSICAL_TYPES[kind],
        2: sorted({PLAIN, RLE, pages.encoding}),
        3: _path(name, kind),
        4: SNAPPY,
        5: Long(pages.entries),
        6: Long(size),
        7: Long(file.tell() - start),
        9: data_start,
    } | ({11: start} if pages.dictionary else {})


def write_parquet(file: BinaryIO, kinds: Mapping[str, type], batches: Iterable[Batch]) -> None:
    file.write(MAGIC)
    coders: dict[tuple[str, int], ColumnCoder] = {}
    groups, rows = [], 0
    for rounds, columns in batches:
        written = [_write_column(file, "round", Long, rising_pages(rounds))]
        # The highest and lowest round let a query skip the row groups that it does not need.
        written[0][12] = {
            3: Long(0),
            5: struct.pack("<q", rounds[-1]),
            6: struct.pack("<q", rounds[0]),
        }
        for (name, kind), (numbers, values) in zip(kinds.items(), columns, strict=True):
            if (key := (name, len(values))) not in coders:  # a list of values only grows
                coders[key] = ColumnCoder(kind, values)
            written.append(_write_column(file, name, kind, coders[key].pages(numbers)))
        chunks = [{2: Long(0), 3: column} for column in written]
        size = Long(sum(column[6] for column in written))
        groups.append(Encoded(encode({1: chunks, 2: size, 3: Long(len(rounds))})))
        rows += len(rounds)
    schema, natural_order = _schema({"round": Long, **kinds}), [{1: {}}] * (1 + len(kinds))  # type: ignore[var-annotated]
    footer = encode({1: 2, 2: schema, 3: Long(rows), 4: groups, 6: b"twentyone", 7: natural_order})
    file.write(footer + struct.pack("<I", len(footer)) + MAGIC)
