"""The `Advice` for a `Game`, in exact fractions."""

from collections.abc import Callable
from fractions import Fraction
from heapq import nsmallest
from typing import Any

from ....play import Match, advice_for
from ....rules import PLAYER, Chart, Move, total_words
from ....stats import Advice, Choice, chart_of, state_fields, value_order, value_words
from ..policies import SeatMoves
from ..state_graph import StateGraph
from .best_play import BestPlay
from .choices import move_values

SHOWN_STATES = 8  # of those in which the moves are nearest in value


def graph_advice(
    match: Match,
    graph: StateGraph,
    moves: SeatMoves,
    edge_of: Callable[[Chart], Fraction | float],
) -> Advice:
    """`moves` leaves the player's choices open. `edge_of` solves a policy."""
    game, states = graph.referee.game, graph.choices[PLAYER]
    values = move_values(BestPlay(graph, moves), moves)
    best = {n: Move.DRAW if v[Move.DRAW] > v[Move.HOLD] else Move.HOLD for n, v in values.items()}
    fields = {number: state_fields(states[number]) for number in values}
    order = sorted(values, key=lambda number: value_order((*fields[number].values(),)))

    def words(name: str, value: Any) -> str:
        return (
            total_words(game, value)
            if name in totals and type(value) is int
            else value_words(value)
        )

    totals = {
        name
        for name in (fields[order[0]] if order else ())
        for seat in range(len(game.seats))
        if all(fields[n].get(name) == graph.referee.total(states[n], seat) for n in order)
    }
    verbs = {Move.DRAW: game.source.verb, Move.HOLD: Move.HOLD.value}
    codes = [verbs[best[number]][0].upper() for number in order]
    legend = {verb[0].upper(): verb for verb in verbs.values()}
    choices = tuple(
        Choice(
            fields[n],
            best[n],
            dict(values[n].items()),
            {k: words(k, v) for k, v in fields[n].items()},
        )
        for n in order
    )
    chart = chart_of([fields[number] for number in order], codes, legend, words)
    edge = edge_of(Chart("advice", "".join(best.get(n, Move.HOLD)[0] for n in states)))
    closest = nsmallest(
        SHOWN_STATES, choices, key=lambda c: max(c.values.values()) - min(c.values.values())
    )
    return advice_for(
        match,
        states=choices,
        highlights=() if chart and chart.across else [each for each in choices if each in closest],
        chart=chart,
        edge=edge,
        value=-float(edge),
    )
