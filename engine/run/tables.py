"""Turns cells into a table, with the verdict and with exact values beside measured ones."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate
from typing import Any

from attrs import evolve

from ..errors import UnsupportedRulesError, UsageError
from ..play import Backend, Match
from ..query import NO_QUESTION, GroupKey, Question
from ..rules import HUMAN, fixed_rules, settings_of, total_words, words_of
from ..stats import AnyCell, Cell, GroupOdds, Lead, Odds, Paired, SolvedLater, Table, judge
from ..text import in_order


def _solved_later(cell: Cell, match: Match, question: Question) -> Cell:
    """The cell and its groups, each set to find its exact value when that is first used."""

    @cache
    def solve(asked: Question, quickly: bool) -> Odds | None:
        try:
            return match.solver.answer(asked, quickly=quickly)
        except UsageError:  # past a limit, or a reducer fails on events that no counted round had
            return solve(evolve(asked, of=None), quickly) if asked.of else None

    @cache
    def groups(quickly: bool) -> dict[GroupKey, GroupOdds]:
        odds = solve(question, quickly)
        return {tuple(group.key.values()): group for group in odds.groups} if odds else {}

    def of_group(key: GroupKey, quickly: bool) -> GroupOdds | None:
        return groups(quickly).get(key)

    later = partial(SolvedLater, is_ready=lambda: match.solver.is_ready)
    waiting = [evolve(g, exact=later(partial(of_group, (*g.key.values(),)))) for g in cell.groups]
    exact = later(partial(solve, Question(where=question.where, of=question.of)))
    return evolve(cell, groups=tuple(waiting), exact=exact)


def can_be_solved(matches: Sequence[Match]) -> bool:
    """Whether the exact values of all these matches are little work."""
    try:
        return all(sum_so_far <= 1 for sum_so_far in accumulate(m.solver.effort for m in matches))
    except UnsupportedRulesError:
        return False


def _untried(lead: Lead, cells: Sequence[AnyCell], backend: Backend) -> str:
    """A sentence if the best threshold is at an end of those tried, and more lie beyond it."""
    tried = {rule for cell in cells if isinstance(rule := cell.rule(lead.axis), int)}
    if not isinstance(best := lead.policy, int) or len(tried) < 2 or min(tried) < best < max(tried):
        return ""
    side, words = (1, "higher") if best == max(tried) else (-1, "lower")
    has_more = backend.has_rule_beyond(lead.seat, best, tried, side)
    return f"No {words} rule was tried, and a better one may lie there." if has_more else ""


def judged_table(
    match: Match,
    cells: Sequence[Any],
    question: Question = NO_QUESTION,
    pairs: Sequence[Paired] = (),
    look: int = 0,
) -> Table[Any]:
    """The cells in order, with their verdict. `match` is that of any one of them."""
    game, rules = match.game, settings_of(match.game)
    ordered = sorted(cells, key=lambda c: [*map(in_order, (c.player, c.name, *c.key[1:]))])
    with_figures = [cell for cell in ordered if cell.seats]
    leads, verdict, paired = judge(with_figures, pairs, look)
    if game.swept and len({cell.bound for cell in cells}) > 1:
        del rules[game.swept]
    totals = {total for cell in cells for row in cell.totals.values() for total in row}
    totals.update(game.thresholds if totals else ())
    shown = {total: total_words(game, total) for total in totals if isinstance(total, int)}
    table = Table(
        game=game.name,
        title=words_of(game, game.in_words),
        rules=rules,
        swept=game.swept,
        shape=match.backend.shape,
        scoring=match.scoring,
        cells=tuple(ordered),
        leads=tuple(leads),
        verdict=verdict,
        paired=paired,
        of=question.of.name if question.of else None,
        by=tuple(field.name for field in question.by),
        where=tuple(map(str, question.where)),
        shown_totals={total: words for total, words in shown.items() if words != str(total)},
    )
    if question.of:
        return table
    untried = (_untried(lead, with_figures, match.backend) for lead in table.answers)
    return evolve(table, remarks=tuple(dict.fromkeys(filter(None, untried))))


def measured_table(
    matches: Sequence[Match],
    cells: Sequence[Cell],
    question: Question = NO_QUESTION,
    pairs: Sequence[Paired] = (),
    look: int = 0,
    *,
    rules_changed: bool = False,
) -> Table[Cell]:
    """The table of each match's counted rounds. Without any cells, one match names the game.

    With `rules_changed`, the rounds were played by other rules than the matches have. Nothing that
    is known of those matches then applies.
    """
    is_solvable, found = bool(cells) and not rules_changed and can_be_solved(matches), []
    for cell, match in zip(cells, matches, strict=False):
        scoring = cell.scoring if rules_changed else match.backend.scoring_of(match)
        groups = tuple(evolve(group, scoring=scoring) for group in cell.groups)
        cell = evolve(cell, scoring=scoring, groups=groups, rules=fixed_rules(match.game))
        if is_solvable and HUMAN not in match.policies:
            why_not = match.solver.why_not_exact
            cell = (
                evolve(cell, why_not_exact=why_not)
                if why_not
                else _solved_later(cell, match, question)
            )
        found.append(cell)
    return evolve(
        judged_table(matches[0], found, question, pairs, look), rules_changed=rules_changed
    )
