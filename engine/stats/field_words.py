"""What a table that describes a field comes down to, in words."""

from collections.abc import Sequence
from typing import Any

from ..text import sentence
from .cells import BOUND, AnyCell, quick_exact
from .conclusions import group_words, someone_words
from .distribution import figure_words
from .units import NUMBERS

FEWEST_ROUNDS = 30  # of a group whose mean may be called the lowest or the highest


def _mean(part: Any) -> str:
    exact = quick_exact(part)
    return NUMBERS.size(part.of.mean, part.of.mean_interval, exact and exact.of and exact.of.mean)


def _cell_words(cell: AnyCell, cells: Sequence[AnyCell], swept: str | None) -> str:
    """The rules that tell a cell from the others."""
    axes = [axis for axis in cell.axes if len({each.rule(axis) for each in cells}) > 1]
    bound = f"a {str(swept).replace('_', ' ')} of {cell.bound}"
    return " and ".join(bound if axis == BOUND else someone_words(cell, axis) for axis in axes)


def field_sentences(cells: Sequence[AnyCell], swept: str | None, has_conditions: bool) -> list[str]:
    """The mean and the spread of one cell, and where the mean is lowest and highest."""
    known: list[Any] = [cell for cell in cells if cell.of and cell.of.mean is not None]
    if not known:
        return ["No round has a value for that field, so there is no mean to give."]
    of, lines = known[0].of, []
    parts = [(f"with {_cell_words(cell, cells, swept)}", cell) for cell in known]
    if len(cells) == 1:
        among = "among those rounds, " * has_conditions
        lines = [sentence(f"{among}the mean of {of.field} is {_mean(known[0])}.")]
        if of.counts:
            low, middle, high = (figure_words(of.quantile(percent)) for percent in (5, 50, 95))
            lines += [f"The median is {middle}, and nine rounds in ten have {low} to {high}."]
        if sum(of.counts.values()) < getattr(known[0], "rounds", 1) and of.counts:
            lines += [f"Rounds without a value for {of.field} are left out."]
        groups = [group for group in known[0].groups if group.of.mean is not None]
        judged = [g for g in groups if g.of.is_exact or sum(g.of.counts.values()) >= FEWEST_ROUNDS]
        if 1 < len(judged) < len(groups):
            lines += [f"Groups of under {FEWEST_ROUNDS} rounds are too small to judge."]
        parts = [(f"where {group_words(group)}", group) for group in judged]
    if parts[1:] or not lines:
        parts.sort(key=lambda pair: pair[1].of.mean)
        least, most = (f"{words}: {_mean(part)}" for words, part in (parts[0], parts[-1]))
        lines += [f"The mean of {of.field} is lowest {least}.", f"It is highest {most}."]
    return lines
