"""The `Advice` for a `Game`, in exact fractions."""

from heapq import nsmallest
from typing import Any

from ....play import Match, advice_for
from ....rules import PLAYER, Chart, Move, total_words
from ....stats import Advice, Choice, chart_of, state_fields, value_order, value_words
from ..policies import SeatMoves
from ..state_graph import StateGraph
from .best_play import BestPlay
from .choices import move_values
from .odds import exact_odds

SHOWN_STATES = 8  # of those in which the moves are nearest in value


def graph_advice(match: Match, graph: StateGraph, moves: SeatMoves) -> Advice:
    """The best move in each of the player's states. `moves` leaves those choices open."""
    game, states = graph.referee.game, graph.choices[PLAYER]
    values = move_values(BestPlay(graph, moves), moves)
    best = {n: Move.DRAW if v[Move.DRAW] > v[Move.HOLD] else Move.HOLD for n, v in values.items()}
    fields = {number: state_fields(states[number]) for number in values}
    order = sorted(values, key=lambda number: value_order((*fields[number].values(),)))

    def words(name: str, value: Any) -> str:
        is_total = name in totals and type(value) is int
        return total_words(game, value) if is_total else value_words(value)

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
    advised = Chart("advice", "".join(best.get(n, Move.HOLD)[0] for n in states))
    edge = exact_odds(match.with_policy(PLAYER, advised), graph).edge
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
