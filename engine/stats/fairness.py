"""Whether counted rolls could have come from a fair die, by Pearson's test."""

from collections import Counter
from collections.abc import Mapping
from math import ceil, sqrt
from typing import Any, Self

from attrs import field, frozen

from ..text import Tabular, plural
from .intervals import ALPHA

FEWEST_EXPECTED = 5  # The test is unreliable if any face is expected fewer times than this.
CERTAIN = 0.001  # Below this p-value, dice are called unfair and not only suspect.
POWER = 0.8  # A bias counts as detectable if the test finds it this often.


@frozen(kw_only=True)
class Fairness(Tabular):
    """The counts of a die's faces, and the test of whether they could be those of a fair die."""

    counts: Mapping[int, int]
    """How often each face came up."""
    chances: Mapping[int, float]
    """The chance of each face if the die is fair. They differ only if the die repeats a face."""
    read_as: str
    """How the file was understood, in words."""
    complete: bool = True
    groups: Mapping[str, "Fairness"] = field(factory=dict)
    """The test of each die by its name, if a file tells several dice apart."""

    @property
    def rolls(self) -> int:
        return sum(self.counts.values())

    @property
    def rolls_needed(self) -> int:
        return ceil(round(FEWEST_EXPECTED / min(self.chances.values()), 6))

    @property
    def enough_rolls(self) -> bool:
        return self.rolls >= self.rolls_needed

    def _chi_square_term(self, face: int) -> float:
        expected = self.rolls * self.chances[face]
        return (self.counts[face] - expected) ** 2 / expected

    @property
    def chi_square(self) -> float:
        return sum(map(self._chi_square_term, self.counts))

    @property
    def p_value(self) -> float:
        """The chance that a fair die gives counts this uneven, or more so."""
        from scipy.special import chdtrc

        return float(chdtrc(len(self.counts) - 1, self.chi_square))

    @property
    def detectable_bias(self) -> float:
        """How far one face's chance must be off, for these rolls to show it four times in five."""
        from scipy.special import chdtri, chndtrinc

        freedom, chance = len(self.counts) - 1, min(self.chances.values())
        critical_value = chdtri(freedom, ALPHA)
        noncentrality = chndtrinc(critical_value, freedom, 1 - POWER)
        return sqrt(noncentrality * chance * (1 - chance) / self.rolls)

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
        face = max(self.counts, key=self._chi_square_term)
        points = float(f"{100 * self.detectable_bias:.2g}")
        test = f"A fair die gives counts this uneven {self._odds_words()}."
        reach = (
            f"So many rolls usually show a face whose chance is off by {points:g} percentage"
            " points, but can miss a smaller bias."
        )
        if self.p_value >= ALPHA:
            return f"{test} {reach} There is no sign that these dice are unfair."
        verdict = "are not fair" if self.p_value < CERTAIN else "may be unfair, so roll some more"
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


@frozen(kw_only=True)
class SeveralDice(Fairness):
    """Dice that are tested apart. The counts are sums, and the test is the most uneven die's."""

    @classmethod
    def of(cls, dice: Mapping[str, Fairness], read_as: str) -> Self:
        counts, expected = Counter[int](), dict[int, float]()
        for die in dice.values():
            counts.update(die.counts)
            for face, chance in die.chances.items():
                expected[face] = expected.get(face, 0) + die.rolls * chance
        chances = {face: times / counts.total() for face, times in expected.items()}
        return cls(counts=dict(counts), chances=chances, read_as=read_as, groups=dice)

    def _p_values(self) -> dict[str, float]:
        """Each testable die's p times their number, since one of many looks odd by luck alone."""
        tested = {name: die for name, die in self.groups.items() if die.enough_rolls}
        return {name: min(1.0, die.p_value * len(tested)) for name, die in tested.items()}

    def _most_uneven(self) -> Fairness:
        return min(self.groups.values(), key=lambda die: (not die.enough_rolls, die.p_value))

    @property
    def rolls_needed(self) -> int:
        return sum(die.rolls_needed for die in self.groups.values())

    @property
    def enough_rolls(self) -> bool:
        return any(die.enough_rolls for die in self.groups.values())

    @property
    def chi_square(self) -> float:
        return self._most_uneven().chi_square

    @property
    def p_value(self) -> float:
        return min(self._p_values().values(), default=1.0)

    @property
    def detectable_bias(self) -> float:
        return self._most_uneven().detectable_bias

    @property
    def conclusion(self) -> str:
        p_values = self._p_values()
        verdicts: dict[str, list[str]] = {}
        for name in sorted(self.groups, key=lambda name: p_values.get(name, 2)):
            if name not in p_values:
                verdict = "Too few rolls to tell"
            elif p_values[name] < CERTAIN:
                verdict = "Not fair"
            elif p_values[name] < ALPHA:
                verdict = "May be unfair, so roll some more"
            else:
                verdict = "No sign of being unfair"
            verdicts.setdefault(verdict, []).append(repr(name))
        sentences = [f"{verdict}: {', '.join(names)}." for verdict, names in verdicts.items()]
        if len(p_values) > 1:
            sentences.append(f"This allows for luck in testing {len(p_values):,} dice at once.")
        return " ".join(sentences)

    def rows(self) -> list[dict[str, Any]]:
        """One row for each face of each die."""
        return [{"die": name} | row for name, die in self.groups.items() for row in die.rows()]
