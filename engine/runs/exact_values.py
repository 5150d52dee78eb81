"""Exact values beside measured cells."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from attrs import evolve

from ..basics import UnsupportedRulesError, UsageError
from ..matches import Match
from ..questions import NO_QUESTION, GroupKey, Question
from ..rules import HUMAN, OPTIMAL, fixed_rules, label
from ..statistics import Cell, GroupOdds, Odds, SolvedLater

GOES_BY_THE_COUNT = "There is no exact value for a player who goes by the count."


def _solved_later(cell: Cell, match: Match, question: Question) -> Cell:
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

    later = SolvedLater(of_cell)
    later.is_ready = lambda: match.solver.is_ready
    waiting = [evolve(g, exact=SolvedLater(of_group, tuple(g.key.values()))) for g in cell.groups]
    return evolve(cell, groups=tuple(waiting), exact=later)


def can_be_solved(matches: Sequence[Match]) -> bool:
    try:
        return all(sum_so_far <= 1 for sum_so_far in accumulate(m.solver.effort for m in matches))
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
    is_solvable = trusted and can_be_solved(matches)
    found = []
    for cell, match in zip(cells, matches, strict=True):
        if match.indices and HUMAN not in match.policies:
            cell = evolve(cell, why_not_exact=GOES_BY_THE_COUNT)
        elif is_solvable and HUMAN not in match.policies:
            cell = _solved_later(cell, match, question)
        possible = match.kernels.possible_payoffs() if cell.policies and trusted else None
        tables = (s for s, p in enumerate(match.policies) if p != label(p) == OPTIMAL)
        cell = evolve(cell, recorded_tables=tuple(tables))
        found.append(evolve(cell, rules=fixed_rules(match.game), possible=possible))
    return found
