"""The compile step: walks a game's reducers once and writes down every transition.

Kernels and solver see only this graph, so they hold no rule. States are numbered breadth first,
holding before drawing and outcomes in order. Logs store custom policies in that order.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from attrs import frozen

from twentyone.events import Event, Settled

from ..basics import MAX_ROUND_EVENTS, MAX_STATES, MAX_TRANSITIONS, GameError, LimitError
from ..games import is_built_in
from ..rules import AnyGame, Move, Referee, RoundEnd, referee_of, slots_of
from .state_keys import as_it_is, with_its_types

REPLAYED_MOVES = 2000  # about so many are played twice, to see that a game is pure


class Transition(NamedTuple):
    """What one command leads to. Its first event is left out, so that equal edges can be shared."""

    total: int | None
    """The mover's total after that first event."""
    rest: tuple[tuple[Event, int | None], ...]
    """The events that follow, each with its seat's total."""
    target: int
    """The next node, or `~ending`."""


class Node(NamedTuple):
    """A state in which a seat moves, with an edge for each legal command."""

    seat: int
    total: int
    hold: Transition | None
    draws: tuple[Transition, ...]

    @property
    def is_choice(self) -> bool:
        return bool(self.hold and self.draws)

    @property
    def moves(self) -> tuple[Move, ...]:
        return (Move.HOLD, Move.DRAW)[0 if self.hold else 1 : 2 if self.draws else 1]

    @property
    def edges(self) -> tuple[Transition, ...]:
        return (self.hold, *self.draws) if self.hold else self.draws


@frozen(eq=False)
class StateGraph:
    """A whole game as numbered nodes. A round starts on node 0."""

    referee: Referee
    states: tuple[Hashable, ...]
    nodes: tuple[Node, ...]
    endings: tuple[RoundEnd, ...]
    heights: tuple[int, ...]
    """For each node, the most events that can still follow. It falls with every move."""
    most_draws: int
    key: Callable[[Hashable], Hashable] = as_it_is
    """What tells states apart."""

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {self.key(state): number for number, state in enumerate(self.states)}

    def number_of(self, state: Hashable) -> int:
        return self._numbers[self.key(state)]

    @cached_property
    def choices(self) -> list[dict[int, Hashable]]:
        """For each seat, the number and state of every node at which it may draw or hold."""
        found: list[dict[int, Hashable]] = [{}, {}]
        for number, state in enumerate(self.states):
            if self.nodes[number].is_choice:
                found[self.nodes[number].seat][number] = state
        return found

    @property
    def longest_bytes(self) -> int:
        """No round takes more bytes than this in a log."""
        return self.heights[0] * max(map(len, self.referee.codebook.packed.values()))


