"""A match as an automaton over a log's bytes, for the fold kernel."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from twentyone.events import Event

from ....arrays import U32
from ....numbering import Numbering
from ....play import PARTIAL
from ....rules import PLAYER, ParsedEvent
from ..policies import DRAW, HOLD, SeatMoves
from ..state_graph import StateGraph, Transition


class Parser(NamedTuple):
    """A cell is the start of a row plus a byte. Rounds start on row 0, and end there."""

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


class _Builder:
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
    builder = _Builder(graph, moves)
    for number in builder.queue:  # the queue grows meanwhile
        builder.add_node(number)
    table = np.zeros((2, len(builder.rows) * builder.width), np.uint32)
    table[:, list(builder.cells)] = np.array(list(builder.cells.values())).T
    parsed_events = dict(enumerate(builder.events, PARTIAL + 1))
    id_count = PARTIAL + 1 + len(parsed_events)
    return Parser(builder.width, table[0], table[1], id_count, *_cards(graph)), parsed_events
