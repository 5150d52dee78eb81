"""What a table comes down to, in the words that screens, reports, notebooks and JSON show."""

from collections.abc import Sequence
from math import comb, hypot, inf

from ..rules import HUMAN, PLAYER, Label, part_words
from ..text import listing, plural, sentence
from .cells import BOUND, AnyCell, Cell, Group, GroupOdds, Matchup, quick_exact
from .intervals import Z95, Interval, critical_z
from .units import RATE, Unit, unit_of
from .verdict import Lead, Verdict

Cells = Sequence[AnyCell]
AnyGroup = Group | GroupOdds
SEEN_ONLY = "The intervals go by the payoffs seen; the game may have rarer ones."


def unit_for(cells: Cells) -> Unit:
    """The unit that suits the mean payoffs of these cells and of their groups."""
    parts = (part for cell in cells for part in (cell, *cell.groups))
    return unit_of(cells[0].scoring, (seat.payoff for part in parts for seat in part.seats))


def _wins(cell: AnyCell, seat: int = PLAYER) -> str:
    """How often a seat wins in a game of even money, where one's loss is the other's win."""
    rate = "loss" if seat else "win"
    interval, known = (
        getattr(cell, f"{rate}_interval", None),
        getattr(quick_exact(cell), rate, None),
    )
    return RATE.result(getattr(cell, rate), interval, known)


def _result(cell: AnyCell, seat: int, unit: Unit) -> str:
    """What a seat wins, earns or makes a round."""
    own, exact = cell.seats[seat], quick_exact(cell)
    if _has_wins(cell) and len(cell.seats) == 1:
        return _wins(cell)
    known = exact.seats[seat].payoff if exact and not exact.caveat else None
    words = unit.result(own.payoff, own.payoff_interval, known)
    if own.error == inf:
        return f"{words}, but every round paid alike, so there is no telling how sure that is"
    return words


def _has_wins(cell: AnyCell) -> bool:
    return cell.scoring.is_even_money and cell.win is not None


def someone_words(cell: Matchup, seat: int) -> str:
    """Whoever has that seat, such as "a player who holds on 18", "Ada" or "seat 2, which ..."."""
    name, conduct = cell.name if seat == cell.named_seat else None, cell.conduct(seat)
    if cell.policies[seat] == HUMAN or not conduct:
        return name or ("the person who played" if conduct else cell.scoring.who(seat))
    if name or not (who := cell.scoring.who(seat)).startswith("the "):
        return f"{name}, who {conduct}" if name else f"{who}, which {conduct}"
    return f"a {cell.scoring.seat_names[seat]} who {conduct}"


def some_rules(rules: Sequence[Label]) -> str:
    words = listing(rules)
    if len(words) <= 50 or len(rules) < 4:
        return words
    return f"{listing(rules[:2])} or {len(rules) - 2:,} others"


def _doubts(lead: Lead) -> list[str]:
    """Which other rules may be better, and which are as good."""
    lines = []
    if close := lead.unsure_of:
        more = f"; about {lead.rounds_to_settle:,} would" if lead.rounds_to_settle else ""
        lines.append(f"These rounds cannot rule out that {some_rules(close)} may be better{more}.")
    if lead.level:
        seen = " in every round here" if isinstance(lead.cell, Cell) else ""
        lines.append(f"Just as good{seen}: {some_rules(lead.level)}.")
    return lines


def pick_words(lead: Lead, swept: str | None = None) -> str:
    """The sentence that names the best rule."""
    who = lead.cell.scoring.who(lead.seat)
    if lead.axis == BOUND:
        return f"The best {str(swept).replace('_', ' ')} is {lead.policy}."
    if isinstance(lead.policy, int):
        return f"{sentence(who)} should hold on {lead.policy}."
    if lead.policy == lead.cell.policies[lead.seat]:
        kind = "safest" if lead.opponents > 1 else "best"
        return f"For {who} the {kind} policy here is {lead.policy}."
    return f"The best result goes to {lead.policy}."


def _best_policy(lead: Lead, unit: Unit) -> list[str]:
    cell, seat, who = lead.cell, lead.seat, lead.cell.scoring.who(lead.seat)
    opening, wins = "That", ""
    if lead.opponents > 1:
        opening = "Against its hardest opponent here, that"
    elif len(cell.seats) == 2:
        opening = f"Against {someone_words(cell, 1 - seat)}, that"
    if _has_wins(cell) and len(cell.seats) == 2:
        wins = f", and {who} {_wins(cell, seat)}"
    lines = [pick_words(lead), f"{opening} {_result(cell, seat, unit)}{wins}."]
    if lead.margin and seat != cell.scoring.dealer:
        margin = unit.size(lead.margin, lead.margin_interval)
        lines.append(f"That beats the next best, {lead.runner_up}, by {margin}.")
    return lines + _doubts(lead)


