"""The events of a game with moves of its own, as msgpack objects.

A round is an integer for each move, then its payoffs as one string, then a byte that marks its
end. As in `codebook.py`, that last byte is the only one below 3.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import msgpack

from .codebook import ROUND_ENDS, UnknownCodeError
from .vocabulary import Ended, Event, Moved

BASE = 256 - ROUND_ENDS
"""How many values a byte of a code can have."""
LONGEST_PAYOFFS = 255  # characters: the length of a longer string could have a byte below 3
_PAYOFFS = re.compile(r"-?\d+(/[1-9]\d*)?( -?\d+(/[1-9]\d*)?)*", re.ASCII)


def packed_code(number: int) -> bytes:
    """The bytes of the event with that number. Codes are the integers without a byte below 3."""
    width = 1 if number < BASE else 2 if number < BASE + BASE**2 else 4
    place = number - {1: 0, 2: BASE, 4: BASE + BASE**2}[width]
    digits = bytes(ROUND_ENDS + place // BASE**power % BASE for power in reversed(range(width)))
    return bytes(msgpack.packb(int.from_bytes(digits)))


def payoffs_text(payoffs: Iterable[int | Fraction]) -> str:
    """The payoffs as a log holds them, such as "1/2 1/2 0"."""
    return " ".join(map(str, payoffs))


def payoffs_in(text: str) -> tuple[int | Fraction, ...]:
    if len(text) > LONGEST_PAYOFFS or not _PAYOFFS.fullmatch(text):
        raise ValueError(f"{text!r:.40} are no payoffs")
    return tuple(Fraction(part) if "/" in part else int(part) for part in text.split())


def top_seat(payoffs: tuple[int | Fraction, ...]) -> int | None:
    """The seat with the one highest payoff. A lone seat needs a payoff above 0."""
    highest = max(payoffs)
    is_alone = payoffs.count(highest) == 1 and (len(payoffs) > 1 or highest > 0)
    return payoffs.index(highest) if is_alone else None


def packed_ending(event: Ended) -> bytes:
    """The bytes of the payoffs, and the mark that ends the round.

    The mark is 0 if the first seat is the top one, 1 if it shares the top, and otherwise 2. Digests
    depend on that, but it does not say who won: the game's scoring does.
    """
    payoffs = event.payoffs
    shares_top = len(payoffs) > 1 and payoffs[0] == max(payoffs)
    mark = 0 if top_seat(payoffs) == 0 else 1 if shares_top else 2
    return bytes(msgpack.packb(payoffs_text(payoffs)) + msgpack.packb(mark))


class MoveCodebook:
    """The code of each `Moved` event of one game, given those in the order of their numbers."""

    def __init__(self, moves: Sequence[Moved]) -> None:
        self.packed: dict[Event, bytes] = {
            event: packed_code(number) for number, event in enumerate(moves)
        }

    @cached_property
    def events(self) -> dict[int, Event]:
        return {msgpack.unpackb(code): event for event, code in self.packed.items()}

    def encode(self, events: Iterable[Event]) -> bytes:
        packed = self.packed
        return b"".join([packed_ending(e) if type(e) is Ended else packed[e] for e in events])

    def decode(self, data: bytes) -> tuple[Event, ...]:
        """The events of the one round that `encode` turns into `data`."""
        objects = msgpack.Unpacker(max_buffer_size=len(data), max_array_len=0, max_map_len=0)
        try:
            objects.feed(data)
            *codes, text, _ = objects
            events = (*map(self.events.__getitem__, codes), Ended(payoffs_in(text)))
        except (ValueError, KeyError, TypeError, msgpack.UnpackException):
            events = ()
        if self.encode(events) != data:
            raise UnknownCodeError(f"the bytes {data[:24].hex(' ')} are not a round of this game")
        return events
