"""The exact answer to a question, alone or beside measured cells."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial

from attrs import evolve

from ..basics.errors import UsageError
from ..basics.limits import MAX_POSITIONS, MAX_TRANSITIONS
from ..basics.on_demand import deferring
from ..compiler.tracking import track
from ..games.policies import HUMAN
from ..questions.question import NO_QUESTION, GroupKey, Question
from ..solver.odds import Weigher
from ..solver.positions import Positions
from ..statistics.cells import Cell, Odds, odds_from_weights
from ..statistics.groups import GroupOdds, weigh_groups
from .match import Match

MAX_TABLE_WORK = 10**9  # cells times transitions, up to which measured cells get exact values
QUICK_POSITIONS = 3000  # a screen waits for this many, which take a tenth of a second
QUICK_EDGES = 120_000  # and for this many in a graph that tracks fields: under a second


def exact_answer(match: Match, question: Question, *, quickly: bool = False) -> Odds | None:
    """The odds within the rounds that meet the conditions, or `None` if no round can."""
    # Without a deck there are no more positions than nodes, and those are bounded already.
    limit = QUICK_POSITIONS if quickly and match.referee.source.depletes else MAX_POSITIONS
    if not question:
        return match.odds(limit)
    edges = QUICK_EDGES if quickly else MAX_TRANSITIONS
    graph, moves, keys = track(match.graph, match.moves, question, edges)
    weights, scale = Weigher(Positions(graph)).weigh(moves, limit)
    kept = [(key, graph.endings[n], w) for n, w in weights.items() if (key := keys[n]) is not None]
    if not kept:
        return None
    question.check_group_count(len({key for key, _, _ in kept}))
    total, names = sum(weight for *_, weight in kept), [field.name for field in question.by]
    return evolve(
        odds_from_weights(match.matchup, [each[1:] for each in kept], total, match.game.seats),
        groups=weigh_groups(names, [(key, ending.outcome, w) for key, ending, w in kept]),
        share=Fraction(total, scale),
    )


def _solved_on_demand(cell: Cell, match: Match, question: Question) -> Cell:
    @cache
    def solve(asked: Question, quickly: bool) -> Odds | None:
        try:
            return exact_answer(match, asked, quickly=quickly)
        except UsageError:  # past a limit, or a reducer fails on events that no counted round had
            return None

    @cache
    def groups(quickly: bool) -> dict[GroupKey, GroupOdds]:
        odds = solve(question, quickly)
        return {tuple(group.key.values()): group for group in odds.groups} if odds else {}

    def of_group(key: GroupKey, quickly: bool = False) -> GroupOdds | None:
        return groups(quickly).get(key)

    def of_cell(quickly: bool = False) -> Odds | None:
        return solve(Question(where=question.where), quickly)

    waiting = [deferring(g, "exact", partial(of_group, (*g.key.values(),))) for g in cell.groups]
    return deferring(evolve(cell, groups=tuple(waiting)), "exact", of_cell)


def with_exact_values(
    cells: Sequence[Cell], matches: Sequence[Match], question: Question = NO_QUESTION
) -> list[Cell]:
    """The cells, each set to find its exact value on first use, unless all would take too long."""
    work = sum(len(m.graph.nodes) * len(m.referee.source.outcomes) for m in matches)
    # With decisions, the positions of a deck multiply, and nothing says beforehand how far.
    decks = sum(m.referee.source.depletes and bool(m.game.default_policies) for m in matches)
    if work > MAX_TABLE_WORK or decks > 1:
        return list(cells)
    return [
        cell if match.player == HUMAN else _solved_on_demand(cell, match, question)
        for cell, match in zip(cells, matches, strict=True)
    ]
