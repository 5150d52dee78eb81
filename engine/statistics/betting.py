"""What a run of rounds would have gained a player whose stake varies."""

from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import field, frozen

from .intervals import Interval, mean_and_deviation, mean_interval


@frozen
class Betting:
    """Amounts are the player's, in smallest stakes."""

    counts: Mapping[tuple[int, float], int] = field(repr=False)
    """How many rounds had each bet, and each result for a bet of one."""

    @property
    def _results(self) -> Counter[float]:
        results: Counter[float] = Counter()
        for (bet, result), count in sorted(self.counts.items()):
            results[bet * result] += count
        return results

    @property
    def mean_bet(self) -> float:
        return sum(bet * n for (bet, _), n in self.counts.items()) / sum(self.counts.values())

    @property
    def result_per_round(self) -> float:
        return mean_and_deviation(self._results)[0]

    @property
    def result_interval(self) -> Interval:
        return mean_interval(self._results)

    @property
    def deviation(self) -> float:
        return mean_and_deviation(self._results)[1]


def merge_betting(parts: Iterable[Betting | None]) -> Betting | None:
    counts: Counter[tuple[int, float]] = sum((Counter(p.counts) for p in parts if p), Counter())
    return Betting(counts) if counts else None


def betting_figures(betting: Betting | None) -> dict[str, float]:
    """Its figures as columns, if there is any betting."""
    if not betting:
        return {}
    figures = {name: getattr(betting, name) for name in ("mean_bet", "result_per_round")}
    ends = dict(zip(("result_low", "result_high"), betting.result_interval, strict=True))
    return figures | ends | {"betting_deviation": betting.deviation}
