"""The explorer walks a game's reducers once, and writes down every transition.

Kernels and solvers see only the graph that it makes, so they hold no rule.

To Python, two `NamedTuple`s of different classes are equal if their fields are, and so are `True`
and 1. A game's rules may still treat such look-alikes differently, so their types count too.
"""

import dataclasses
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from itertools import chain, compress, filterfalse, repeat
from operator import attrgetter, eq, is_, is_not
from typing import Any, NamedTuple

import attrs

from ...errors import GameError
from ...inputs import is_hashable
from ...numbering import Numbering
from ...rules import RoundEnd, ToMove, is_built_in
from .referee import BaseReferee


@cache
def _compared_fields(kind: Any) -> list[str]:
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.eq]
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return []


def types_in(value: object) -> Any:
    if isinstance(value, tuple):
        return type(value), *map(types_in, value)
    if isinstance(value, frozenset):
        return frozenset(map(typed_key, value))
    if names := _compared_fields(type(value)):  # type: ignore[arg-type]
        return type(value), *[types_in(getattr(value, name)) for name in names]
    return type(value)


def typed_key(state: Hashable) -> Hashable:
    """A key that is equal only for equal states whose parts are of the same types."""
    return state, types_in(state)


def plain_key(state: Hashable) -> Hashable:
    return state


def have_same_types(values: Sequence[Any], equals: Sequence[Any]) -> bool:
    """Whether `types_in` is the same for each value as for the equal value in the same place.

    It compares whole lists, one depth of parts at a time, which is many times faster than calling
    `types_in`. Parts that are one and the same object need no look.
    """
    if not any(are_distinct := [*map(is_not, values, equals)]):
        return True
    values, equals = [*compress(values, are_distinct)], [*compress(equals, are_distinct)]
    kinds = [*map(type, values)]
    if kinds != [*map(type, equals)]:
        return False
    for kind in {*kinds}:
        is_of_kind = [*map(is_, kinds, repeat(kind))]
        parts = (_parts_of(kind, [*compress(each, is_of_kind)]) for each in (values, equals))
        if issubclass(kind, frozenset):  # equal sets need not list their members in one order
            if not all(map(eq, *parts)):
                return False
        elif not have_same_types(*parts):
            return False
    return True


def _parts_of(kind: Any, values: list[Any]) -> list[Any]:
    """The parts of all these values of one class, in one list. A set gives its `types_in`."""
    if issubclass(kind, tuple):
        return [*chain.from_iterable(values)]
    if issubclass(kind, frozenset):
        return [*map(types_in, values)]
    return [*chain.from_iterable(map(attrgetter(name), values) for name in _compared_fields(kind))]


TABLE, ENDED = -1, -2
"""These stand in place of a seat's number where the table moves, or the round has ended."""
FIRST_SAMPLED, THEN_EVERY = 1000, 256  # nodes
COMPARED_AT_ONCE = 512  # states

Watch = Callable[[list[Hashable], int], None]
"""A callback that gets the states and the number of edges after each node. It may raise."""
Keep = Callable[[Hashable, ToMove], Iterable[Any]]
"""A function that picks which of a state's legal moves are explored."""


class Graph(NamedTuple):
    """Nodes, their choices, and the edges of those, numbered breadth first from the start.

    The choices of node n run from `first_choices[n]` to the first of the next node. The edges of a
    choice are found in the same way.
    """

    seats: Any
    """The seat that moves at each node."""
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


class _TypedNumbers:
    """Numbers the states, and tells equal states of different types apart."""

    def __init__(self, initial: Hashable) -> None:
        self._numbers, self.states = Numbering(typed_key(initial)), [initial]

    def of(self, afters: list[Hashable]) -> list[int]:
        numbers = [self._numbers[typed_key(after)] for after in afters]
        new_keys: list[Any] = self._numbers.in_order[len(self.states) :]
        self.states += [state for state, _ in new_keys]
        return numbers


class _PlainNumbers:
    """Numbers the states, and gives equal states one number."""

    def __init__(self, initial: Hashable) -> None:
        self._numbers = Numbering(initial)
        self.states = self._numbers.in_order

    def of(self, afters: list[Hashable]) -> list[int]:
        return [*map(self._numbers.__getitem__, afters)]


