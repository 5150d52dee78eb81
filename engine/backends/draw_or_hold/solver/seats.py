"""Each seat's policy on the graph, with `optimal` worked out."""

from ....play import Match
from ....rules import OPTIMAL, cached_by_game
from ..policies import SeatMoves, open_moves
from ..state_graph import graph_of
from .best_play import BestPlay


@cached_by_game
def moves_of(match: Match) -> SeatMoves:
    """Only a person's choices stay open."""
    graph = graph_of(match.game)
    moves = [open_moves(graph, seat, policy) for seat, policy in enumerate(match.policies)]
    if OPTIMAL in match.policies:
        best = BestPlay(graph, tuple(moves))
        for seat, policy in enumerate(match.policies):
            if policy == OPTIMAL:
                moves[seat] = best.moves(seat)
    return tuple(moves)
