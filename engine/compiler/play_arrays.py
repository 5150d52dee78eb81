"""A match as arrays for the simulation kernel. Policies are folded in, so only draws remain."""

from typing import NamedTuple

import numpy as np

from twentyone.events import Held

from ..games.policies import HOLD
from ..games.referee import Ending
from ..games.sources import stream_of
from ..kernels.draws import Urn
from ..kernels.jit import I64, U8, U16, U64
from ..runs.match import Match
from .graph import Step

# A bigger table loses more in the cache than it saves in look-ups. Counting reads no text, so it
# can afford more cells.
MAX_WRITING_CELLS, MAX_COUNTING_CELLS = 2**16, 2**18
TEXT_BYTES = 7  # a word of text keeps its top byte for the count


class Machine(NamedTuple):
    """Rows are the stops at which a seat draws, then the row that means "redo", then the endings.

    The `single_` arrays, by row and slot, take one draw at a time. The `lookup_` arrays take
    `stride` draws at a time, by phase, row and digit. A phase plays one stream, on the rows from
    `phase_rows[phase]` up to the next phase's, and leaves every other row where it is.
    """

    urn: Urn
    redo: int
    rows: int
    stride: int
    phase_streams: I64
    phase_rows: I64
    single_next: U16
    single_text: U8
    single_length: U16
    lookup_next: U16
    lookup_text: U64
    longest: int
    """The most bytes that a round can take."""


def _through_holds(match: Match, text: bytes, target: int) -> tuple[bytes, int]:
    """The text and target once every hold that follows at once has been played."""
    while target >= 0 and match.moves[(node := match.tables.nodes[target]).seat][target] == HOLD:
        assert node.hold
        text += match.referee.codebook.encode([Held(node.seat), *(e for e, _ in node.hold.rest)])
        target = node.hold.target
    return text, target


def _stops(match: Match) -> dict[int, list[tuple[bytes, int]]]:
    """For each reachable node at which a seat draws, each outcome's text and target."""
    codebook, outcomes = match.referee.codebook, len(match.referee.source.outcomes)
    opening, start = _through_holds(match, b"", 0)
    if start < 0:  # nobody ever draws: one stop that ignores its draw
        return {0: [(opening, start)] * outcomes}
    followed: dict[Step, tuple[bytes, int]] = {}
    stops: dict[int, list[tuple[bytes, int]]] = {start: []}
    queue = [start]
    for number in queue:  # the queue grows meanwhile
        node = match.tables.nodes[number]
        for event, step in zip(match.referee.draws[node.seat], node.draws, strict=True):
            if step not in followed:
                rest = codebook.encode(event for event, _ in step.rest)
                followed[step] = _through_holds(match, rest, step.target)
            rest, target = followed[step]
            stops[number].append((opening + codebook.packed[event] + rest, target))
            if target >= 0 and target not in stops:
                stops[target] = []
                queue.append(target)
        opening = b""
    return stops


def _lookups(
    targets: U16, text: U8, length: U16, own: slice, rows: int, stride: int
) -> tuple[U16, U64]:
    """One phase's tables. What does not fit in a word of text goes to the redo row."""
    redo, slots = targets.shape
    next_1 = np.repeat(np.arange(rows, dtype=np.uint16)[:, None], slots, axis=1)
    text_1, length_1 = np.zeros((2, rows, slots), np.uint64)
    next_1[own], length_1[own] = targets[own], length[own]
    text_1[own] = np.ascontiguousarray(text[own, :, :8]).view("<u8")[:, :, 0]
    next_n, text_n, length_n = next_1, text_1, length_1
    for _ in range(stride - 1):
        text_n = (text_n[:, :, None] | text_1[next_n] << 8 * length_n[:, :, None]).reshape(rows, -1)
        length_n = (length_n[:, :, None] + length_1[next_n]).reshape(rows, -1)
        next_n = next_1[next_n].reshape(rows, -1)
    fits = length_n <= TEXT_BYTES
    words = np.where(fits, text_n | length_n << 8 * TEXT_BYTES, 0)
    return np.where(fits, next_n, redo).ravel(), words.ravel()


def build_machine(match: Match, *, writes: bool = True) -> tuple[Machine, list[Ending]]:
    """The machine, and what each of its ending rows stands for."""
    source, nodes = match.referee.source, match.tables.nodes
    urn, stops = Urn.of(source), _stops(match)
    stream = {number: stream_of(source, nodes[number].seat) for number in stops}
    phase_streams = list(dict.fromkeys(stream.values()))
    phases = [[number for number in stops if stream[number] == s] for s in phase_streams]
    order = [number for phase in phases for number in phase]
    ends = sorted({target for stop in stops.values() for _, target in stop if target < 0})
    row = {target: place for place, target in enumerate([*order, None, *ends])}

    entries = [entry for number in order for entry in stops[number] for _ in range(source.weight)]
    width = max(8, *(len(text) for text, _ in entries))
    shape = (len(order), urn.slots)
    targets = np.array([row[target] for _, target in entries], np.uint16).reshape(shape)
    length = np.array([len(text) for text, _ in entries], np.uint16).reshape(shape)
    padded = bytearray().join(text.ljust(width, b"\0") for text, _ in entries)
    text = np.frombuffer(padded, np.uint8).reshape(*shape, width)

    room = MAX_WRITING_CELLS if writes else MAX_COUNTING_CELLS
    stride = max(
        n
        for n in range(1, 2 if urn.depletes else 5)
        if n == 1 or (urn.per_word % n == 0 and len(row) * urn.slots**n <= room)
    )
    bounds = np.cumsum([0, *map(len, phases)])
    lookups = [
        _lookups(targets, text, length, slice(*bounds[phase : phase + 2]), len(row), stride)
        for phase in range(len(phases))
    ]
    machine = Machine(
        urn=urn,
        redo=len(order),
        rows=len(row),
        stride=stride,
        phase_streams=np.array(phase_streams, np.int64),
        phase_rows=bounds,
        single_next=targets,
        single_text=text,
        single_length=length,
        lookup_next=np.concatenate([next_rows for next_rows, _ in lookups]),
        lookup_text=np.concatenate([words for _, words in lookups]),
        longest=match.tables.longest_bytes,
    )
    return machine, [match.tables.endings[~end] for end in ends]