def _best_bound(cells: Cells, lead: Lead, setting: str, unit: Unit) -> list[str]:
    top, last, who = lead.cell, cells[-1], cells[0].scoring.who(PLAYER)
    worst = (
        [] if last.edge == top.edge else [f"At {last.bound}, {who} {_result(last, PLAYER, unit)}."]
    )
    unbeaten = [cell for cell in cells if cell.win == 1]
    if len(unbeaten) < 2:
        best = f"The best {setting} is {top.bound}: {who} {_result(top, PLAYER, unit)}."
        return [best, *_doubts(lead), *worst]
    sure = [cell for cell in unbeaten if (exact := quick_exact(cell)) and exact.win == 1]
    named, does = (sure, "always wins") if len(sure) > 1 else (unbeaten, "won every round")
    bounds = [cell.bound or 0 for cell in named]
    is_from_one = bounds == [*range(1, len(bounds) + 1)]
    which = f"up to {bounds[-1]}" if is_from_one else f"among {listing(bounds)}"
    return [f"Every {setting} {which} {does}.", *worst]


def group_words(group: AnyGroup) -> str:
    return " and ".join(f"{name} is {value_words(value)}" for name, value in group.key.items())


def value_words(value: object) -> str:
    """A field's value, as a screen shows it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else part_words(value)[:40]


def _too_small(groups: Sequence[AnyGroup]) -> list[str]:
    """Names the groups whose figures go beyond the best or the worst, but not surely so."""
    if not groups:
        return []
    names, values = zip(*(each for group in groups for each in group.key.items()), strict=True)
    if len(names) == len(groups) and all(type(value) is int for value in values):
        which = f"where {names[0]} is {some_rules(values)}"
    else:
        others = f", and {plural(len(groups) - 1, 'other group')}" if len(groups) > 1 else ""
        which = f"where {group_words(groups[0])}{others}"
    return [f"Left out as too small to judge: the rounds {which}."]


def _best_group(cell: AnyCell, unit: Unit) -> list[str]:
    """The groups that surely do best and worst, so that a handful of rounds cannot stand out."""
    groups: Sequence[AnyGroup] = cell.groups
    by_wins = _has_wins(cell)

    def figure(group: AnyGroup) -> float:
        return float(group.win or 0) if by_wins else float(group.mean)

    def ends(group: AnyGroup) -> Interval:
        if isinstance(group, GroupOdds):
            return Interval(figure(group), figure(group))
        return (
            group.win_interval
            if by_wins
            else group.seats[PLAYER].payoff_interval or Interval(-inf, inf)
        )

    best, worst = max(groups, key=lambda g: ends(g).low), min(groups, key=lambda g: ends(g).high)
    if figure(best) <= figure(worst):
        return []
    most, least = (
        f"where {group_words(each)} ({(RATE if by_wins else unit).figure(figure(each), 1)})"
        for each in (best, worst)
    )
    lines = [f"{sentence(cell.scoring.who(PLAYER))} does best {most}, and worst {least}."]
    if by_wins:
        lines = [f"Wins are most common {most}, and least {least}."]
    error = hypot(*(ends(each).high - ends(each).low for each in (best, worst))) / (2 * Z95)
    if figure(best) - figure(worst) <= critical_z(comb(len(groups), 2)) * error:
        lines.append("With so few rounds, that gap may be chance.")
    return lines + _too_small([g for g in groups if not figure(worst) <= figure(g) <= figure(best)])


def _one_cell(cell: AnyCell, has_conditions: bool, unit: Unit) -> list[str]:
    scoring, seats, lines = cell.scoring, [*range(len(cell.seats))], []
    if _has_wins(cell) and not scoring.is_numbered(PLAYER):
        lines, seats = [f"{scoring.who(PLAYER)} {_wins(cell)}."], [] if cell.groups else seats[1:]
    elif scoring.dealer is not None and len(seats) == 2:  # what the one earns, the other loses
        seats = [scoring.dealer]
    for seat in seats:
        is_described = scoring.is_numbered(seat) and cell.conduct(seat)
        which = f", which {cell.conduct(seat)}," if is_described else ""
        lines.append(f"{scoring.who(seat)}{which} {_result(cell, seat, unit)}.")
    lines[0] = f"Among those rounds, {lines[0]}" if has_conditions else lines[0]
    return [*map(sentence, lines), *(_best_group(cell, unit) if cell.groups else ())]


def concluding_sentences(
    cells: Cells,
    leads: Sequence[Lead],
    verdict: Verdict | None,
    swept: str | None,
    has_conditions: bool,
) -> list[str]:
    """The sentences about cells that have figures. Each best rule comes with its opponent."""
    unit, lines = unit_for(cells), []
    for lead in leads:
        if lead.axis == BOUND:
            lines += _best_bound(cells, lead, str(swept).replace("_", " "), unit)
        else:
            lines += _best_policy(lead, unit)
    if len(cells) == 1:
        lines = _one_cell(cells[0], has_conditions, unit)
    elif verdict and not leads:
        lines = ["No dealer rule comes out best, since fewer than two of them met every player."]
    elif not leads:
        lines = ["These rules cannot be ranked: that takes two that met the same opponents."]
        lines += ["A dealer's rule is a threshold."] * (cells[0].scoring.dealer is not None)
    measured = [cell for cell in cells if isinstance(cell, Cell)]
    if bets := [(someone_words(cell, PLAYER), cell.betting) for cell in measured if cell.betting]:
        lines += bets[0][1].conclusion(bets)
    return lines + [SEEN_ONLY] * any(cell.scoring.goes_by_payoffs_seen for cell in measured)
