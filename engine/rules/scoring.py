"""What a game's seats are called, and what its payoffs mean."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from math import lcm
from typing import Literal, TypeVar, get_args

from attrs import field, frozen

from twentyone.events import Outcome, Seat

from ..text import signed

Number = TypeVar("Number", int, Fraction)


def worth(wins: Number, losses: Number) -> Number:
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


Amount = int | Fraction
Payoffs = tuple[Amount, ...]
"""What one round paid each seat."""
PayoffKind = Literal["shares", "stakes", "scores"]
PAYOFF_KINDS: tuple[PayoffKind, ...] = get_args(PayoffKind)


@frozen
class Scoring:
    """All that statistics and screens need to know of a game in order to speak about it."""

    seat_names: tuple[str, ...]
    """Such as "player" and "dealer". A game that names none has "seat 1" and so on."""
    payoffs_are: PayoffKind = "stakes"
    prize: Amount = 1
    """The whole of the prize, where the payoffs are shares of one."""
    possible: frozenset[Payoffs] | None = field(default=None, repr=False)
    """Every way in which a round can end, or at least the extremes, if those are known."""
    made_up_rounds: tuple[int, ...] = ()
    """Pseudo-observations that widen confidence intervals. By default `possible` gives them."""
    idle_seats: frozenset[int] = frozenset()
    """The seats that never have a choice, so that their policies mean nothing."""
    is_split: bool = False
    """Whether a round can pay a seat a part of the prize."""

    @property
    def goes_by_payoffs_seen(self) -> bool:
        """Whether intervals know nothing of the payoffs that have not come up."""
        return not (self.possible or self.made_up_rounds)

    @property
    def dealer(self) -> int | None:
        """The seat that is named dealer, if there is one."""
        return self.seat_names.index(Seat.DEALER) if Seat.DEALER in self.seat_names else None

    def is_numbered(self, seat: int) -> bool:
        """Whether the seat has no name but its number."""
        return self.seat_names[seat] == seat_words(seat)

    def who(self, seat: int | None) -> str:
        """The seat as a sentence has it: "the dealer", "seat 2", "player 3" or "the table"."""
        if seat is None:
            return seat_words(None)
        name = self.seat_names[seat]
        return f"the {name}" if name.islower() and not name[-1].isdigit() else name

    def outcome(self, payoffs: Payoffs, seat: int = 0) -> Outcome | None:
        """How a round with these payoffs ended for the seat. A lone score is no win or loss."""
        own = payoffs[seat]
        if self.payoffs_are == "stakes":
            return outcome_of(own)
        if self.payoffs_are == "shares":
            whole = sum(payoffs) if len(payoffs) > 1 else self.prize
            return Outcome.LOSS if own <= 0 else Outcome.WIN if own >= whole else Outcome.TIE
        if len(payoffs) == 1:
            return None
        if own < max(payoffs):
            return Outcome.LOSS
        return Outcome.WIN if payoffs.count(own) == 1 else Outcome.TIE

    @property
    def has_outcomes(self) -> bool:
        return self.payoffs_are != "scores" or len(self.seat_names) > 1

    @property
    def is_even_money(self) -> bool:
        """Whether a round only ever wins one stake, loses one or ties, so that wins say it all."""
        amounts = {amount for payoffs in self.possible or () for amount in payoffs}
        is_duel = self.payoffs_are == "stakes" and len(self.seat_names) <= 2
        return is_duel and bool(amounts) and amounts <= {-1, 0, 1}


def seat_words(seat: int | None) -> str:
    """What a seat is called if its game gives it no name. People count seats from 1."""
    return "the table" if seat is None else f"seat {seat + 1}"


def are_shares(endings: Iterable[Payoffs], prize: Amount) -> bool:
    """Whether each round splits up this prize. A lone seat may also miss it."""
    return prize > 0 and all(
        min(payoffs) >= 0 and (sum(payoffs) == prize or payoffs == (0,)) for payoffs in endings
    )


def kind_of_payoffs(endings: Collection[Payoffs], prize: Amount) -> PayoffKind:
    """What these payoffs seem to mean, for a game that does not say."""
    if endings and are_shares(endings, prize):
        return "shares"
    return "stakes" if any(min(payoffs) < 0 for payoffs in endings) else "scores"