class _Explorer:
    """Numbers states and endings as it meets them, and stops at the limits."""

    def __init__(self, game: AnyGame, key: Callable[[Hashable], Hashable] = as_it_is) -> None:
        self.referee, self.key = referee_of(game), key
        self.outcomes = len(self.referee.source.outcomes)
        self.most_states = min(MAX_STATES, MAX_TRANSITIONS // self.outcomes)
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.endings: dict[RoundEnd, int] = {}
        self.shared: dict[Transition, Transition] = {}
        self._number(self.referee.initial)

    def _number(self, state: Hashable) -> int:
        try:
            number = self.numbers.setdefault(self.key(state), len(self.states))
        except TypeError as error:
            cause = f"it cannot be hashed ({error}); use frozen classes and tuples"
            raise self.referee.fault(state, cause) from error
        if number == len(self.states):
            self.states.append(state)
        return number

    def _edge(self, state: Hashable, seat: int, draw: int | None) -> Transition:
        first, *rest = self.referee.move(state, seat, draw)
        last, after, _ = rest[-1] if rest else first
        if type(last) is Settled:
            ending = self.referee.ending(last.outcome, after)
            target = ~self.endings.setdefault(ending, len(self.endings))
        else:
            target = self._number(after)
        edge = Transition(first.total, tuple([(event, total) for event, _, total in rest]), target)
        return self.shared.setdefault(edge, edge)

    def _too_big(self) -> LimitError:
        name, states = self.referee.game.name, len(self.states)
        if states * self.outcomes > MAX_TRANSITIONS:
            cause = (
                f"at least {states:,} states with {self.outcomes:,} outcomes each, and the limit on"
                f" states times outcomes is {MAX_TRANSITIONS:,}; use smaller settings"
            )
        else:
            cause = f"more than the limit of {MAX_STATES:,} states or endings"
        if not is_built_in(self.referee.game):
            cause += f". It reaches states such as {self.states[-1]!r}"
        return LimitError(f"{name} is too big: it has {cause}")

    def nodes(self, tried: Iterable[int]) -> Iterator[Node]:
        """Each node that can be reached with only these draws."""
        for state in self.states:  # the list grows meanwhile
            seat, moves = self.referee.turn(state)
            hold = self._edge(state, seat, None) if Move.HOLD in moves else None
            draws = tuple(self._edge(state, seat, d) for d in tried) if Move.DRAW in moves else ()
            if len(self.states) > self.most_states or len(self.endings) > MAX_STATES:
                raise self._too_big()
            yield Node(seat, self.referee.total(state, seat), hold, draws)


@lru_cache(maxsize=64)
def _probe(game: AnyGame) -> None:
    """Refuses an oversized game early: a few outcomes that differ reach nearly every state."""
    explorer = _Explorer(game)
    first = next(explorer.nodes(range(explorer.outcomes)))
    distinct = {edge.target: draw for draw, edge in enumerate(first.draws)}
    sample = list(distinct.values()) or range(explorer.outcomes)
    for _ in explorer.nodes(sample[: max(3, min(8, explorer.outcomes // 10))]):
        pass


def _measure(explorer: _Explorer, nodes: tuple[Node, ...]) -> tuple[tuple[int, ...], int]:
    """Each node's height and the most draws in a round, if every round ends."""
    name = explorer.referee.game.name
    graph = {n: {s.target for s in node.edges if s.target >= 0} for n, node in enumerate(nodes)}
    events: dict[int, int] = {}
    draws: dict[int, int] = {}
    try:
        for number in TopologicalSorter(graph).static_order():
            node = nodes[number]
            events[number] = max(1 + len(s.rest) + events.get(s.target, 0) for s in node.edges)
            drawing = (1 + draws.get(edge.target, 0) for edge in node.draws)
            draws[number] = max([*drawing, draws.get(node.hold.target, 0) if node.hold else 0])
    except CycleError as error:
        state = explorer.states[error.args[1][0]]
        raise GameError(
            f"a round of {name} may never end: the state {state!r} can come back."
            " Every move must bring the round closer to its end"
        ) from None
    source = explorer.referee.source
    if events[0] > MAX_ROUND_EVENTS:
        raise LimitError(
            f"a round of {name} can take {events[0]:,} events, and the limit is {MAX_ROUND_EVENTS}"
        )
    if source.depletes and draws[0] > len(slots_of(source)):
        raise LimitError(f"a round of {name} may need {draws[0]} cards; give it more decks")
    return tuple(events[number] for number in range(len(nodes))), draws[0]


def _explore(game: AnyGame, key: Callable[[Hashable], Hashable]) -> StateGraph:
    explorer = _Explorer(game, key)
    nodes = tuple(explorer.nodes(range(explorer.outcomes)))
    states, endings = tuple(explorer.states), tuple(explorer.endings)
    return StateGraph(explorer.referee, states, nodes, endings, *_measure(explorer, nodes), key)


def _equal_states_play_alike(graph: StateGraph) -> bool:
    plays: dict[Hashable, object] = {}
    for state, node in zip(graph.states, graph.nodes, strict=True):
        edges = [
            (total, rest, target if target < 0 else (graph.states[target],))
            for total, rest, target in node.edges
        ]
        if plays.setdefault(state, play := (node.seat, node.total, not node.hold, edges)) != play:
            return False
    return True


@lru_cache(maxsize=32)
def _compile(game: AnyGame) -> StateGraph:
    if is_built_in(game):
        return _explore(game, as_it_is)
    graph = _explore(game, with_its_types)
    check_purity(graph, REPLAYED_MOVES)
    if len({*graph.states}) < len(graph.states) and _equal_states_play_alike(graph):
        return _explore(game, as_it_is)  # logs hold a policy with one move for such states
    return graph


def check_compilable(game: AnyGame) -> None:
    """Refuses a game that could not be compiled.

    A built-in game is sound and has few enough states, so only the joint bound is in doubt.
    """
    outcomes = len(referee_of(game).source.outcomes)
    if not is_built_in(game) or outcomes * MAX_STATES > MAX_TRANSITIONS:
        _probe(game)
    if not is_built_in(game):
        _compile(game)


def graph_of(game: Any) -> StateGraph:
    """The game's graph of states."""
    check_compilable(game)
    return _compile(game)


def check_purity(graph: StateGraph, moves: int = MAX_TRANSITIONS) -> None:
    """Plays about so many moves again, and refuses a game in which one then leads elsewhere."""
    referee, edges = graph.referee, sum(len(node.edges) for node in graph.nodes)
    for state, node in [*zip(graph.states, graph.nodes, strict=True)][:: 1 + edges // moves]:
        is_same = referee.turn(state) == (node.seat, node.moves)
        for draw, edge in [*enumerate(node.draws), (None, node.hold)]:
            if is_same and edge:
                event, after, _ = referee.move(state, node.seat, draw)[-1]
                found = referee.ending(event.outcome, after) if type(event) is Settled else after
                known = (
                    graph.endings[~edge.target] if edge.target < 0 else graph.states[edge.target]
                )
                is_same = found == known
        if not is_same:
            raise referee.fault(
                state,
                "its reducers are not pure, since the same move has two results. They must depend"
                " on their arguments alone, and leave all chance to the game's source",
            )
