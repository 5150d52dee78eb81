"""A match as arrays for the simulation kernel. Policies are folded in, so only draws remain."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....arrays import I64, U8, U16, U64
from ....jit import DrawSpec
from ....numbering import Numbering
from ....rules import RoundEnd, slots_of, stream_of
from ..policies import HOLD, SeatMoves
from ..state_graph import StateGraph, Transition

# A bigger table loses more in the cache than it saves in look-ups. Counting reads no events, so it
# can afford more cells.
MAX_WRITING_CELLS, MAX_COUNTING_CELLS = 2**16, 2**18
ENCODED_BYTES = 7  # a 64-bit word holds this many bytes of events, and its top byte counts them


class RoundTables(NamedTuple):
    """Rows are the nodes at which a seat draws, then the row that means "redo", then the endings.

    The `single_` arrays, by row and slot, take one draw at a time. The `lookup_` arrays take
    `stride` draws at a time, by phase, row and digit. A phase plays one stream, on the rows from
    `phase_rows[phase]` up to the next phase's, and leaves every other row where it is.
    If the seats take turns more than once, a single table has the rows of both phases.
    """

    spec: DrawSpec
    redo: int
    rows: int
    stride: int
    takes_turns: bool
    phase_streams: I64
    phase_rows: I64
    single_next: U16
    single_bytes: U8
    single_length: U16
    lookup_next: U16
    lookup_bytes: U64
    longest: int
    """The most bytes that a round can take."""


def _through_holds(
    graph: StateGraph, moves: SeatMoves, written: bytes, target: int
) -> tuple[bytes, int]:
    """The encoded events and the target once every hold that follows at once has been played."""
    while target >= 0 and moves[(node := graph.nodes[target]).seat][target] == HOLD:
        assert node.hold
        events = [graph.referee.holds[node.seat], *(event for event, _ in node.hold.rest)]
        written += graph.referee.codebook.encode(events)
        target = node.hold.target
    return written, target


def _draw_nodes(graph: StateGraph, moves: SeatMoves) -> dict[int, list[tuple[bytes, int]]]:
    """For each reachable node at which a seat draws, each draw's encoded events and target."""
    codebook, outcomes = graph.referee.codebook, len(graph.referee.source.outcomes)
    opening, start = _through_holds(graph, moves, b"", 0)
    if start < 0:  # nobody ever draws: one node that ignores its draw
        return {0: [(opening, start)] * outcomes}
    followed: dict[Transition, tuple[bytes, int]] = {}
    draw_nodes: dict[int, list[tuple[bytes, int]]] = {}
    reached = Numbering(start)
    for number in reached.in_order:
        node, draw_nodes[number] = graph.nodes[number], []
        for event, transition in zip(graph.referee.draws[node.seat], node.draws, strict=True):
            if transition not in followed:
                rest = codebook.encode(event for event, _ in transition.rest)
                followed[transition] = _through_holds(graph, moves, rest, transition.target)
            rest, target = followed[transition]
            draw_nodes[number].append((opening + codebook.packed[event] + rest, target))
        reached.add(target for _, target in draw_nodes[number] if target >= 0)
        opening = b""
    return draw_nodes


def _lookups(
    targets: U16, written: U8, length: U16, own: slice, rows: int, stride: int
) -> tuple[U16, U64]:
    """One phase's tables. Events that do not fit in one word send their round to the redo row."""
    redo, slots = targets.shape
    next_1 = np.repeat(np.arange(rows, dtype=np.uint16)[:, None], slots, axis=1)
    bytes_1, length_1 = np.zeros((2, rows, slots), np.uint64)
    next_1[own], length_1[own] = targets[own], length[own]
    bytes_1[own] = np.ascontiguousarray(written[own, :, :8]).view("<u8")[:, :, 0]
    next_n, bytes_n, length_n = next_1, bytes_1, length_1
    for _ in range(stride - 1):
        shifted = bytes_1[next_n] << 8 * length_n[:, :, None]
        bytes_n = (bytes_n[:, :, None] | shifted).reshape(rows, -1)
        length_n = (length_n[:, :, None] + length_1[next_n]).reshape(rows, -1)
        next_n = next_1[next_n].reshape(rows, -1)
    fits = length_n <= ENCODED_BYTES
    words = np.where(fits, bytes_n | length_n << 8 * ENCODED_BYTES, 0)
    return np.where(fits, next_n, redo).ravel(), words.ravel()


def build_round_tables(
    graph: StateGraph, moves: SeatMoves, *, writes: bool = True
) -> tuple[RoundTables, list[RoundEnd]]:
    """The tables, and what each of their ending rows stands for."""
    source, nodes = graph.referee.source, graph.nodes
    spec, draw_nodes = DrawSpec.of(source), _draw_nodes(graph, moves)
    stream = {number: stream_of(source, nodes[number].seat) for number in draw_nodes}
    phase_streams = list(dict.fromkeys(stream.values()))
    phases = [[number for number in draw_nodes if stream[number] == s] for s in phase_streams]
    order = [number for phase in phases for number in phase]
    ends = sorted({target for draws in draw_nodes.values() for _, target in draws if target < 0})
    row = {target: place for place, target in enumerate([*order, None, *ends])}

    entries = [draw_nodes[number][draw] for number in order for draw in slots_of(source)]
    width = max(8, *(len(written) for written, _ in entries))
    shape = (len(order), spec.slots)
    targets = np.array([row[target] for _, target in entries], np.uint16).reshape(shape)
    length = np.array([len(written) for written, _ in entries], np.uint16).reshape(shape)
    padded = bytearray().join(written.ljust(width, b"\0") for written, _ in entries)
    written = np.frombuffer(padded, np.uint8).reshape(*shape, width)

    bounds = np.cumsum([0, *map(len, phases)])
    takes_turns = bool((targets[bounds[1] :] < bounds[1]).any())
    room = MAX_WRITING_CELLS if writes else MAX_COUNTING_CELLS
    stride = max(
        n
        for n in range(1, 2 if spec.depletes or takes_turns else 5)
        if n == 1 or (spec.per_word % n == 0 and len(row) * spec.slots**n <= room)
    )
    parts = [(0, len(order))] if takes_turns else pairwise(bounds)
    lookups = [_lookups(targets, written, length, slice(*part), len(row), stride) for part in parts]
    tables = RoundTables(
        spec=spec,
        redo=len(order),
        rows=len(row),
        stride=stride,
        takes_turns=takes_turns,
        phase_streams=np.array(phase_streams, np.int64),
        phase_rows=bounds,
        single_next=targets,
        single_bytes=written,
        single_length=length,
        lookup_next=np.concatenate([next_rows for next_rows, _ in lookups]),
        lookup_bytes=np.concatenate([words for _, words in lookups]),
        longest=graph.longest_bytes,
    )
    return tables, [graph.endings[~end] for end in ends]
