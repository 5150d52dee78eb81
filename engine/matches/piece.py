"""Some rounds of a log, as a match takes them."""

from collections.abc import Hashable
from typing import NamedTuple

Memory = Hashable
"""What earlier rounds leave to a round, such as a shoe. It is `None` at the start of a block."""


class Piece(NamedTuple):
    """Encoded rounds of one block, with their numbers and the memory before the first."""

    content: bytes
    rounds: range
    memory: Memory = None
