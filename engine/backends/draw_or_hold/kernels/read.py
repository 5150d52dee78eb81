"""The `Scan` of a `Game`: an automaton that accepts the bytes of legal rounds, and its kernels.

Any bytes at all are safe to give the kernels.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy import uint8, uint64

from twentyone.events import Event, Outcome
from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I64, U8, U32
from ....jit import Word, inlined, kernel
from ....limits import MAX_ROUND_EVENTS
from ....numbering import Numbering
from ....play import ILLEGAL, PARTIAL, Automaton, EncodedRounds, Match, Scan
from ....rules import PLAYER, ParsedEvent, worth_of
from ....tally import cut_into_lanes, last_bytes
from ..policies import DRAW, HOLD, SeatMoves
from ..state_graph import StateGraph, Transition


class Parser(NamedTuple):
    """The automaton's tables. A cell's index is the start of its row plus a byte.

    Rounds start and end on row 0.
    """

    width: int
    next: U32
    """For each cell, the start of the next row."""
    event_id: U32
    """For each cell, the id of the event that reading it completes."""
    id_count: int
    first_card: int
    """The player's cards have one-byte codes from here on, and the dealer's follow."""
    cards: int
    copies: int
    """How often one card can come in a round, or 0 if draws use nothing up."""


class _ParserBuilder:
    def __init__(self, graph: StateGraph, moves: SeatMoves) -> None:
        self.graph, self.moves = graph, moves
        self.packed = graph.referee.codebook.packed
        self.width = 1 + max(max(code) for code in self.packed.values())
        self.rows: dict[Hashable, int] = {0: 0}
        self.queue = [0]
        self.cells: dict[int, tuple[int, int]] = {}
        self.events = Numbering[ParsedEvent]()

    def row(self, key: Hashable) -> int:
        return self.rows.setdefault(key, len(self.rows) * self.width)

    def link(self, row: int, parsed: ParsedEvent, target: int) -> None:
        *prefix, last = self.packed[parsed.event]
        for byte in prefix:
            self.cells[row + byte] = (self.row((row, byte)), PARTIAL)
            row = self.row((row, byte))
        self.cells[row + last] = target, PARTIAL + 1 + self.events[parsed]

    def row_before(self, rest: tuple[tuple[Event, int | None], ...], target: int) -> int:
        """The row that reads these events and then goes on to the target."""
        if not rest:
            if target > 0 and target not in self.rows:
                self.queue.append(target)
            return self.row(max(target, 0))
        if (rest, target) not in self.rows:
            ending = self.graph.endings[~target] if len(rest) == 1 and target < 0 else None
            row = self.row((rest, target))
            self.link(row, ParsedEvent(*rest[0], ending), self.row_before(rest[1:], target))
        return self.row((rest, target))

    def add_node(self, number: int) -> None:
        node = self.graph.nodes[number]
        move = self.moves[node.seat][number]
        commands: list[tuple[Event, Transition]] = []
        if node.hold and move != DRAW:
            commands.append((self.graph.referee.holds[node.seat], node.hold))
        if move != HOLD:
            commands += zip(self.graph.referee.draws[node.seat], node.draws, strict=True)
        choice = number if number in self.graph.choices[PLAYER] else None
        for event, transition in commands:
            target = self.row_before(transition.rest, transition.target)
            self.link(self.row(number), ParsedEvent(event, transition.total, None, choice), target)


def _cards(graph: StateGraph) -> tuple[int, int, int]:
    referee, source = graph.referee, graph.referee.source
    first = referee.codebook.packed[referee.draws[PLAYER][0]][0]
    return first, len(source.outcomes), source.weight if source.depletes else 0


def build_parser(graph: StateGraph, moves: SeatMoves) -> tuple[Parser, dict[int, ParsedEvent]]:
    """The automaton that accepts what the rules and policies allow, and each id's event."""
    builder = _ParserBuilder(graph, moves)
    for number in builder.queue:  # the queue grows meanwhile
        builder.add_node(number)
    table = np.zeros((2, len(builder.rows) * builder.width), np.uint32)
    table[:, list(builder.cells)] = np.array(list(builder.cells.values())).T
    parsed_events = dict(enumerate(builder.events, PARTIAL + 1))
    id_count = PARTIAL + 1 + len(parsed_events)
    return Parser(builder.width, table[0], table[1], id_count, *_cards(graph)), parsed_events


