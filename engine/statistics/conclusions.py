"""What a table comes down to, in the words that screens, reports and notebooks show.

Every edge is in percent of the stake.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb, hypot, inf, sqrt
from typing import NamedTuple

from twentyone.events import Seat

from ..basics import listing, plural
from ..rules import HUMAN, Label, part_words, policy_words
from .betting import Betting
from .cells import Cell, Matchup, Odds, pays_amounts, quick_exact
from .groups import Group, GroupOdds
from .intervals import Interval, critical_z, mean_estimate
from .rates import results_of
from .verdict import Lead, Verdict, cell_of

Cells = Sequence[Cell | Odds]
AnyGroup = Group | GroupOdds
Exact = Fraction | float | None


class Wording(NamedTuple):
    """The sentences for each thing that a table can find. `Table` chooses which one applies."""

    best_dealer: Callable[[Cells, Verdict], list[str]]
    best_bound: Callable[[Cells, Lead, str], list[str]]
    best_player: Callable[[Cells, Lead], list[str]]
    one_cell: Callable[[Cell | Odds, Sequence[str]], list[str]]


def decimals(interval: Interval | None) -> int:
    """How many decimals of a percentage mean something, given its interval."""
    width = 100 * (interval.high - interval.low) if interval else 0.1
    return 1 if width > 0.2 else 2 if width > 0.02 else 3


def share_words(value: float, of: str, interval: Interval | None, exact: Exact = None) -> str:
    """Such as "8.3% of the stake (95% interval 8.2 to 8.5; exactly 8.19)"."""
    digits = min(3, decimals(interval) + (0 < value < 0.01))
    words = f"{float(value):.{digits}%} {of}"
    if interval is None:
        return words
    low, high = (f"{100 * end:.{digits}f}" for end in interval)
    known = "" if exact is None else f"; exactly {100 * float(exact):.{digits + 1}f}"
    return f"{words} (95% interval {low} to {high}{known})"


def open_interval_words(interval: Interval) -> str:
    """Such as "900 to 1,400", or "900 or more" if it ends at infinity."""
    return f"{interval.low:,.0f} " + (
        "or more" if interval.high == inf else f"to {interval.high:,.0f}"
    )


def _wins(part: Cell | Odds, rate: str = "win") -> str:
    """How often the player wins, or with the rate "loss", how often the dealer does."""
    interval = getattr(part, f"{rate}_interval") if isinstance(part, Cell) else None
    known = getattr(quick_exact(part), rate, None)
    return f"wins {share_words(float(getattr(part, rate) or 0), 'of rounds', interval, known)}"


def _earns(cell: Cell | Odds, seat: Seat = Seat.DEALER) -> str:
    """What the seat earns or loses a round."""
    sign, exact = -1 if cell.edge < 0 else 1, quick_exact(cell)
    ends = sorted(sign * end for end in cell.edge_interval) if isinstance(cell, Cell) else None
    verb = "earns" if (sign > 0) == (seat == Seat.DEALER) else "loses"
    interval = Interval(*ends) if ends else None
    known = sign * exact.edge if exact and not exact.caveat else None
    amount = share_words(float(sign * cell.edge), "of the stake a round", interval, known)
    return f"{verb} {amount}"


def player_words(cell: Matchup | Lead) -> str:
    """The player of a cell, as a phrase."""
    if cell.player == HUMAN or cell.player is None:
        return cell.name or ("the person who played" if cell.player else "the player")
    return f"{cell.name + ',' if cell.name else 'a player'} who {policy_words(cell.player)}"


def unsure_of(pick: Lead) -> list[Label]:
    return [rule for rule in pick.rivals if rule not in pick.level]


def _doubts(pick: Lead) -> list[str]:
    """Which other rules may be as good, and which are."""
    lines = []
    if close := unsure_of(pick):
        more = f"; about {pick.rounds_to_settle:,} would" if pick.rounds_to_settle else ""
        lines.append(f"These rounds cannot rule out that {some_rules(close)} may be better{more}.")
    if pick.level:
        lines.append(f"Just as good: {some_rules(pick.level)}.")
    return lines


def some_rules(rules: Sequence[Label]) -> str:
    words = listing(rules)
    if len(words) <= 50 or len(rules) < 4:
        return words
    return f"{listing(rules[:2])} or {len(rules) - 2:,} others"


def _best_dealer(cells: Cells, verdict: Verdict) -> list[str]:
    if not (safest := verdict.safest):
        return ["No dealer rule comes out best, since fewer than two of them met every player."]
    cell = cell_of(cells, safest)
    opponent = "its hardest opponent here" if len(verdict.best) > 1 else player_words(safest)
    wins = "" if pays_amounts(cell) else f", and the dealer {_wins(cell, 'loss')}"
    lines = [
        f"The dealer should hold on {safest.dealer}.",
        f"Against {opponent}, that {_earns(cell)}{wins}.",
    ]
    return lines + _doubts(safest)


def _best_bound(cells: Cells, lead: Lead, setting: str) -> list[str]:
    top, last = cell_of(cells, lead), cells[-1]
    worst = [] if last.edge == top.edge else [f"At {last.bound}, the player {_wins(last)}."]
    unbeaten = [cell for cell in cells if cell.win == 1]
    if len(unbeaten) < 2:
        best = f"The best {setting} is {top.bound}: the player {_wins(top)}."
        return [best, *_doubts(lead), *worst]
    sure = [cell for cell in unbeaten if (exact := quick_exact(cell)) and exact.win == 1]
    named, does = (sure, "always wins") if sure[1:] else (unbeaten, "won every round")
    bounds = [cell.bound or 0 for cell in named]
    is_from_one = bounds == [*range(1, len(bounds) + 1)]
    which = f"up to {bounds[-1]}" if is_from_one else f"among {listing(bounds)}"
    return [f"Every {setting} {which} {does}.", *worst]


def _best_player(cells: Cells, lead: Lead) -> list[str]:
    top = cell_of(cells, lead)
    against = "" if top.dealer is None else f" against a dealer who {policy_words(top.dealer)}"
    result = _earns(top, Seat.PLAYER) if pays_amounts(top) else _wins(top)
    lines = [f"The best result{against} goes to {player_words(top)}. That player {result}."]
    if lead.margin:
        margin = share_words(lead.margin, "of the stake a round", lead.margin_interval)
        lines.append(f"That beats the next best, {lead.runner_up}, by {margin}.")
    return lines + _doubts(lead)


def group_words(group: AnyGroup) -> str:
    return " and ".join(f"{name} is {value_words(value)}" for name, value in group.key.items())


def value_words(value: object) -> str:
    """A field's value, as a screen shows it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else part_words(value)[:40]


