"""The explorer: walks a game's reducers once, and writes down every transition.

Kernels and solvers see only the graph that it makes, so they hold no rule.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

from ...inputs import is_hashable
from ...numbering import Numbering
from ...rules import RoundEnd, ToMove
from .referee import BaseReferee
from .state_keys import types_in, with_its_types

TABLE, ENDED = -1, -2
"""In place of a seat's number."""
FIRST_COMPARED, THEN_EVERY = 1000, 256  # nodes whose later states have all their types compared

Watch = Callable[[list[Hashable], int], None]
"""Is told the states and the number of edges so far, after each node. It may raise."""
Keep = Callable[[Hashable, ToMove], Iterable[Any]]
"""Gives those of a state's legal moves that are to be explored."""


class Graph(NamedTuple):
    """Nodes, their choices, and the edges of those, numbered breadth first from the start.

    The choices of node n run from `first_choices[n]` to the first of the next node. The edges of a
    choice are found in the same way.
    """

    seats: Any
    """By node."""
    node_endings: Any
    """By node: its place in `endings`, or -1 if the round goes on."""
    first_choices: Any
    choice_labels: Any
    """By choice: its place in `labels`, which say what its edges stand for."""
    first_edges: Any
    targets: Any
    labels: Any
    endings: Sequence[RoundEnd]

    def choices_of(self, node: int) -> range:
        return range(self.first_choices[node], self.first_choices[node + 1])

    def targets_of(self, choice: int) -> Any:
        return self.targets[self.first_edges[choice] : self.first_edges[choice + 1]]


class _LookAlikesError(Exception):
    """Two states are equal, but they or their parts are of different types."""


class _Numbers:
    """The number of each state. If `typed`, equal states of different types are told apart."""

    def __init__(self, initial: Hashable, typed: bool, checked: bool) -> None:
        self._checked = checked
        self._typed, self._calls, self._kinds = typed, 0, {type(initial), RoundEnd}
        self._numbers = Numbering(with_its_types(initial) if typed else initial)
        self.states = [initial] if typed else self._numbers.in_order

    def of(self, afters: list[Hashable]) -> list[int]:
        if self._typed:
            numbers = [self._numbers[with_its_types(after)] for after in afters]
            new_keys: list[Any] = self._numbers.in_order[len(self.states) :]
            self.states += [state for state, _ in new_keys]
            return numbers
        numbers, self._calls = [*map(self._numbers.__getitem__, afters)], self._calls + 1
        if not self._checked:
            return numbers
        if not self._kinds.issuperset(map(type, afters)):
            raise _LookAlikesError
        if self._calls < FIRST_COMPARED or self._calls % THEN_EVERY == 0:
            known = (self.states[number] for number in numbers)
            if any(
                a is not b and types_in(a) != types_in(b)
                for a, b in zip(afters, known, strict=True)
            ):
                raise _LookAlikesError
        return numbers


def explore(
    referee: BaseReferee,
    watch: Watch,
    *,
    keep: Keep | None = None,
    follow: Callable[..., tuple[Hashable, list[Hashable]]] | None = None,
    typed: bool | None = None,
) -> tuple[Graph, list[Hashable]]:
    """The graph, and the state of each node.

    Keys that hold types take three times as long, so unless `typed` says, they are used only once
    two states are seen to look alike.
    """
    labels, endings, follow = Numbering[Hashable](), Numbering[RoundEnd](), follow or referee.follow
    seats, node_endings, choice_labels, targets = array("b"), array("i"), array("i"), array("i")
    first_choices, first_edges, state = array("i", [0]), array("i", [0]), referee.initial
    later: list[Hashable] = []
    try:
        numbers = _Numbers(state, bool(typed), typed is None)
        for state in numbers.states:  # the list grows meanwhile
            turn = referee.turn(state)
            if isinstance(turn, RoundEnd):
                seats.append(ENDED)
                node_endings.append(endings[turn])
            else:
                seats.append(TABLE if turn.seat is None else turn.seat)
                node_endings.append(-1)
                later = []
                for move in keep(state, turn) if keep else turn.moves:
                    label, afters = follow(state, turn.seat, move)
                    later += afters
                    choice_labels.append(labels[label])
                    first_edges.append(len(targets) + len(later))
                targets.fromlist(numbers.of(later))
                watch(numbers.states, len(targets))
            first_choices.append(len(choice_labels))
    except _LookAlikesError:
        return explore(referee, watch, keep=keep, follow=follow, typed=True)
    except TypeError as error:
        cause = f"it cannot be hashed ({error}); use frozen classes and tuples"
        raise referee.fault(next(filterfalse(is_hashable, later), state), cause) from error
    arrays = seats, node_endings, first_choices, choice_labels, first_edges, targets
    return Graph(*arrays, labels.in_order, endings.in_order), numbers.states