RUNS_AT_ONCE = 6  # as many as fit in registers
BLOCK = 2048
NO_CARD = uint8(255)


@kernel
def fits(parser: Parser, data: U8) -> bool:
    """Whether every byte has a column in the automaton, and the last one ends a round."""
    highest = np.uint8(0)
    for index in range(len(data)):
        highest = max(highest, data[index])
    return len(data) > 0 and bool(highest < parser.width and data[-1] < ROUND_ENDS)


@kernel
def overdraws(parser: Parser, data: U8) -> bool:
    """Whether some round has more copies of a card than the deck does.

    Every byte of a block is held against the next, then the next but one, and so on to the end of
    its round. That is more work than counting cards, but it runs in vectors.
    """
    dealers, cards = uint8(parser.first_card + parser.cards), uint8(parser.cards)
    ahead = np.empty(BLOCK + MAX_ROUND_EVENTS, np.uint8)
    sought, again = np.empty(BLOCK, np.uint8), np.empty(BLOCK, np.uint8)
    for start in range(0, len(data), BLOCK):
        part = data[start : start + len(ahead)]
        ahead[len(part) :] = 0
        for i in range(len(part)):
            ahead[i] = uint8(part[i] - cards) if part[i] >= dealers else part[i]
        for i in range(BLOCK):
            sought[i], again[i] = ahead[i] if ahead[i] >= uint8(parser.first_card) else NO_CARD, 0
        for distance in range(1, MAX_ROUND_EVENTS):
            later, lowest = ahead[distance:], NO_CARD
            for i in range(BLOCK):
                again[i] += uint8(later[i] == sought[i])
                sought[i] = NO_CARD if later[i] < ROUND_ENDS else sought[i]
                lowest = min(lowest, sought[i])
            if lowest == NO_CARD:
                break
        most = uint8(0)
        for i in range(BLOCK):
            most = max(most, again[i])
        if most >= parser.copies:
            return True
    return False


@inlined
def _read(table: U32, hits: U32, row: Word, byte: Word) -> Word:
    cell = row + uint64(byte)
    hits[cell] += np.uint32(1)
    return uint64(table[cell])


@kernel
def fold_bytes(parser: Parser, data: U8, counts: I64) -> None:
    if not fits(parser, data):
        counts[ILLEGAL] += 1
        return
    table, hits = parser.next, np.zeros(len(parser.next), np.uint32)
    cuts = cut_into_lanes(data, RUNS_AT_ONCE)
    shared = len(data)
    for lane in range(RUNS_AT_ONCE):
        shared = min(shared, cuts[lane + 1] - cuts[lane])
    # Each look-up waits for the one before it, so six independent walks run side by side.
    a = b = c = d = e = f = uint64(0)
    in_a, in_b, in_c = data[cuts[0] :], data[cuts[1] :], data[cuts[2] :]
    in_d, in_e, in_f = data[cuts[3] :], data[cuts[4] :], data[cuts[5] :]
    for index in range(shared):
        a, b = _read(table, hits, a, in_a[index]), _read(table, hits, b, in_b[index])
        c, d = _read(table, hits, c, in_c[index]), _read(table, hits, d, in_d[index])
        e, f = _read(table, hits, e, in_e[index]), _read(table, hits, f, in_f[index])
    for lane, row in enumerate((a, b, c, d, e, f)):
        for index in range(cuts[lane] + shared, cuts[lane + 1]):
            row = _read(table, hits, row, data[index])
    for cell in range(len(hits)):
        if hits[cell]:
            counts[parser.event_id[cell]] += hits[cell]


