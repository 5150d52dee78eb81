"""Counts the payoffs that end the rounds of a `Rules` game. It needs no rules and no graph.

A round ends on a msgpack string of digits and signs, and then a mark. Read backwards from the mark,
the first byte with its top bit set opens that string. numpy checks every index, whatever the bytes.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgpack

from twentyone.engine.limits import MAX_ROUND
from twentyone.engine.rules import Payoffs
from twentyone.events.codebook import ROUND_ENDS
from twentyone.events.move_codebook import LONGEST_PAYOFFS, payoffs_in, payoffs_text

from .header import policies_in
from .reader import Chunk

TOP_BITS = 0x8080_8080_8080_8080
STRING_8 = 0xD9  # msgpack opens a string of 32 bytes or more with this, and then its length.


def _strings(words: Any, ends: Any, tail: bytes = b"") -> Iterator[tuple[bytes, int]]:
    """Each different string that stops at these offsets, with its count. `tail` follows them all.

    `words[n]` is the eight bytes before offset n, the first of them lowest.
    """
    import numpy as np

    found = words[ends]
    before = found & np.uint64(TOP_BITS)
    for shift in (8, 16, 32):
        before |= before >> np.uint64(shift)
    found &= ~((before >> np.uint64(15)) * np.uint64(255))  # This clears all before the string.
    for word, count in zip(*np.unique(found, return_counts=True), strict=True):
        text = int(word).to_bytes(8, "little") + tail
        if int(word) & TOP_BITS or len(text) > LONGEST_PAYOFFS + 2:
            yield text.lstrip(b"\0"), int(count)
        else:
            yield from _strings(words, ends[found == word] - 8, text)


@lru_cache(maxsize=4096)
def _payoffs(string: bytes, seats: int) -> Payoffs:
    """`ValueError` unless the bytes are one payoff for each seat, as a log writes them."""
    has_length = len(string) > 1 and string[0] == STRING_8 and string[1] == len(string) - 2
    payoffs = payoffs_in(string[2 if has_length else 1 :].decode("ascii"))
    is_canonical = msgpack.packb(payoffs_text(payoffs)).endswith(string)
    if not is_canonical or len(payoffs) != seats or max(max(payoffs), -min(payoffs)) > MAX_ROUND:
        raise ValueError(string)
    return payoffs


def count_payoffs(chunk: Chunk) -> Counter[Payoffs]:
    """How many of the chunk's wanted rounds end on each list of payoffs. Hashes are checked."""
    import numpy as np

    content, seats = chunk.read(), len(policies_in(chunk.reader.header))
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) < ROUND_ENDS)
    if len(ends) != len(chunk.wanted) or content[-1] >= ROUND_ENDS:
        raise chunk.fault(f"the events do not make up the {len(chunk.wanted):,} rounds declared")
    padded = b"\xff" * 8 + content  # A walk backwards stops here at the latest.
    words = np.ndarray(len(content), "<u8", padded, strides=(1,))
    counts = Counter[Payoffs]()
    try:
        for string, count in _strings(words, ends):
            counts[_payoffs(string, seats)] += count
    except ValueError:
        raise chunk.fault("a round does not end on a payoff for each seat") from None
    return counts
