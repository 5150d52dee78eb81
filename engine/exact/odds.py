"""The exact odds of one match: pushes all the probability from the start to the endings."""

from collections import defaultdict
from fractions import Fraction

from twentyone.events import Outcome

from ..match import Match
from ..policies import HOLD
from ..statistics.cells import Odds, margins
from .positions import NODE_MASK, START, Position, positions_of


def odds_of(match: Match) -> Odds:
    """The chance of each outcome, and of each seat's totals, between two computer seats."""
    tables, moves = match.tables, match.moves
    positions = positions_of(tables)
    nodes, heights = tables.nodes, tables.heights
    # Every move lowers the height, so a position has all its weight when its layer comes up.
    layers: list[dict[Position, int]] = [defaultdict(int) for _ in range(heights[START] + 1)]
    layers[-1][START] = positions.scale
    for layer in layers[:0:-1]:
        for position, weight in layer.items():
            number = position & NODE_MASK
            if moves[nodes[number].seat][number] == HOLD:
                total, branches = 1, [(positions.after(position, None), 1)]
            else:
                total, branches = positions.draws(position)
            unit = weight // total
            for target, ways in branches:
                layers[0 if target < 0 else heights[target & NODE_MASK]][target] += unit * ways
    endings = ((tables.endings[~position], weight) for position, weight in layers[0].items())
    outcomes, totals = margins(endings, match.game.seats)
    win, tie, loss = (Fraction(outcomes[outcome], positions.scale) for outcome in Outcome)
    shares = {
        seat: {total: Fraction(weight, positions.scale) for total, weight in weights.items()}
        for seat, weights in totals.items()
    }
    return Odds(*match.matchup.key, win=win, tie=tie, loss=loss, totals=shares)