@inlined
def _note_id(parser: Parser, row: Word, byte: Word, event_ids: U32, index: int) -> Word:
    cell = row + uint64(byte)
    event_ids[index] = parser.event_id[cell]
    return uint64(parser.next[cell])


@kernel
def trace_bytes(parser: Parser, data: U8, ids: U32) -> int:
    """Writes an event id for each byte, in the lanes of `fold_bytes`. Returns the lowest id."""
    if not fits(parser, data):
        return ILLEGAL
    cuts = cut_into_lanes(data, RUNS_AT_ONCE)
    _, at_b, at_c, at_d, at_e, at_f, _ = cuts.astype(np.uint64)
    a = b = c = d = e = f = uint64(0)
    shared = uint64((cuts[1:] - cuts[:-1]).min())
    for i in range(shared):
        a, b = (
            _note_id(parser, a, data[i], ids, i),
            _note_id(parser, b, data[at_b + i], ids, at_b + i),
        )
        c = _note_id(parser, c, data[at_c + i], ids, at_c + i)
        d = _note_id(parser, d, data[at_d + i], ids, at_d + i)
        e = _note_id(parser, e, data[at_e + i], ids, at_e + i)
        f = _note_id(parser, f, data[at_f + i], ids, at_f + i)
    for lane, row in enumerate((a, b, c, d, e, f)):
        for index in range(cuts[lane] + np.int64(shared), cuts[lane + 1]):
            row = _note_id(parser, row, data[index], ids, index)
    lowest = ids[0]
    for index in range(len(ids)):
        lowest = min(lowest, ids[index])
    return int(lowest)


@kernel
def rounds_in(data: U8) -> int:
    """How many rounds end in these bytes."""
    rounds = np.uint32(0)
    for index in range(len(data)):
        rounds = np.uint32(rounds + np.uint32(data[index] < ROUND_ENDS))
    return int(rounds)


class GameScan(Scan):
    def __init__(self, graph: StateGraph, moves: SeatMoves, match: Match) -> None:
        self._parser, parsed_events = build_parser(graph, moves)
        super().__init__(match, parsed_events)
        width, rows, event_ids = self._parser[:3]
        self.automaton = Automaton(
            rows.reshape(-1, width) // width, event_ids.reshape(-1, width), self._may_read
        )

    def _overdraws(self, data: U8) -> bool:
        return bool(self._parser.copies) and overdraws(self._parser, data)

    def _may_read(self, encoded: EncodedRounds) -> bool:
        """Whether the bytes are whole rounds, which are legal if the automaton accepts them."""
        data = np.frombuffer(encoded.content, np.uint8)
        is_whole = rounds_in(data) == len(encoded.rounds) and fits(self._parser, data)
        return is_whole and not self._overdraws(data)

    def count(self, encoded: EncodedRounds) -> I64 | None:
        data = np.frombuffer(encoded.content, np.uint8)
        fold_bytes(self._parser, data, counts := np.zeros(self._parser.id_count, np.int64))
        if counts[ILLEGAL] or self._overdraws(data):
            return None
        return counts if counts[self.ends].sum() == len(encoded.rounds) else None

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        data = np.frombuffer(encoded.content, np.uint8)
        if rounds_in(data) != len(encoded.rounds):
            return None
        lowest = trace_bytes(self._parser, data, event_ids := np.empty(len(data), np.uint32))
        if lowest == ILLEGAL or self._overdraws(data):
            return None
        return event_ids[event_ids != PARTIAL] if lowest == PARTIAL else event_ids

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, I64, int] | None:
        if self.count(encoded) is None:
            return None
        codes = last_bytes(np.frombuffer(encoded.content, np.uint8), len(encoded.rounds))
        return codes, np.array([worth_of(outcome) for outcome in Outcome]), 1
