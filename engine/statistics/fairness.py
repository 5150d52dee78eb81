"""Whether counted rolls could have come from a fair die, by Pearson's test."""

from collections.abc import Mapping
from math import ceil, sqrt
from typing import Any

from attrs import frozen

from ..basics.display import Tabular
from ..basics.phrases import plural
from .chi_square import detectable_shift, tail
from .intervals import ALPHA

FEWEST_EXPECTED = 5  # of any face, below which the test is not to be trusted


@frozen(kw_only=True)
class Fairness(Tabular):
    counts: Mapping[int, int]
    """By face."""
    chances: Mapping[int, float]
    """What each face should have. They differ only for a game whose die repeats a face."""
    read_as: str
    """How its file was understood."""
    complete: bool = True

    @property
    def rolls(self) -> int:
        return sum(self.counts.values())

    @property
    def rolls_needed(self) -> int:
        return ceil(round(FEWEST_EXPECTED / min(self.chances.values()), 6))

    @property
    def enough_rolls(self) -> bool:
        return self.rolls >= self.rolls_needed

    def _surprise(self, face: int) -> float:
        expected = self.rolls * self.chances[face]
        return (self.counts[face] - expected) ** 2 / expected

    @property
    def chi_square(self) -> float:
        return sum(map(self._surprise, self.counts))

    @property
    def p_value(self) -> float:
        """The chance that a fair die gives counts this uneven, or more so."""
        return tail(self.chi_square, len(self.counts) - 1)

    @property
    def detectable_bias(self) -> float:
        """How far one face's chance must be off, for these rolls to show it four times in five."""
        chance = min(self.chances.values())
        return sqrt(detectable_shift(len(self.counts) - 1) * chance * (1 - chance) / self.rolls)

    def _odds_words(self) -> str:
        if self.p_value >= 0.01:
            return f"in {self.p_value:.0%} of such trials"
        if self.p_value < 1e-6:
            return "in less than one of a million such trials"
        return f"in about one of {float(f'{1 / self.p_value:.1e}'):,.0f} such trials"

    @property
    def conclusion(self) -> str:
        """The test in plain words."""
        if not self.enough_rolls:
            return (
                f"With {plural(self.rolls, 'roll')} there are too few to tell. The test needs at"
                f" least {self.rolls_needed:,}, and hundreds to show even a large bias."
            )
        face, points = (
            max(self.counts, key=self._surprise),
            float(f"{100 * self.detectable_bias:.2g}"),
        )
        test = f"A fair die gives counts this uneven {self._odds_words()}."
        reach = (
            f"So many rolls usually show a face whose chance is off by {points:g} percentage"
            " points, but can miss a smaller bias."
        )
        if self.p_value >= ALPHA:
            return f"{test} {reach} There is no sign that these dice are unfair."
        verdict = "are not fair" if self.p_value < 0.001 else "may be unfair, so roll some more"
        share = self.counts[face] / self.rolls
        return (
            f"{test} {reach} These dice {verdict}: {face} came up {share:.1%} of the time, in place"
            f" of {self.chances[face]:.1%}."
        )

    def rows(self) -> list[dict[str, Any]]:
        """One row a face."""
        return [
            {"face": face, "count": count, "expected": self.rolls * self.chances[face]}
            for face, count in self.counts.items()
        ]

    def _caption(self) -> str:
        return self.conclusion
