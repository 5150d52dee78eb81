"""Bets that vary with the count: ramps, the best ramp for a spread, and what they would win."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import inf, sqrt
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from ....errors import UsageError
from ....inputs import folded
from ....limits import MAX_BET, MAX_COUNT, whole
from ....query import Bets
from ....stats import Interval, mean_and_deviation, mean_interval

BELOW = "below"
FOLDS = 5
"""The number of folds that cross-validate a fitted ramp. Round n is in fold n modulo this."""


def _usual_below(steps: Sequence[tuple[int, int]]) -> int:
    return min(1, steps[0][1]) if steps else 1


@frozen
class Ramp:
    steps: tuple[tuple[int, int], ...]
    """Counts in rising order, each with the stake from there up."""
    below: int = 1

    def stake_at(self, count: int) -> int:
        passed = bisect_right(self.steps, count, key=lambda step: step[0])
        return self.steps[passed - 1][1] if passed else self.below

    def __str__(self) -> str:
        """The ramp as text that `ramp_of` reads back."""
        is_implied = self.steps and self.below == _usual_below(self.steps)
        first = [] if is_implied else [(BELOW, self.below)]
        return ",".join(f"{count}:{stake}" for count, stake in [*first, *self.steps])


def _typed_steps(bets: object) -> Iterable[tuple[Any, Any]]:
    step, text = rf"([+-]?\d{{1,9}}|{BELOW}) *[:=] *(\d{{1,9}})", folded(str(bets)).strip()
    if not re.fullmatch(rf"{step}([\s,;]+{step})*[\s,;]*", text):
        raise UsageError(
            f"{bets!r:.60} is no ramp of bets; write counts and stakes, as in 2:4,3:8 or"
            " below:0,1:2"
        )
    return [(n if n == BELOW else int(n), int(stake)) for n, stake in re.findall(step, text)]


def ramp_of(bets: Bets) -> Ramp:
    """The ramp that these bets describe.

    Below the first step it stakes 1, or 0 if that step sits out, unless "below" gives a stake.
    """
    stakes: dict[Any, int] = {}
    for count, stake in bets.items() if isinstance(bets, Mapping) and bets else _typed_steps(bets):
        stake = whole("a bet", stake, 0, MAX_BET)
        start = BELOW if count == BELOW else whole("a count", count, -MAX_COUNT, MAX_COUNT)
        if stakes.setdefault(start, stake) != stake:
            raise UsageError(f"the count {count} has two bets; keep one")
    steps = tuple(sorted(step for step in stakes.items() if step[0] != BELOW))
    return Ramp(steps, stakes.get(BELOW, _usual_below(steps)))


ByCount = Mapping[tuple[tuple[int, int], float], int]
"""How many rounds had each count and fold, and each result for a bet of one."""


class Run(NamedTuple):
    """Neighbouring counts that share a stake: the lowest, and the sums of results and squares."""

    start: int
    gain: float
    squares: float

    @property
    def merit(self) -> float:
        """The Kelly ratio, to which the best stake is proportional."""
        return self.gain / self.squares


def _rising_runs(counts: ByCount, folds: Collection[int]) -> list[Run]:
    """Pools each count with any lower one that did better. That is isotonic regression."""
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
    """The ramp with the best SCORE, among those that rise from 1 to at most the spread.

    Each stake is some scale times its run's merit, rounded. Every scale is tried in turn.
    """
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


COUNTERS_FIGURES = ("win_per_100", "n0", "score")


@frozen
class Betting:
    """The player's results under a ramp of bets, in smallest stakes. Sitting out is a bet of 0.

    With a `spread`, `ramp` is the best for all the rounds. Its figures are estimated by
    cross-validation: each round has the stake of a ramp that was fitted to other rounds.
    """

    counts: Mapping[tuple[int, float], int] = field(repr=False)
    """How many rounds had each bet, and each result for a bet of one."""
    ramp: str | None = field(default=None, eq=False)
    """The ramp, as text that `bets` takes."""
    count: str | None = field(default=None, eq=False)
    """The count that decides the stakes, such as "hi-lo true count"."""
    spread: int | None = None
    by_count: ByCount = field(factory=dict, repr=False, eq=False)
    """The rounds that the ramp was fitted to, if a spread was given."""

    @cached_property
    def _results(self) -> Counter[float]:
        results: Counter[float] = Counter()
        for (bet, result), count in sorted(self.counts.items()):
            results[bet * result] += count
        return results

    @cached_property
    def ramps(self) -> list[Ramp]:
        """The ramp that each fold of the rounds was staked by, if a spread was given."""
        return ramps_by_fold(self.by_count, self.spread or 1)

    def stakes_by_count(self) -> dict[int, int]:
        """The ramp's stake from each of its steps up, and from a little below the first."""
        ramp = ramp_of(self.ramp)
        starts = [count for count, _ in ramp.steps] or [0]
        return {count: ramp.stake_at(count) for count in (starts[0] - 3, *starts)}

    @property
    def mean_bet(self) -> float:
        return sum(bet * n for (bet, _), n in self.counts.items()) / sum(self.counts.values())

    @property
    def result_per_round(self) -> float:
        return mean_and_deviation(self._results)[0]

    @cached_property
    def result_interval(self) -> Interval:
        """The interval of the mean result of `ramp`.

        A fitted ramp looks too good on its own rounds, and the ramps that were fitted to fewer
        rounds tend to do worse than it. Its interval therefore spans the intervals of both.
        """
        interval = mean_interval(self._results)
        if not self.spread:
            return interval
        ramp, own_results = best_ramp(self.by_count, self.spread), Counter[float]()
        for ((count, _), result), rounds in sorted(self.by_count.items()):
            own_results[ramp.stake_at(count) * result] += rounds
        own = mean_interval(own_results)
        return Interval(min(interval.low, own.low), max(interval.high, own.high))

    @property
    def deviation(self) -> float:
        return mean_and_deviation(self._results)[1]

    @property
    def win_per_100(self) -> float:
        return 100 * self.result_per_round

    @property
    def win_per_100_interval(self) -> Interval:
        return Interval(*(100 * end for end in self.result_interval))

    def _score_at(self, mean: float) -> float:
        return 1e6 * (max(0, mean) / self.deviation) ** 2

    @property
    def score(self) -> float | None:
        """SCORE, which is a million divided by `n0`, or `None` if the player does not gain."""
        has_gain = self.result_per_round > 0 and self.deviation > 0
        return self._score_at(self.result_per_round) if has_gain else None

    @property
    def score_interval(self) -> Interval | None:
        return Interval(*map(self._score_at, self.result_interval)) if self.score else None

    @property
    def n0(self) -> float | None:
        """N0, the number of rounds after which the mean gain equals one standard deviation."""
        return 1e6 / self.score if self.score else None

    @property
    def n0_interval(self) -> Interval | None:
        """The interval of `n0`. It ends at infinity if the gain may be luck."""
        scores = self.score_interval
        return Interval(*(1e6 / end if end else inf for end in scores[::-1])) if scores else None

    def __add__(self, other: "Betting") -> "Betting":
        if self.spread != other.spread:
            raise UsageError("cells that were asked about different bet spreads do not add up")
        if self.spread:
            return fitted_betting(
                Counter(self.by_count) + Counter(other.by_count), self.spread, self.count
            )
        ramp = self.ramp if self.ramp == other.ramp else None
        return evolve(self, counts=Counter(self.counts) + Counter(other.counts), ramp=ramp)

    def figures(self) -> dict[str, Any]:
        """The figures by the names of their columns in JSON and CSV."""
        figures = {name: getattr(self, name) for name in ("mean_bet", "result_per_round")}
        figures |= zip(("result_low", "result_high"), self.result_interval, strict=True)
        figures["betting_deviation"] = self.deviation
        for name in COUNTERS_FIGURES:
            low, high = getattr(self, f"{name}_interval") or (None, None)
            figures |= {name: getattr(self, name), f"{name}_low": low}
            figures[f"{name}_high"] = None if high == inf else high
        return figures | {"ramp": self.ramp}

    @staticmethod
    def conclusion(players: Sequence[tuple[str, "Betting"]]) -> list[str]:
        """Sentences on what the bets win for one player, or on which of several does best."""
        (who, best), *others = sorted(players, key=lambda pair: -(pair[1].score or 0))
        if not others:
            low, high = best.result_interval
            found = f"The best ramp for a spread of {best.spread} is {best.ramp}. "
            return [
                f"{found if best.spread else ''}With these bets, which average {best.mean_bet:.2f},"
                f" the player makes {best.result_per_round:+.4f} stakes a round (95% interval"
                f" {low:+.4f} to {high:+.4f}), with a standard deviation of {best.deviation:.2f}."
            ]
        if not best.score_interval:
            return ["That is with flat bets. With the bets asked about, no player shows a gain."]
        (low, high), second = best.score_interval, others[0][1].score_interval
        best_score = (
            f"That is with flat bets. With the bets asked about, the best score goes to {who}:"
            f" {best.score:,.1f} (95% interval {low:,.1f} to {high:,.1f})."
        )
        if (second.high if second else 0) < low:
            return [best_score]
        return [best_score, "Its interval overlaps that of the next best."]


def fitted_betting(by_count: ByCount, spread: int, count_words: str | None) -> Betting:
    ramps, counts = ramps_by_fold(by_count, spread), Counter[tuple[int, float]]()
    for ((count, fold), result), rounds in by_count.items():
        counts[ramps[fold].stake_at(count), result] += rounds
    return Betting(counts, str(best_ramp(by_count, spread)), count_words, spread, by_count)
