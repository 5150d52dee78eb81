"""The `Episodes` of a `Game`: a walk over its graph, on draws that a kernel makes in batches.

Importing this loads numba.
"""

from array import array
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ....jit import DrawSpec, fill_draws
from ....play import STOPPING, Episodes, Observation, Stop
from ....rules import PLAYER, Move, slots_of, stream_of
from ....stats import distinguishing_fields, state_fields, values_of
from ..policies import EITHER, HOLD, SeatMoves
from ..state_graph import StateGraph

FIRST_BATCH, LARGEST_BATCH = 8, 2048  # rounds
ASKS, HOLDS = -1, -2
"""What happens at a node where nobody draws. Any other node has the number of its stream."""


class GameEpisodes(Episodes):
    moves = (Move.HOLD, Move.DRAW)

    def __init__(self, graph: StateGraph, moves: SeatMoves) -> None:
        self._graph, source, nodes = graph, graph.referee.source, graph.nodes
        self._spec, self._outcomes = DrawSpec.of(source), np.array(slots_of(source), np.uint16)
        self._own_stream = stream_of(source, PLAYER)
        self._kinds = [
            {EITHER: ASKS, HOLD: HOLDS}.get(moves[node.seat][number], stream_of(source, node.seat))
            for number, node in enumerate(nodes)
        ]
        self._after_draw = [[each.target for each in node.draws] for node in nodes]
        self._after_hold = [node.hold.target if node.hold else 0 for node in nodes]
        self._rewards = [float(ending.payoffs[PLAYER]) for ending in graph.endings]
        self._observations = self._observe()
        self._stops = [each and Stop(each, (True, True), None) for each in self._observations]
        self.restart(0)

    def _observe(self) -> list[Any]:
        """The observation at the start and wherever the player moves, and otherwise `None`.

        A whole number stays as it is, and any other value becomes its place among its field's.
        """
        graph = self._graph
        own = {
            number: state_fields(state)
            for number, state in enumerate(graph.states)
            if not number or graph.nodes[number].seat == PLAYER
        }
        names = distinguishing_fields([own[number] for number in graph.choices[PLAYER]] or [own[0]])
        codes: dict[str, dict[Hashable, int]] = {}
        for name in names:
            values = values_of([*own.values()], name)
            is_whole = all(isinstance(value, int) for value in values)
            codes[name] = {v: int(v) if is_whole else place for place, v in enumerate(values)}
        self.ranges = {
            name: range(min(0, *code.values()), max(code.values()) + 1)
            for name, code in codes.items()
        }
        return [
            tuple(codes[name][own[number].get(name)] for name in names) if number in own else None
            for number in range(len(graph.nodes))
        ]

    def restart(self, seed: int) -> None:
        self._seed, self._next_batch, self._lanes, self._lane = seed, 1, 0, -1

    def _draw_batch(self) -> None:
        self._lanes = min(LARGEST_BATCH, max(FIRST_BATCH, 2 * self._lanes))
        streams = 1 if self._spec.depletes else 2
        draws = np.empty((streams, self._graph.most_draws, self._lanes), np.uint16)
        fill_draws(self._spec, np.uint64(self._seed), self._next_batch, draws)
        self._draws = array("H", self._outcomes.take(draws).tobytes())
        self._stream_size = draws[0].size
        self._next_batch, self._lane = self._next_batch + self._lanes, 0

    def begin(self) -> Stop:
        self._lane += 1
        if self._lane == self._lanes:
            self._draw_batch()
        self._places = [self._lane, self._lane + self._stream_size]
        self._seen = self._observations[0]
        return self._play_on(0, self._kinds[0])

    def move(self, place: int) -> Stop:
        return self._play_on(self._node, HOLDS if place == STOPPING else self._own_stream)

    def _play_on(self, node: int, kind: int) -> Stop:
        places, draws, lanes = self._places, self._draws, self._lanes
        kinds, after_draw = self._kinds, self._after_draw
        observations, seen = self._observations, self._seen
        while kind != ASKS:
            if kind == HOLDS:
                node = self._after_hold[node]
            else:
                node = after_draw[node][draws[places[kind]]]
                places[kind] += lanes
            if node < 0:
                return Stop(seen, (True, False), self._rewards[~node])
            kind, seen = kinds[node], observations[node] or seen
        self._node, self._seen = node, observations[node]
        return self._stops[node]

    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        return lambda state: self.moves[agent(self._observations[self._graph.number_of(state)])]
