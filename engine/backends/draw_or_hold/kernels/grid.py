"""Many matches of one game as arrays for the walk: player policies by dealer policies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from twentyone.events import Outcome, Seat

from ....arrays import I32, I64
from ....numbering import Numbering
from ....rules import Result, outcome_of, stream_of
from ..policies import EITHER, HOLD, Moves
from ..state_graph import StateGraph

AS_RECORDED = 0


class Grid(NamedTuple):
    """Targets are nodes, or `~ending`."""

    players: int
    dealers: int
    seat: I32
    stream: I32
    after_hold: I32
    after_draw: I32
    """By node and outcome."""
    runs: I32
    """By node and policy: the first later policy that moves differently there. It is positive if
    this one holds, and negative if it draws: where policies 2 to 4 draw, each has -5. It is
    `AS_RECORDED` for a player who draws for as long as the log has draws."""
    endings: I32
    """By ending: its outcome, and the column that counts each seat's result."""
    columns: int
    places: I64
    """By cell: its player policy and its dealer policy."""


def _runs(policies: Sequence[Moves]) -> I32:
    moves = np.array([np.frombuffer(policy, np.uint8) for policy in policies])
    ends = np.full(moves.shape, len(moves), np.int32)
    for policy in range(len(moves) - 2, -1, -1):
        ends[policy] = np.where(moves[policy] == moves[policy + 1], ends[policy + 1], policy + 1)
    return np.where(moves == EITHER, AS_RECORDED, np.where(moves == HOLD, ends, -ends)).T


def build_grid(
    graph: StateGraph, cells: Sequence[tuple[Moves, Moves]], *, recorded: bool
) -> tuple[Grid, list[tuple[Seat, Result]]]:
    """The grid for each cell's two policies, and the result that each counting column stands for.

    Recorded draws are kept by seat, even where fresh ones would come from one shared deck.
    """
    source, nodes = graph.referee.source, graph.nodes
    axes = [Numbering(*dict.fromkeys(side)) for side in zip(*cells, strict=True)]
    seat = np.array([node.seat for node in nodes], np.int32)
    runs = np.zeros((len(nodes), max(map(len, axes))), np.int32)
    for side, axis in enumerate(axes):
        runs[seat == side, : len(axis)] = _runs(list(axis))[seat == side]

    # A seat that the game lacks is counted too, as one that never plays.
    results = [[*zip(Seat, (*end.results, None), strict=False)] for end in graph.endings]
    column = Numbering[tuple[Seat, Result]]()
    endings = [
        ([*Outcome].index(outcome_of(end.payoffs[0])), column[player], column[dealer])
        for end, (player, dealer) in zip(graph.endings, results, strict=True)
    ]
    never = [0] * len(source.outcomes)
    grid = Grid(
        players=len(axes[0]),
        dealers=len(axes[1]),
        seat=seat,
        stream=seat if recorded else np.array([stream_of(source, n.seat) for n in nodes], np.int32),
        after_hold=np.array([node.hold.target if node.hold else 0 for node in nodes], np.int32),
        after_draw=np.array([[s.target for s in node.draws] or never for node in nodes], np.int32),
        runs=runs,
        endings=np.array(endings, np.int32),
        columns=len(column),
        places=np.array([(axes[0][player], axes[1][dealer]) for player, dealer in cells], np.int64),
    )
    return grid, list(column)
