"""Events as msgpack integers.

The three `Settled` events have the codes 0 to 2, and no other code contains such a byte. So a
reader finds where rounds end, from any offset, without decoding anything.
"""

from collections.abc import Iterable, Iterator
from itertools import count

import msgpack

from .vocabulary import Busted, Event, Held, Outcome, Seat, Settled

WIDEST_CODE = 3
ROUND_ENDS = len(Outcome)
"""A round ends at the first byte that is below this number."""

_END_MARKS = bytes(byte < ROUND_ENDS for byte in range(256))


class UnknownCodeError(ValueError):
    """Bytes that encode no events of this game."""


class Codebook:
    """The code of each event of one game, given those that it has beyond the first seven."""

    def __init__(self, more: Iterable[Event]) -> None:
        events = [*map(Settled, Outcome), *map(Held, Seat), *map(Busted, Seat), *more]
        codes = (n for n in count() if n < 256 or min(divmod(n, 256)) >= ROUND_ENDS)
        self.events: dict[int, Event] = dict(zip(codes, events, strict=False))
        self.packed: dict[Event, bytes] = {
            event: msgpack.packb(code) for code, event in self.events.items()
        }

    def encode(self, events: Iterable[Event]) -> bytes:
        """The events' codes, one after another."""
        return b"".join(self.packed[event] for event in events)

    def decode(self, data: bytes) -> tuple[Event, ...]:
        """The events that `encode` turns into `data`."""
        codes = msgpack.Unpacker(max_buffer_size=len(data), max_array_len=0, max_map_len=0)
        try:
            codes.feed(data)
            events = tuple(self.events[code] for code in codes)
        except (ValueError, KeyError, TypeError, msgpack.UnpackException):
            events = ()
        if self.encode(events) != data:
            raise UnknownCodeError(
                f"the bytes {data[:24].hex(' ')} are not event codes of this game"
            )
        return events


def count_rounds(data: bytes) -> int:
    """How many rounds end in these encoded events."""
    return data.translate(_END_MARKS).count(1)


def skip_rounds(data: bytes, rounds: int) -> int:
    """The offset just past the first `rounds` rounds, which `data` must hold."""
    return len(data) - len(data.translate(_END_MARKS).split(b"\1", rounds)[-1])


def split_rounds(data: bytes) -> Iterator[bytes]:
    """Each whole round's bytes."""
    marks, start = data.translate(_END_MARKS), 0
    while end := marks.find(1, start) + 1:
        yield data[start:end]
        start = end