def _too_small(groups: Sequence[AnyGroup]) -> list[str]:
    """Names the groups whose figures go beyond the best or the worst, but from too few rounds."""
    if not groups:
        return []
    names, values = zip(*(each for group in groups for each in group.key.items()), strict=True)
    if len(names) == len(groups) and all(type(value) is int for value in values):
        which = f"where {names[0]} is {some_rules(values)}"
    else:
        others = f", and {plural(len(groups) - 1, 'other group')}" if groups[1:] else ""
        which = f"where {group_words(groups[0])}{others}"
    return [f"Left out as too small to judge: the rounds {which}."]


def _best_group(groups: Sequence[AnyGroup]) -> list[str]:
    """The groups that surely win most and least, so that a handful of rounds cannot stand out."""

    def bound(group: AnyGroup, end: int) -> float:
        return group.win_interval[end] if isinstance(group, Group) else float(group.win)

    best, worst = max(groups, key=lambda g: bound(g, 0)), min(groups, key=lambda g: bound(g, 1))
    if best.win == worst.win:
        return []
    lines = [
        f"Wins are most common where {group_words(best)} ({float(best.win):.1%}), and least where"
        f" {group_words(worst)} ({float(worst.win):.1%})."
    ]
    if isinstance(best, Group) and isinstance(worst, Group):
        error = hypot(*(sqrt(0.25 / group.rounds) for group in (best, worst)))  # at its largest
        if best.win - worst.win <= critical_z(comb(len(groups), 2)) * error:
            lines.append("With so few rounds, that gap may be chance.")
    return lines + _too_small([each for each in groups if not worst.win <= each.win <= best.win])


def _best_paid_group(groups: Sequence[Group]) -> list[str]:
    """The same by the mean result, in a game that pays different amounts."""
    z = critical_z(max(1, comb(len(groups), 2)))

    def bound(group: Group, sign: int) -> float:
        mean, error = mean_estimate(results_of(group))
        return mean + sign * z * error

    best, worst = max(groups, key=lambda g: bound(g, -1)), min(groups, key=lambda g: bound(g, 1))
    if best.edge >= worst.edge:
        return []
    error = hypot(*(mean_estimate(results_of(group))[1] for group in (best, worst)))
    lines = [
        f"The player does best where {group_words(best)} ({0 - best.edge:+.1%} a round), and"
        f" worst where {group_words(worst)} ({0 - worst.edge:+.1%})."
    ]
    if worst.edge - best.edge <= z * error:
        lines.append("With so few rounds, that gap may be chance.")
    return lines + _too_small([each for each in groups if not best.edge <= each.edge <= worst.edge])


def betting_words(betting: Betting) -> str:
    low, high = betting.result_interval
    found = f"The best ramp for a spread of {betting.spread} is {betting.ramp}. "
    return (
        f"{found if betting.spread else ''}With these bets, which average {betting.mean_bet:.2f},"
        f" the player makes {betting.result_per_round:+.4f} stakes a round (95% interval"
        f" {low:+.4f} to {high:+.4f}), with a standard deviation of {betting.deviation:.2f}."
    )


def best_betting_words(cells: Cells) -> list[str]:
    """What to add to the sentences about several cells, which are about flat bets."""
    bets = [(cell, cell.betting) for cell in cells if isinstance(cell, Cell) and cell.betting]
    if not bets[1:]:
        return []
    (cell, best), (_, second), *_ = sorted(bets, key=lambda pair: -(pair[1].score or 0))
    if not best.score_interval:
        return ["That is with flat bets. With the bets asked about, no player shows a gain."]
    low, high = best.score_interval
    is_close = (second.score_interval.high if second.score_interval else 0) >= low
    return [
        f"That is with flat bets. With the bets asked about, the best score goes to"
        f" {player_words(cell)}: {best.score:,.1f} (95% interval {low:,.1f} to {high:,.1f}).",
        *["Its interval overlaps that of the next best."] * is_close,
    ]


def _one_cell(cell: Cell | Odds, where: Sequence[str]) -> list[str]:
    opening = "Among those rounds, the" if where else "The"
    if pays_amounts(cell):
        lines = [f"{opening} dealer {_earns(cell)}."]
        if isinstance(cell, Cell):
            lines += _best_paid_group(cell.groups) if cell.groups else []
            lines += [betting_words(cell.betting)] if cell.betting else []
        return lines
    lines = [f"{opening} player {_wins(cell)}."]
    if cell.groups:
        return lines + _best_group(cell.groups)
    return lines + ([f"The dealer {_earns(cell)}."] if Seat.DEALER in cell.totals else [])


FOR_PEOPLE = Wording(_best_dealer, _best_bound, _best_player, _one_cell)
