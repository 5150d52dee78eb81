"""The graph of a `Game`, as its fast paths need it: each round is short, and has no loop.

Nodes keep the explorer's order: breadth first, holding before drawing, and outcomes in order. Logs
store custom policies in that order.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from attrs import frozen

from twentyone.events import Event

from ...errors import GameError, LimitError
from ...limits import MAX_ROUND_EVENTS, MAX_STATES, MAX_TRANSITIONS
from ...rules import AnyGame, Move, RoundEnd, ToMove, cached_by_game, is_built_in, slots_of
from ..graph import NOT_PURE, Watch, explore, plain_key, typed_key
from .referee import Referee, legal_moves, referee_of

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
    key: Callable[[Hashable], Hashable] = plain_key
    """The function whose values tell states apart."""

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


def _within_limits(referee: Referee) -> Watch:
    outcomes, counts = len(referee.source.outcomes), Counter[bool]()

    def watch(states: list[Hashable], _: int) -> None:
        counts.update(type(state) is RoundEnd for state in states[counts.total() :])
        if counts[False] * outcomes > MAX_TRANSITIONS:
            cause = (
                f"at least {counts[False]:,} states with {outcomes:,} outcomes each, and the limit"
                f" on states times outcomes is {MAX_TRANSITIONS:,}; use smaller settings"
            )
        elif max(counts.values()) > MAX_STATES:
            cause = f"more than the limit of {MAX_STATES:,} states or endings"
        else:
            return
        if not is_built_in(referee.game):
            cause += (
                f". It reaches states such as {states[-1]!r}. As Rules, it could be of any size"
            )
        raise LimitError(f"{referee.game.name} is too big: it has {cause}")

    return watch


@cached_by_game
def _probe(game: AnyGame) -> None:
    """Refuses an oversized game early: a few outcomes that differ reach nearly every state."""
    referee = referee_of(game)
    turn, draws = referee.turn(referee.initial), [*range(len(referee.source.outcomes))]
    most = max(3, min(8, len(draws) // 10))
    if isinstance(turn, ToMove) and Move.DRAW in turn.moves:
        afters = referee.follow(referee.initial, turn.seat, Move.DRAW)[1]
        draws = [*{repr(after): draw for draw, after in enumerate(afters)}.values()]
    explore(
        referee,
        _within_limits(referee),
        follow=partial(referee.follow, draws=draws[:most]),
        typed=False,
    )


def _measure(
    referee: Referee, states: Sequence[Hashable], nodes: tuple[Node, ...]
) -> tuple[tuple[int, ...], int]:
    """Each node's height and the most draws in a round, if every round ends."""
    name = referee.game.name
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
        state = states[error.args[1][0]]
        raise GameError(
            f"a round of {name} may never end: the state {state!r} can come back."
            " Every move of a Game must bring the round closer to its end; Rules allows loops"
        ) from None
    source = referee.source
    if events[0] > MAX_ROUND_EVENTS:
        raise LimitError(
            f"a round of {name} can take {events[0]:,} events, and the limit is {MAX_ROUND_EVENTS}"
        )
    if source.depletes and draws[0] > len(slots_of(source)):
        raise LimitError(f"a round of {name} may need {draws[0]} cards; give it more decks")
    return tuple(events[number] for number in range(len(nodes))), draws[0]


def _explore(game: AnyGame, key: Callable[[Hashable], Hashable]) -> StateGraph:
    referee = referee_of(game)
    graph, found = explore(referee, _within_limits(referee), typed=key is typed_key)
    unsettled = [node for node, ending in enumerate(graph.node_endings) if ending < 0]
    numbers = {node: number for number, node in enumerate(unsettled)}
    shared: dict[Transition, Transition] = {}  # equal ones take no more memory

    def transitions(choice: int) -> Iterator[Transition]:
        outcomes, targets = graph.labels[graph.choice_labels[choice]][1], graph.targets_of(choice)
        for (total, rest), node in zip(outcomes, targets, strict=True):
            made = Transition(total, rest, numbers.get(node, ~graph.node_endings[node]))
            yield shared.setdefault(made, made)

    def node_of(number: int) -> Node:
        by_move = {
            graph.labels[graph.choice_labels[c]][0]: (*transitions(c),)
            for c in graph.choices_of(number)
        }
        seat, (hold,) = graph.seats[number], by_move.get(Move.HOLD, [None])
        return Node(seat, referee.total(found[number], seat), hold, by_move.get(Move.DRAW, ()))

    states, nodes = tuple(found[n] for n in unsettled), tuple(map(node_of, unsettled))
    return StateGraph(
        referee, states, nodes, (*graph.endings,), *_measure(referee, states, nodes), key
    )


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


@cached_by_game
def _compile(game: AnyGame) -> StateGraph:
    if is_built_in(game):
        return _explore(game, plain_key)
    graph = _explore(game, typed_key)
    check_purity(graph, REPLAYED_MOVES)
    if len({*graph.states}) < len(graph.states) and _equal_states_play_alike(graph):
        return _explore(game, plain_key)  # logs hold a policy with one move for such states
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
        is_same = referee.turn(state) == (node.seat, legal_moves(node.hold, node.draws))
        for draw, edge in [*enumerate(node.draws), (None, node.hold)]:
            if is_same and edge:
                move = Move.HOLD if draw is None else Move.DRAW
                found = referee.play(state, node.seat, move, None, draw or 0)[1]
                known = graph.endings if edge.target < 0 else graph.states
                is_same = found == known[max(edge.target, ~edge.target)]
        if not is_same:
            raise referee.fault(state, NOT_PURE)
