"""The end record's content: the round count, and an index of bounded size."""

import msgpack
from attrs import frozen

from twentyone.events.wire import converter

from .header import unpack_map
from .records import Cursor

MAX_ENTRIES = 512


class Index:
    """The place of every chunk, then of every second, every fourth and so on as the log grows."""

    def __init__(self) -> None:
        self.entries: list[Cursor] = []
        self._chunks = 0
        self._every = 1

    def add(self, chunk: Cursor) -> None:
        if self._chunks % self._every == 0:
            self.entries.append(chunk)
            if len(self.entries) > MAX_ENTRIES:
                self.entries = self.entries[::2]
                self._every *= 2
        self._chunks += 1


@frozen
class Summary:
    rounds: int
    index: list[tuple[int, int, bytes]]

    def encode(self) -> bytes:
        return bytes(msgpack.packb(converter().unstructure(self)))

    @classmethod
    def decode(cls, body: bytes) -> "Summary":
        """`ValueError` if the bytes are no summary."""
        try:
            summary = converter().structure(unpack_map(body), cls)
        except Exception as error:  # neither msgpack nor cattrs has one base class for bad data
            raise ValueError("it is malformed") from error
        if summary.encode() != body:
            raise ValueError("it is not written as the format has it")
        return summary
