"""The contents of one column's pages. Importing this loads numba."""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from twentyone.engine.basics import I64, U32
from twentyone.engine.native import MOST_BITS, pack_bits

from .thrift import varint

PLAIN, RLE, DELTA, DICTIONARY = 0, 3, 5, 8  # Parquet's numbers for its encodings
DELTA_BLOCK = 1024


class Pages(NamedTuple):
    """A data page of so many entries, and any dictionary page with its number of values."""

    encoding: int
    data: bytes
    entries: int
    dictionary: tuple[bytes, int] | None = None


class _Stream:
    """For each value of a column, the numbers of one width that it adds to a page."""

    def __init__(self, numbers: Sequence[Sequence[int]], width: int) -> None:
        self._width, self._longest = width, width * max(map(len, numbers))
        codes = [
            len(each) * width << MOST_BITS | sum(n << width * i for i, n in enumerate(each))
            for each in numbers
        ]
        self._codes = np.array(codes, np.uint64)

    def packed(self, rows: U32) -> tuple[bytes, int]:
        """The numbers of these rows, padded to a multiple of eight, and how many there are."""
        data, bits = pack_bits(rows, self._codes, max(self._width, self._longest))
        count = bits // self._width
        return data[: -(-count // 8) * self._width].tobytes(), count

    def run(self, rows: U32) -> tuple[bytes, int]:
        """The same, as one bit-packed run."""
        data, count = self.packed(rows)
        return (varint(len(data) // self._width << 1 | 1) + data if count else b""), count


def _sized(levels: bytes) -> bytes:
    return struct.pack("<I", len(levels)) + levels


def _plain(value: float | str, kind: type) -> bytes:
    if isinstance(value, str):
        return _sized(value.encode())
    return struct.pack("<d" if kind is float else "<i", value)


class ColumnCoder:
    """Codes rows that each hold one of these values: text, a number, a truth, a list or `None`."""

    def __init__(self, kind: type, values: Sequence[Any]) -> None:
        self._kind = kind
        items = [[] if v is None else list(v) if kind is list else [v] for v in values]
        distinct = [False, True] if kind is bool else sorted({x for each in items for x in each})
        place = {item: number for number, item in enumerate(distinct)}
        self._width = max(1, (len(distinct) - 1).bit_length())
        self._dictionary = b"".join(_plain(item, kind) for item in distinct), len(distinct)
        self._values = _Stream([[place[item] for item in each] for each in items], self._width)
        # Parquet's levels: whether an entry goes on with a list, and how much of it is not null.
        depth = 3 if kind is list else 1
        repeats = [[0, *[1] * (len(each) - 1)] for each in items]
        defined = [[depth] * len(each) or [0] for each in items]
        self._levels = [_Stream(repeats, 1)] * (kind is list) + [
            _Stream(defined, depth.bit_length())
        ]

    def pages(self, rows: U32) -> Pages:
        runs = [stream.run(rows) for stream in self._levels]
        levels, entries = b"".join(_sized(run) for run, _ in runs), runs[0][1]
        if self._kind is bool:
            return Pages(PLAIN, levels + self._values.packed(rows)[0], entries)
        values = bytes([self._width]) + self._values.run(rows)[0]
        return Pages(DICTIONARY, levels + values, entries, self._dictionary)


def rising_pages(numbers: I64) -> Pages:
    """Numbers that never fall, as their differences: one bit each, unless rounds are left out."""
    steps = np.zeros(-(-(len(numbers) - 1) // DELTA_BLOCK) * DELTA_BLOCK, np.int64)
    np.subtract(numbers[1:], numbers[:-1], steps[: len(numbers) - 1])
    highest = int(steps.max(initial=0))
    narrow = steps.astype(np.min_scalar_type(highest))
    width = 1 if highest <= 1 else 8 * narrow.itemsize
    packed = np.packbits(narrow, bitorder="little") if width == 1 else narrow.view(np.uint8)
    blocks = packed.reshape(-1, DELTA_BLOCK * width // 8)
    openings = np.tile(np.array([0, width], np.uint8), (len(blocks), 1))  # the least step is 0
    opening = b"".join(map(varint, (DELTA_BLOCK, 1, len(numbers), 2 * int(numbers[0]))))
    none_is_null = _sized(varint(len(numbers) << 1) + b"\1")
    return Pages(
        DELTA, none_is_null + opening + np.hstack([openings, blocks]).tobytes(), len(numbers)
    )
