"""The exact odds of one match: pushes all the probability from the start to the endings."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from twentyone.events import Outcome, Seat

from ..games.policies import HOLD, Moves
from ..runs.match import Match
from ..statistics.cells import Odds, margins
from .positions import NODE_MASK, START, Position, Positions, positions_of

Weights = Iterable[tuple[Position, int]]


@lru_cache(maxsize=2**14)
def _push(
    positions: Positions, start: Position, player: Moves | None, dealer: Moves | None
) -> Weights:
    """Where the whole weight of one position comes to rest: on endings, and on the positions of
    a seat that is given no policy.
    """
    nodes, moves = positions.graph.nodes, {Seat.PLAYER: player, Seat.DEALER: dealer}
    # Every move lowers the height, so a position has all its weight when its layer comes up.
    layers: list[dict[Position, int]] = [
        defaultdict(int) for _ in range(positions.height(start) + 1)
    ]
    layers[-1][start] = positions.scale
    for layer in layers[:0:-1]:
        for position, weight in layer.items():
            number = position & NODE_MASK
            if (policy := moves[nodes[number].seat]) is None:
                layers[0][position] += weight
            elif policy[number] == HOLD:
                target = positions.after(position, None)
                layers[positions.height(target)][target] += weight
            else:
                total, branches = positions.draws(position)
                unit = weight // total
                for target, ways, height in branches:
                    layers[height][target] += unit * ways
    return tuple(layers[0].items())


def _endings(positions: Positions, player: Moves, dealer: Moves) -> tuple[Weights, int]:
    """The weight of each ending, and what they add up to."""
    if not positions.turns_are_separate:
        return _push(positions, START, player, dealer), positions.scale
    # Each turn depends on one policy alone, so the cells of a table share them.
    weights: dict[Position, int] = defaultdict(int)
    for handover, weight in _push(positions, START, player, None):
        for ending, onward in _push(positions, handover, None, dealer):
            weights[ending] += weight * onward
    return weights.items(), positions.scale**2


def odds_of(match: Match) -> Odds:
    """The chance of each outcome, and of each seat's totals, between two computer seats."""
    graph, moves = match.graph, match.moves
    weights, scale = _endings(positions_of(graph), moves[Seat.PLAYER], moves[Seat.DEALER])
    endings = ((graph.endings[~ending], weight) for ending, weight in weights)
    outcomes, totals = margins(endings, match.game.seats)
    win, tie, loss = (Fraction(outcomes[draw], scale) for draw in Outcome)
    shares = {
        seat: {total: Fraction(weight, scale) for total, weight in by_total.items()}
        for seat, by_total in totals.items()
    }
    return Odds(*match.matchup.key, win=win, tie=tie, loss=loss, totals=shares)
