"""What each move is worth in each state in which the player may come to choose."""

from collections import defaultdict
from fractions import Fraction

from ....rules import PLAYER, Move
from ..policies import DRAW, HOLD, SeatMoves
from .best_play import BestPlay
from .positions import NODE_MASK, START, Position


def move_values(best: BestPlay, moves: SeatMoves) -> dict[int, dict[Move, Fraction]]:
    """By node, in stakes, with best play after the move.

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
