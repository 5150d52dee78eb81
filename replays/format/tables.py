"""The record after the header of a `Rules` game: its moves, and those of its optimal seats."""

from contextlib import suppress

import msgpack

from twentyone.engine import Chart, LimitError
from twentyone.engine.play import Match
from twentyone.engine.rules import OPTIMAL

from ..errors import corrupt, or_changed_code
from .records import MAX_CHUNK_BYTES


def _packed(match: Match, optimal: str) -> bytes:
    assert match.codec.declaration
    return bytes(msgpack.packb({"moves": match.codec.declaration.moves, "optimal": optimal}))


def pack_tables(match: Match) -> bytes:
    """The record's content. Other kinds of game have none."""
    if not match.codec.declaration:
        return b""
    if len(content := _packed(match, " ".join(match.codec.best_moves()))) > MAX_CHUNK_BYTES:
        raise LimitError(
            f"the moves of {match.game.name} take more than the 16 MiB that a log allows"
        )
    return content


def with_tables(path: object, match: Match, content: bytes) -> Match:
    """The match, with each `optimal` replaced by its recorded moves."""
    start, text = len(_packed(match, "")) - 1, None
    with suppress(ValueError, msgpack.UnpackException):
        text = msgpack.unpackb(content[start:], max_array_len=0, max_map_len=0, max_ext_len=0)
    if not isinstance(text, str) or _packed(match, text) != content:
        raise corrupt(
            path, f"its table of moves does not fit its rules{or_changed_code(match.game)}"
        )
    seats = [seat for seat, policy in enumerate(match.policies) if policy == OPTIMAL]
    if len(tables := text.split(" ", len(seats))) != len(seats) and (seats or text):
        raise corrupt(path, "it does not have a table of best moves for each optimal seat")
    for seat, moves in zip(seats, tables, strict=False):
        match = match.with_policy(seat, Chart(OPTIMAL, moves))
    return match
