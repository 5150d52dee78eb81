"""A node together with what has left the deck: all that the future of a round depends on."""

from collections import Counter
from functools import cached_property, lru_cache
from math import perm

from ....errors import LimitError
from ....limits import MAX_POSITIONS, MAX_TRANSITIONS
from ....numbering import Numbering
from ....rules import DEALER, slots_of
from ..policies import DRAW, EITHER, HOLD, SeatMoves
from ..state_graph import Node, StateGraph

Position = int
"""`~ending`, or a node in the low bits and above it a count for each kind of card that is gone."""
Draw = tuple[int, list[tuple[Position, int, int]]]
"""The total weight of a draw, and each position that it can lead to, with its weight and height."""
START: Position = 0
NODE_BITS = MAX_TRANSITIONS.bit_length()  # a graph that tracks fields has up to so many nodes
NODE_MASK = (1 << NODE_BITS) - 1
COUNT_BITS = 9  # eight decks hold 416 cards
COUNT_MASK = (1 << COUNT_BITS) - 1


class Positions:
    """The positions of one game.

    Chances are integers out of `scale`, which every product of draws divides. That is as exact as
    `Fraction` and needs no common divisors.
    """

    def __init__(self, graph: StateGraph) -> None:
        self.graph = graph
        source = graph.referee.source
        slots, most = len(slots_of(source)), graph.most_draws
        self.scale: int = perm(slots, most) if source.depletes else slots**most
        # Outcomes that lead to the same place from every node are one kind: 10, J, Q and K, say.
        drawing = [node.draws for node in graph.nodes if node.draws]
        kinds: dict[tuple[int, ...], int] = {}
        self._kind = [
            kinds.setdefault(tuple(edge.target for edge in column), draw)
            for draw, column in enumerate(zip(*drawing, strict=True))
        ]
        self._supply = Counter(self._kind[draw] for draw in slots_of(source) if drawing)
        self._shift = {kind: NODE_BITS + COUNT_BITS * i for i, kind in enumerate(self._supply)}
        self._depletes = source.depletes
        self._draws: dict[Position, Draw] = {}

    @cached_property
    def turns_are_separate(self) -> bool:
        """Whether the dealer plays only once the player is done, and there is no deck to share."""
        nodes = self.graph.nodes
        dealers = (node for node in nodes if node.seat == DEALER)
        onward = {edge.target for node in dealers for edge in node.edges if edge.target >= 0}
        return not self._depletes and all(nodes[target].seat == DEALER for target in onward)

    def node(self, position: Position) -> Node:
        return self.graph.nodes[position & NODE_MASK]

    def height(self, position: Position) -> int:
        return 0 if position < 0 else self.graph.heights[position & NODE_MASK]

    def after(self, position: Position, draw: int | None) -> Position:
        """The position after that draw, or after holding if there is none."""
        node, gone = self.node(position), position & ~NODE_MASK
        edge = node.hold if draw is None else node.draws[draw]
        assert edge
        if draw is not None and self._depletes:
            gone += 1 << self._shift[self._kind[draw]]
        return edge.target if edge.target < 0 else gone | edge.target

    def draws(self, position: Position) -> Draw:
        if known := self._draws.get(position):
            return known
        if len(self._draws) >= 2 * MAX_POSITIONS:  # only to bound its memory
            self._draws.clear()
        weights: Counter[Position] = Counter()
        for kind, supply in self._supply.items():
            if left := supply - (position >> self._shift[kind] & COUNT_MASK):
                weights[self.after(position, kind)] += left
        branches = [(target, ways, self.height(target)) for target, ways in weights.items()]
        return self._draws.setdefault(position, (weights.total(), branches))

    def too_many(self, limit: int) -> LimitError:
        """The error for one question that has to draw from more positions than that."""
        return LimitError(
            f"{self.graph.referee.game.name} has more than {limit:,} positions of state and deck,"
            " too many for exact odds or best play; use thresholds in a sweep"
        )

    def reachable(self, start: Position, moves: SeatMoves | None = None) -> list[Position]:
        """The unsettled positions that can follow, nearest the end first.

        They are those of these policies, or without any, those of every legal move.
        """
        found, drawing = Numbering(start), 0
        for position in found.in_order:
            node = self.node(position)
            move = moves[node.seat][position & NODE_MASK] if moves else EITHER
            targets = [self.after(position, None)] if node.hold and move != DRAW else []
            if node.draws and move != HOLD:
                if (drawing := drawing + 1) > MAX_POSITIONS:
                    raise self.too_many(MAX_POSITIONS)
                targets += [target for target, _, _ in self.draws(position)[1]]
            found.add(target for target in targets if target >= 0)
        return sorted(found, key=self.height)


positions_of = lru_cache(maxsize=4)(Positions)
