"""The part of Thrift's compact encoding that Parquet's headers and footer need."""

from typing import Any


class Long(int):
    """A 64-bit field. A plain `int` is one of 32 bits."""


class Encoded(bytes):
    """A struct that is encoded already."""


TYPES = {int: 5, Long: 6, bytes: 8, list: 9, dict: 12, Encoded: 12}


def varint(number: int) -> bytes:
    """Seven bits to a byte, lowest first."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def encode(value: Any) -> bytes:
    """A number that is not negative, bytes, a list, or a struct as a dict by rising field id."""
    if isinstance(value, int):
        return varint(2 * value)
    if isinstance(value, bytes):
        return value if isinstance(value, Encoded) else varint(len(value)) + value
    if isinstance(value, list):
        opening = bytes([min(len(value), 15) << 4 | TYPES[type(value[0]) if value else dict]])
        return opening + varint(len(value)) * (len(value) >= 15) + b"".join(map(encode, value))
    fields = zip(value.items(), [0, *value], strict=False)
    parts = (bytes([n - last << 4 | TYPES[type(v)]]) + encode(v) for (n, v), last in fields)
    return b"".join(parts) + b"\0"
