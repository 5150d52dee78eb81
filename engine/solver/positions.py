"""A node together with what has left the deck: all that the future of a round depends on."""

from collections import Counter
from functools import cached_property, lru_cache
from math import perm

from twentyone.events import Seat

from ..basics.errors import LimitError
from ..basics.limits import MAX_POSITIONS, MAX_STATES
from ..compiler.graph import Node, Tables
from ..games.sources import slot_count

Position = int
"""`~ending`, or a node in the low bits and above it a count for each kind of card that is gone."""
Draw = tuple[int, list[tuple[Position, int, int]]]
"""The total weight of a draw, and each position that it can lead to, with its weight and height."""
START: Position = 0
NODE_BITS = MAX_STATES.bit_length()
NODE_MASK = (1 << NODE_BITS) - 1
COUNT_BITS = 9  # eight decks hold 416 cards
COUNT_MASK = (1 << COUNT_BITS) - 1


class Positions:
    """The positions of one game.

    Chances are integers out of `scale`, which every product of draws divides. That is as exact as
    `Fraction` and needs no common divisors.
    """

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        source = tables.referee.source
        slots, most = slot_count(source), tables.most_draws
        self.scale: int = perm(slots, most) if source.depletes else slots**most
        # Outcomes that lead to the same place from every node are one kind: 10, J, Q and K, say.
        drawing = [node.draws for node in tables.nodes if node.draws]
        kinds: dict[tuple[int, ...], int] = {}
        self._kind = [
            kinds.setdefault(tuple(step.target for step in column), outcome)
            for outcome, column in enumerate(zip(*drawing, strict=True))
        ]
        self._supply = {kind: n * source.weight for kind, n in Counter(self._kind).items()}
        self._shift = {kind: NODE_BITS + COUNT_BITS * i for i, kind in enumerate(self._supply)}
        self._depletes = source.depletes
        self._draws: dict[Position, Draw] = {}

    @cached_property
    def is_relay(self) -> bool:
        """Whether the player hands the dealer only a node: no changed deck, and no way back."""
        nodes = self.tables.nodes
        dealers = (node for node in nodes if node.seat == Seat.DEALER)
        onward = {step.target for node in dealers for step in node.steps if step.target >= 0}
        return not self._depletes and all(nodes[target].seat == Seat.DEALER for target in onward)

    def node(self, position: Position) -> Node:
        return self.tables.nodes[position & NODE_MASK]

    def height(self, position: Position) -> int:
        return 0 if position < 0 else self.tables.heights[position & NODE_MASK]

    def after(self, position: Position, outcome: int | None) -> Position:
        """The position after drawing that outcome, or after holding if there is none."""
        node, gone = self.node(position), position & ~NODE_MASK
        step = node.hold if outcome is None else node.draws[outcome]
        assert step
        if outcome is not None and self._depletes:
            gone += 1 << self._shift[self._kind[outcome]]
        return step.target if step.target < 0 else gone | step.target

    def draws(self, position: Position) -> Draw:
        if known := self._draws.get(position):
            return known
        if len(self._draws) >= MAX_POSITIONS:
            self._draws.clear()  # so that the next question starts afresh
            raise LimitError(
                f"{self.tables.referee.game.name} has more than {MAX_POSITIONS:,} positions of"
                " state and deck, too many for exact odds or best play; use thresholds in a sweep"
            )
        weights: Counter[Position] = Counter()
        for kind, supply in self._supply.items():
            if left := supply - (position >> self._shift[kind] & COUNT_MASK):
                weights[self.after(position, kind)] += left
        branches = [(target, ways, self.height(target)) for target, ways in weights.items()]
        return self._draws.setdefault(position, (weights.total(), branches))

    def ahead(self, position: Position, *, draw: bool, hold: bool) -> list[Position]:
        """Where these moves can lead."""
        drawn = [target for target, _, _ in self.draws(position)[1]] if draw else []
        return [*drawn, self.after(position, None)] if hold else drawn

    def all(self) -> list[Position]:
        """Every unsettled position that legal moves can reach."""
        found, seen = [START], {START}
        for position in found:  # the list grows meanwhile
            node = self.node(position)
            for target in self.ahead(position, draw=bool(node.draws), hold=bool(node.hold)):
                if target >= 0 and target not in seen:
                    seen.add(target)
                    found.append(target)
        return found


positions_of = lru_cache(maxsize=4)(Positions)