class _CheckedNumbers(_PlainNumbers):
    """Gives equal states one number, and notices if any of them differ in their types.

    Look-alikes at a fixed sample of the nodes raise a `_LookAlikesError`. Logs hold best moves in
    the order of the nodes, so that sample must not change.
    """

    def __init__(self, referee: BaseReferee) -> None:
        super().__init__(referee.initial)
        self._nodes, self._kinds = 0, {type(referee.initial), RoundEnd}
        self._is_trusted, self._has_look_alikes = is_built_in(referee.game), False
        self._unchecked: list[Hashable] = []
        self._unchecked_numbers: list[int] = []

    def of(self, afters: list[Hashable]) -> list[int]:
        numbers, self._nodes = [*map(self._numbers.__getitem__, afters)], self._nodes + 1
        if not self._kinds.issuperset(map(type, afters)):
            raise _LookAlikesError
        if self._nodes < FIRST_SAMPLED or self._nodes % THEN_EVERY == 0:
            if not self._match_in_types(afters, numbers):
                raise _LookAlikesError
        elif not self._is_trusted:
            self._unchecked += afters
            self._unchecked_numbers += numbers
            if len(self._unchecked) > COMPARED_AT_ONCE:
                self.has_look_alikes()
        return numbers

    def _match_in_types(self, afters: list[Hashable], numbers: list[int]) -> bool:
        return have_same_types(afters, [*map(self.states.__getitem__, numbers)])

    def has_look_alikes(self) -> bool:
        """Whether states of different types have shared a number outside the sample."""
        self._has_look_alikes |= not self._match_in_types(self._unchecked, self._unchecked_numbers)
        self._unchecked, self._unchecked_numbers = [], []
        return self._has_look_alikes


def _equal_states_play_alike(graph: Graph, states: list[Hashable]) -> bool:
    """Whether equal states always have the same turn, and moves that lead to equal states."""
    plays: dict[Hashable, object] = {}
    for node, state in enumerate(states):
        moves = [
            (graph.choice_labels[choice], [states[target] for target in graph.targets_of(choice)])
            for choice in graph.choices_of(node)
        ]
        if (
            plays.setdefault(state, play := (graph.seats[node], graph.node_endings[node], moves))
            != play
        ):
            return False
    return True


def explore(
    referee: BaseReferee,
    watch: Watch,
    *,
    keep: Keep | None = None,
    follow: Callable[..., tuple[Hashable, list[Hashable]]] | None = None,
    typed: bool | None = None,
) -> tuple[Graph, list[Hashable]]:
    """The game's graph, and the state of each node.

    Telling states apart by their types takes three times as long. Unless `typed` decides it, that
    is done only for a game that turns out to have equal states of different types.
    """
    search = partial(_search, referee, watch, keep, follow or referee.follow)
    try:
        if typed is not None:
            return search((_TypedNumbers if typed else _PlainNumbers)(referee.initial))
        merged = search(numbers := _CheckedNumbers(referee))
    except _LookAlikesError:
        return search(_TypedNumbers(referee.initial))
    except TypeError as error:
        raise _unhashable(referee, referee.initial, error) from error
    if not numbers.has_look_alikes():
        return merged
    apart = search(_TypedNumbers(referee.initial))
    return merged if _equal_states_play_alike(*apart) else apart


def _unhashable(referee: BaseReferee, state: object, error: TypeError) -> GameError:
    return referee.fault(state, f"it cannot be hashed ({error}); use frozen classes and tuples")


def _search(
    referee: BaseReferee,
    watch: Watch,
    keep: Keep | None,
    follow: Callable[..., tuple[Hashable, list[Hashable]]],
    numbers: _PlainNumbers | _TypedNumbers,
) -> tuple[Graph, list[Hashable]]:
    labels, endings = Numbering[Hashable](), Numbering[RoundEnd]()
    seats, node_endings, choice_labels, targets = array("b"), array("i"), array("i"), array("i")
    first_choices, first_edges, state = array("i", [0]), array("i", [0]), referee.initial
    later: list[Hashable] = []
    try:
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
    except TypeError as error:
        raise _unhashable(referee, next(filterfalse(is_hashable, later), state), error) from error
    arrays = seats, node_endings, first_choices, choice_labels, first_edges, targets
    return Graph(*arrays, labels.in_order, endings.in_order), numbers.states
