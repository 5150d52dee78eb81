"""The graph of a `Rules` game as numpy arrays. It keeps no states, but can find them again."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from twentyone.events import Event, Moved
from twentyone.events.move_codebook import payoffs_in, payoffs_text
from twentyone.events.vocabulary import Token

from ...arrays import I32, I64, U8
from ...errors import GameError
from ...rules import Payoffs, RoundEnd
from ..graph import NOT_PURE, Graph
from .referee import Branches, RulesReferee


class GraphArrays(NamedTuple):
    """The first six are those of `Graph`. A label has an entry for each edge of its choices."""

    seats: Any
    node_endings: I32
    first_choices: I32
    choice_labels: I32
    first_edges: I32
    targets: I32
    first_entries: I32
    """By label."""
    entry_events: I32
    """By entry: the number of its event."""
    entry_bounds: I64
    """By entry: the sum of its label's weights so far."""


def _as_bytes(rows: Iterable[Payoffs]) -> U8:
    return np.frombuffer(",".join(map(payoffs_text, rows)).encode(), np.uint8)


def _rows_in(text: U8) -> list[Payoffs]:
    return [*map(cache(payoffs_in), filter(None, text.tobytes().decode().split(",")))]


def arrays_of(graph: Graph) -> dict[str, Any]:
    """The graph as arrays by name. Its endings are one text, and so are its gains."""
    labels: list[Branches] = graph.labels
    arrays = (
        *map(np.array, graph[:6]),
        np.cumsum([0, *(len(each.numbers) for each in labels)], dtype=np.int32),
        np.array([number for each in labels for number in each.numbers], np.int32),
        np.array([bound for each in labels for bound in each.bounds], np.int64),
    )
    return dict(zip(GraphArrays._fields, arrays, strict=True)) | {
        "endings": _as_bytes(ending.payoffs for ending in graph.endings),
        "gains": _as_bytes(gain for each in labels for gain in each.gains),
    }


class RulesGraph:
    def __init__(self, referee: RulesReferee, arrays: Mapping[str, Any], key: str | None) -> None:
        """`key` names it in the cache on disk, if it is kept there."""
        self.referee, self.key = referee, key
        self.arrays = GraphArrays(*(arrays[name] for name in GraphArrays._fields))
        self.endings = [RoundEnd(each, ()) for each in _rows_in(arrays["endings"])]
        self.gains = _rows_in(arrays["gains"])
        """By entry, what its event earns each seat. A game without `gain` has none."""
        self._states: dict[int, Hashable] = {0: referee.initial}

    def choices_of(self, node: int) -> range:
        return range(self.arrays.first_choices.item(node), self.arrays.first_choices.item(node + 1))

    def move_of(self, choice: int) -> Token:
        entry = self.arrays.first_entries.item(self.arrays.choice_labels.item(choice))
        move: Token = self.referee.moves.events[int(self.arrays.entry_events[entry])].move
        return move

    def choosing_nodes(self, seat: int) -> I64:
        """The nodes at which the seat has several choices."""
        arrays = self.arrays
        return np.flatnonzero((arrays.seats == seat) & (np.diff(arrays.first_choices) > 1))

    def entries_of(self, choice: int) -> slice:
        arrays = self.arrays
        return slice(*arrays.first_entries[arrays.choice_labels[choice] :][:2])

    def edges_of(self, choice: int) -> list[tuple[Moved, int, int]]:
        """Each edge's event, weight and target."""
        arrays, events = self.arrays, self.referee.moves.events
        entries = self.entries_of(choice)
        numbers, bounds = (
            arrays.entry_events[entries].tolist(),
            arrays.entry_bounds[entries].tolist(),
        )
        targets = arrays.targets[slice(*arrays.first_edges[choice : choice + 2])].tolist()
        rows = zip(numbers, bounds, [0, *bounds], targets, strict=False)
        return [(events[number], high - low, target) for number, high, low, target in rows]

    def node_after(self, events: Iterable[Event], node: int = 0) -> int:
        for event in events:
            edges = (edge for choice in self.choices_of(node) for edge in self.edges_of(choice))
            if (node := next((target for each, _, target in edges if each == event), -1)) < 0:
                raise GameError(
                    f"{self.referee.game.name} has left its own graph on {event}: {NOT_PURE}"
                )
        return node

    @cached_property
    def _arrivals(self) -> tuple[I64, I32]:
        """For each node after the first, the node and the event by which the explorer found it."""
        arrays = self.arrays
        edges = np.flatnonzero(np.diff(np.maximum.accumulate(arrays.targets), prepend=0))
        choices = np.searchsorted(arrays.first_edges, edges, "right") - 1
        entries = (
            arrays.first_entries[arrays.choice_labels[choices]]
            + edges
            - arrays.first_edges[choices]
        )
        return np.searchsorted(arrays.first_choices, choices, "right") - 1, arrays.entry_events[
            entries
        ]

    def state_of(self, node: int) -> Hashable:
        (parents, numbers), path = self._arrivals, []
        while node not in self._states:
            path.append(node)
            node = int(parents[node - 1])
        state = self._states[node]
        for each in reversed(path):
            event = self.referee.moves.events[numbers[each - 1]]
            self._states[each] = state = self.referee.after(state, event)
        return state

    def states(self) -> list[Hashable]:
        """The state of every node, at the cost of one `evolve` each."""
        states, events, (parents, numbers) = (
            [self.referee.initial],
            self.referee.moves.events,
            self._arrivals,
        )
        for parent, number in zip(parents.tolist(), numbers.tolist(), strict=True):
            states.append(self.referee.after(states[parent], events[number]))
        return states
