"""What a table of a `Rules` game comes down to, in words."""

from collections.abc import Sequence
from math import inf

from ..basics import sentence
from ..rules import policy_words, seat_words
from .cells import Cell, Odds, quick_exact
from .conclusions import Cells, share_words, some_rules
from .safest import Safest
from .seat_payoffs import SeatPayoff

BY_SIGHT = "The intervals go by the payoffs seen; the game may have rarer ones."


def _makes(seat: SeatPayoff, exact: float | None = None) -> str:
    """Such as "wins 53.5% of rounds", or "makes -0.0106 a round", with any interval."""
    unsure = ", but every round paid alike, so there is no telling how sure that is"
    ending = unsure if seat.error == inf else ""
    if seat.is_share:
        return f"wins {share_words(seat.payoff, 'of rounds', seat.payoff_interval, exact)}{ending}"
    words = f"makes {seat.payoff:+,.4f} a round"
    if not seat.payoff_interval:
        return words + ending
    low, high = seat.payoff_interval
    known = "" if exact is None else f"; exactly {exact:+,.4f}"
    return f"{words} (95% interval {low:+,.4f} to {high:+,.4f}{known})"


def _one_cell(cell: Cell | Odds) -> list[str]:
    exact = quick_exact(cell)
    return [
        f"{sentence(seat_words(place))}, which {policy_words(cell.described[place])},"
        f" {_makes(seat, exact.seats[place].payoff if exact else None)}."
        for place, seat in enumerate(cell.seats)
    ]


def _best(cells: Cells, best: Safest) -> list[str]:
    own = [cell for cell in cells if best.policy in (cell.policies[best.seat], cell.name)]
    worst = min((cell.seats[best.seat] for cell in own), key=lambda seat: seat.payoff)
    who = f"to hold on {best.policy}" if isinstance(best.policy, int) else best.policy
    kind, result = ("safest", "at worst it") if own[1:] else ("best", "it")
    lines = [
        f"For {seat_words(best.seat)} the {kind} policy here is {who}: {result} {_makes(worst)}."
    ]
    if best.rivals and worst.is_measured:
        lines.append(f"These rounds cannot rule out that {some_rules(best.rivals)} may be better.")
    elif best.rivals:
        lines.append(f"Just as good: {some_rules(best.rivals)}.")
    return lines


def seat_sentences(cells: Cells, best: Sequence[Safest]) -> list[str]:
    is_by_sight = any(isinstance(cell, Cell) and cell.possible is None for cell in cells)
    lines = _one_cell(cells[0]) if len(cells) == 1 else [s for b in best for s in _best(cells, b)]
    lines = lines or ["These policies cannot be ranked, since they met different opponents."]
    return lines + [BY_SIGHT] * is_by_sight
