"""The ramp with the best score, among those that rise from a stake of 1 to at most a spread."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from math import sqrt
from typing import NamedTuple

from .ramps import FOLDS, Ramp

ByCount = Mapping[tuple[tuple[int, int], float], int]
"""How many rounds had each count and fold, and each result for a bet of one."""


class Run(NamedTuple):
    """Counts that get one stake: the lowest, and the sums of their results and of their squares."""

    start: int
    gain: float
    squares: float

    @property
    def merit(self) -> float:
        """The best stake is in proportion to this."""
        return self.gain / self.squares


def _rising_runs(counts: ByCount, folds: Collection[int]) -> list[Run]:
    """A count that did worse than a lower one is pooled with it. That is isotonic regression."""
    by_count: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for ((count, fold), result), rounds in sorted(counts.items()):
        if fold in folds and result:
            by_count[count].append((result, rounds))
    runs: list[Run] = []
    for count, results in by_count.items():
        run = Run(count, sum(r * n for r, n in results), sum(r * r * n for r, n in results))
        while runs and runs[-1].merit >= run.merit:
            last = runs.pop()
            run = Run(last.start, last.gain + run.gain, last.squares + run.squares)
        runs.append(run)
    return runs


def best_ramp(counts: ByCount, spread: int, folds: Collection[int] = range(FOLDS)) -> Ramp:
    """Each stake is some scale times its run's merit, rounded. Every scale is tried in turn."""
    runs = _rising_runs(counts, folds)
    raises = sorted(
        ((stake + 0.5) / run.merit, place, stake)
        for place, run in enumerate(runs)
        if place and run.merit > 0
        for stake in range(1, spread)
    )
    gain, squares = sum(run.gain for run in runs), sum(run.squares for run in runs)
    scores = [gain / sqrt(squares or 1)]
    for _, place, stake in raises:
        gain, squares = gain + runs[place].gain, squares + (2 * stake + 1) * runs[place].squares
        scores.append(gain / sqrt(squares))
    raised = Counter(place for _, place, _ in raises[: scores.index(max(scores))])
    steps = (place for place in sorted(raised) if raised[place] != raised[place - 1])
    return Ramp(tuple((runs[place].start, 1 + raised[place]) for place in steps))


def ramps_by_fold(counts: ByCount, spread: int) -> list[Ramp]:
    """For each fold, the best ramp of the other folds. It cannot know this fold's luck."""
    return [best_ramp(counts, spread, {*range(FOLDS)} - {fold}) for fold in range(FOLDS)]
