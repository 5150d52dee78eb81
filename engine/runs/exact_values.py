"""Exact values beside measured cells."""

from collections.abc import Sequence
from functools import cache, partial

from attrs import evolve

from ..basics import UnsupportedRulesError, UsageError, deferring
from ..matches import Match
from ..questions import NO_QUESTION, GroupKey, Question
from ..rules import HUMAN, fixed_rules
from ..statistics import Cell, GroupOdds, Odds


def _solved_on_demand(cell: Cell, match: Match, question: Question) -> Cell:
    @cache
    def solve(asked: Question, quickly: bool) -> Odds | None:
        try:
            return match.solver.odds(asked, quickly=quickly)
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


def _can_be_solved(matches: Sequence[Match]) -> bool:
    try:
        return sum(match.solver.effort for match in matches) <= 1
    except UnsupportedRulesError:
        return False


def with_exact_values(
    cells: Sequence[Cell],
    matches: Sequence[Match],
    question: Question = NO_QUESTION,
    *,
    trusted: bool = True,
) -> list[Cell]:
    """The cells, each set to find its exact value on first use, unless all would take too long.

    `trusted` is false if the rounds may have been played by other rules than the matches have.
    """
    cells = [
        evolve(cell, rules=fixed_rules(match.game))
        for cell, match in zip(cells, matches, strict=True)
    ]
    if not (trusted and _can_be_solved(matches)):
        return list(cells)
    return [
        cell if match.player == HUMAN else _solved_on_demand(cell, match, question)
        for cell, match in zip(cells, matches, strict=True)
    ]
