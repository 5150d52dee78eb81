"""What a result is worth. Edges, best moves and reviews all count by this."""

from fractions import Fraction
from math import lcm
from typing import TypeVar

from twentyone.events import Outcome

from ..basics import signed

Amount = TypeVar("Amount", int, Fraction)


def worth(wins: Amount, losses: Amount) -> Amount:
    """What the player gains, in stakes: a win pays one, a loss costs one and a tie pays nothing."""
    return wins - losses


def worth_of(outcome: Outcome) -> int:
    """What one round with this outcome gains the player."""
    return worth(int(outcome == Outcome.WIN), int(outcome == Outcome.LOSS))


def outcome_of(gain: float | Fraction) -> Outcome:
    return Outcome.WIN if gain > 0 else Outcome.LOSS if gain else Outcome.TIE


def as_number(amount: int | Fraction) -> float:
    """An amount as tables and JSON have it. A whole one stays an `int`, and prints as one."""
    return int(amount) if amount.denominator == 1 else float(amount)


def amount_words(amount: int | Fraction) -> str:
    """A gain or a loss, such as "+1.5", or "-1/3" where decimals would not be exact."""
    if 10_000 % amount.denominator:
        return f"{'+' if amount > 0 else ''}{amount}"
    return signed(as_number(amount))


def common_scale(*denominators: int) -> int:
    """The factor that makes amounts with these denominators whole, as far as a float is exact."""
    return min(lcm(*denominators), 2**53)
