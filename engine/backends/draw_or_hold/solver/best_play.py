"""Backward induction: what every position is worth when the open choices are made best."""

from collections import defaultdict
from fractions import Fraction

from ....errors import UsageError
from ....play import Match
from ....rules import OPTIMAL, PLAYER, Moment, Move, cached_by_game, worth
from ....stats import Chances
from ..policies import DRAW, EITHER, HOLD, Moves, SeatMoves, open_moves
from ..state_graph import StateGraph, graph_of
from .positions import NODE_MASK, START, Position, positions_of


class BestPlay:
    """Makes each open choice so that its seat's wins minus losses are highest."""

    def __init__(self, graph: StateGraph, moves: SeatMoves) -> None:
        self.positions = positions_of(graph)
        self._graph = graph
        self._moves = moves
        scale = self.positions.scale
        self._known: dict[Position, tuple[int, int]] = {
            ~number: (scale * (end.payoffs[0] > 0), scale * (end.payoffs[0] < 0))
            for number, end in enumerate(graph.endings)
        }

    def _weights(self, position: Position, move: Move | None = None) -> tuple[int, int]:
        """The weights of a win and of a loss, after `move` or else after the move that is made."""
        if move == Move.HOLD:
            return self._weights(self.positions.after(position, None))
        if move == Move.DRAW:
            total, branches = self.positions.draws(position)
            wins = losses = 0
            for target, ways, _ in branches:
                win, loss = self._weights(target)
                wins, losses = wins + ways * win, losses + ways * loss
            return wins // total, losses // total
        if position not in self._known:
            self._evaluate(self.positions.reachable(position, self._moves))
        return self._known[position]

    def _evaluate(self, positions: list[Position]) -> None:
        """Values the positions. Those nearest the end come first, so nothing recurses deeply."""
        for each in positions:
            if each not in self._known:
                self._known[each] = self._weights(each, self.move(each))

    def value(self, position: Position, move: Move | None = None) -> int:
        """The player's wins minus losses, out of `positions.scale`."""
        return worth(*self._weights(position, move))

    def chances(self, position: Position, move: Move) -> Chances:
        """The player's chances after this move."""
        win, loss = (Fraction(w, self.positions.scale) for w in self._weights(position, move))
        return Chances(win, 1 - win - loss, loss)

    def move(self, position: Position) -> Move:
        """The policy's move, or the better one in an open choice. With tied moves it holds."""
        seat = self.positions.node(position).seat
        fixed = self._moves[seat][position & NODE_MASK]
        if fixed != EITHER:
            return Move.HOLD if fixed == HOLD else Move.DRAW
        gain = self.value(position, Move.DRAW) - self.value(position, Move.HOLD)
        return Move.DRAW if (gain if seat == PLAYER else -gain) > 0 else Move.HOLD

    def _choices(self, seat: int) -> dict[int, set[Move]]:
        """The moves made at each of the seat's choices, over all the decks that it may meet."""
        made = defaultdict(set)
        self._evaluate(everywhere := self.positions.reachable(START))
        for position in everywhere:
            if position & NODE_MASK in self._graph.choices[seat]:
                made[position & NODE_MASK].add(self.move(position))
        return made

    def moves(self, seat: int) -> Moves:
        """The seat's best play as a policy."""
        letters = bytearray(self._moves[seat].replace(bytes([EITHER]), bytes([HOLD])))
        for number, made in self._choices(seat).items():
            if len(made) > 1:
                raise UsageError(
                    f"there is no optimal policy: in {self._graph.choices[seat][number]!r} the"
                    " best move depends on cards that the state does not record"
                )
            letters[number] = HOLD if Move.HOLD in made else DRAW
        return bytes(letters)

    def by_total(self) -> dict[int, Move | None]:
        """The player's best move at each total; `None` where it depends on more than the total."""
        made: dict[int, set[Move]] = defaultdict(set)
        for number, moves in self._choices(PLAYER).items():
            made[self._graph.nodes[number].total] |= moves
        return {total: m.pop() if len(m) == 1 else None for total, m in sorted(made.items())}

    def path(self, moments: tuple[Moment, ...]) -> list[tuple[int, Position, Position]]:
        """For each command so far: its first event's index, and the positions before and after."""
        path, position, index = [], START, 0
        while index < len(moments):
            node = self.positions.node(position)
            draw = self._graph.referee.draw_of.get(moments[index].event)
            edge = node.hold if draw is None else node.draws[draw]
            assert edge
            path.append((index, position, position := self.positions.after(position, draw)))
            index += 1 + len(edge.rest)
        return path


def move_values(best: BestPlay, moves: SeatMoves) -> dict[int, dict[Move, Fraction]]:
    """For each of the player's choices, each move's value in stakes, with best play after it.

    A state may not tell which cards are gone. Its values are then the mean over those, each
    weighted by its chance of coming up.
    """
    positions = best.positions
    chances: dict[Position, int] = defaultdict(int, {START: positions.scale})
    ways: dict[int, list[Position]] = defaultdict(list)
    for position in reversed(positions.reachable(START, moves)):
        node, number = positions.node(position), position & NODE_MASK
        if node.seat == PLAYER and node.is_choice:
            ways[number].append(position)
        if node.hold and moves[node.seat][number] != DRAW:
            chances[positions.after(position, None)] += chances[position]
        if node.draws and moves[node.seat][number] != HOLD:
            total, branches = positions.draws(position)
            for target, count, _ in branches:
                chances[target] += chances[position] // total * count

    def mean(alike: list[Position], move: Move) -> Fraction:
        weighted = sum(chances[each] * best.value(each, move) for each in alike)
        return Fraction(weighted, positions.scale * sum(chances[each] for each in alike))

    return {number: {move: mean(alike, move) for move in Move} for number, alike in ways.items()}


@cached_by_game
def moves_of(match: Match) -> SeatMoves:
    """Each seat's policy on the graph, with `optimal` worked out. A person's choices stay open."""
    graph = graph_of(match.game)
    moves = [open_moves(graph, seat, policy) for seat, policy in enumerate(match.policies)]
    if OPTIMAL in match.policies:
        best = BestPlay(graph, tuple(moves))
        for seat, policy in enumerate(match.policies):
            if policy == OPTIMAL:
                moves[seat] = best.moves(seat)
    return tuple(moves)
