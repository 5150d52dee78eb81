"""How payoffs are written: as a share of a prize, in percent of a stake, or as they are."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf
from typing import Literal, NamedTuple

from ..rules import PayoffKind, Scoring
from .intervals import Interval

Number = float | Fraction
MOST_STAKES = 10  # a mean beyond this reads better as a plain number than in percent


def decimals(interval: Interval | None) -> int:
    """How many decimals of a percentage mean something, given its interval."""
    width = 100 * (interval.high - interval.low) if interval else 0.1
    return 1 if width > 0.2 else 2 if width > 0.02 else 3


def share_words(
    value: Number, of: str, interval: Interval | None, exact: Number | None = None, digits: int = 0
) -> str:
    """Such as "8.3% of the stake (95% interval 8.2 to 8.5; exactly 8.19)"."""
    digits = digits or min(3, decimals(interval) + (0 < float(value) < 0.01))
    words = f"{float(value):z.{digits}%} {of}"
    if interval is None:
        return words
    low, high = (f"{100 * end:z.{digits}f}" for end in interval)
    known = "" if exact is None else f"; exactly {100 * float(exact):z.{digits + 1}f}"
    return f"{words} (95% interval {low} to {high}{known})"


class Unit(NamedTuple):
    """Writes mean payoffs, and differences between them, for screens and pages."""

    kind: PayoffKind | Literal["numbers"]
    """The values of a field are plain numbers."""
    prize: float = 1
    is_split: bool = False
    """Whether a prize can be shared, so that a mean share is more than the chance to win."""

    @property
    def verb(self) -> str:
        """What a seat does with a mean payoff."""
        verbs = {"shares": "takes" if self.is_split else "wins", "stakes": "earns"}
        return verbs.get(self.kind, "makes")

    @property
    def is_plain(self) -> bool:
        """Whether amounts are written as they are, and not in percent."""
        return self.kind in ("scores", "numbers")

    def figure(self, amount: Number, digits: int = 2) -> str:
        """An amount for a column of a table, such as "61.56%", "+8.19%" or "+12.5452"."""
        if self.is_plain:
            places = digits + 2 if abs(float(amount)) < 100 else digits - 1
            return f"{float(amount):{'+' * (self.kind == 'scores')}z,.{places}f}"
        return f"{float(amount) / self.prize:{'+' * (self.kind == 'stakes')}z.{digits}%}"

    def span(self, interval: Interval | None, digits: int = 2) -> str:
        """An interval for a column beside that."""
        return " to ".join(self.figure(end, digits).removesuffix("%") for end in interval or ())

    @property
    def words(self) -> str:
        """What the figures are in."""
        names = {"shares": "in % of the prize", "stakes": "in % of the stake"}
        return names.get(self.kind, "in the game's payoffs")

    def heading(self, who: str) -> str:
        """What a column of that seat's figures shows."""
        if self.verb == "wins":
            return f"How often {who} wins"
        return f"What {who} {self.verb} a round, {self.words}"

    def size(
        self,
        amount: Number,
        interval: Interval | None = None,
        exact: Number | None = None,
        digits: int = 0,
    ) -> str:
        """An amount within a sentence, such as "8.2% of the stake a round", with any interval."""
        if self.is_plain:
            known = "" if exact is None else f"; exactly {self.figure(exact)}"
            about = f" (95% interval {self.span(interval)}{known})" if interval else ""
            return f"{self.figure(amount)}{' a round' * (self.kind == 'scores')}{about}"
        of = {"wins": "of rounds", "takes": "of the prize"}.get(self.verb, "of the stake a round")
        ends = interval and Interval(interval.low / self.prize, interval.high / self.prize)
        return share_words(amount / self.prize, of, ends, exact and exact / self.prize, digits)

    def result(
        self,
        amount: Number,
        interval: Interval | None = None,
        exact: Number | None = None,
        digits: int = 0,
    ) -> str:
        """What a seat with this mean payoff does, such as "loses 0.4% of the stake a round"."""
        if self.kind == "stakes" and amount < 0:
            ends = interval and Interval(-interval.high, -interval.low)
            return f"loses {self.size(-amount, ends, exact and -exact, digits)}"
        return f"{self.verb} {self.size(amount, interval, exact, digits)}"


RATE = Unit("shares")
"""The unit of a plain chance."""
NUMBERS = Unit("numbers")


def unit_of(scoring: Scoring, means: Iterable[Number] = ()) -> Unit:
    """The unit that suits the game, unless these means show that it would read as nonsense."""
    amounts = [*means]
    if scoring.payoffs_are == "shares" and all(
        -1e-9 <= float(x / scoring.prize) <= 1 + 1e-9 for x in amounts
    ):
        return Unit("shares", float(scoring.prize), scoring.is_split)
    is_modest = all(abs(float(amount)) < MOST_STAKES for amount in amounts)
    return Unit("stakes" if scoring.payoffs_are == "stakes" and is_modest else "scores")


def open_interval_words(interval: Interval) -> str:
    """Such as "900 to 1,400", or "900 or more" if it ends at infinity."""
    end = "or more" if interval.high == inf else f"to {interval.high:,.0f}"
    return f"{interval.low:,.0f} {end}"
