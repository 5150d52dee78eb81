"""The sentences around a table's figures, and which part of the table they are about."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from twentyone.engine import Cell, Move, Odds, Table
from twentyone.engine.rules import HUMAN, PLAYER, policy_words
from twentyone.engine.stats import BOUND, AnyCell, Matchup, quick_exact, someone_words
from twentyone.engine.text import listing, plural, sentence
from twentyone.events import Seat

AnyTable = Table[Any]
EDGE_NOTE = "The dealer's edge is what the dealer earns a round, in % of the stake."
VARIANT_NOTE = (
    "A dealer without a threshold can see the player's total, which the game's rule does not"
    " allow. It is shown, but never ranked."
)
FITTED_NOTE = (
    "A ramp looks too good on the rounds that it was fitted to. So in these figures, each round"
    " has the stake of a ramp that was fitted to other rounds."
)
UNPAIRED_NOTE = "These rules met different draws, which makes them harder to tell apart."


def counted(table: AnyTable) -> list[Any]:
    """The cells that have figures to show."""
    return [cell for cell in table.cells if cell.seats]


def varied_axes(table: AnyTable) -> list[int]:
    """The seats that have more than one policy, and the bound if there are several."""
    cells = counted(table)
    return [axis for axis in cells[0].axes if len({cell.rule(axis) for cell in cells}) > 1]


def axis_name(table: AnyTable, axis: int) -> str:
    """What a column or a chart calls that axis, such as "Dealer" or "Lower bound"."""
    name = str(table.swept).replace("_", " ") if axis == BOUND else table.scoring.seat_names[axis]
    return sentence(name)


def main_seat(table: AnyTable) -> int:
    """The seat whose payoff the figures are about: the dealer, or the first one that varies."""
    if table.scoring.dealer is not None:
        return table.scoring.dealer
    return max(PLAYER, next(iter(varied_axes(table)), PLAYER))


def grid_axes(table: AnyTable) -> tuple[int, int] | None:
    """The seats that go down and across, if the main seat and just one other vary."""
    axes, across = varied_axes(table), main_seat(table)
    if len(axes) != 2 or BOUND in axes or across not in axes or table.of:
        return None
    return next(axis for axis in axes if axis != across), across


def focus(table: AnyTable) -> AnyCell:
    """The cell that the answer is about, or else the most even one."""
    cells: list[AnyCell] = counted(table)
    if lead := next((lead for lead in table.best if lead.seat == table.scoring.dealer), None):
        return next(cell for cell in cells if cell.key == lead.cell.key)
    if table.best:
        return max(cells, key=lambda c: sum(c.rule(b.seat) == b.policy for b in table.best))
    return min(cells, key=lambda cell: abs(cell.edge))


def title(table: AnyTable) -> str:
    """The game, and where the figures come from."""
    sizes = [cell.rounds + cell.left_out for cell in table.cells if isinstance(cell, Cell)]
    if not sizes:
        basis = table.cells and table.cells[0].basis
        source = f" Exact, for {basis}." if basis else " Exact values." * bool(table.cells)
    elif len(sizes) > 1 and len(set(sizes)) == 1:
        part = "pair of rules" if counted(table) and grid_axes(table) else "row"
        source = f" {plural(sizes[0], 'round')} for each {part}."
    else:
        source = f" {plural(sum(sizes), 'round')}."
    seed = "" if table.seed is None else f" Seed: {table.seed}"
    return f"{table.title or sentence(table.game)}.{source}{seed}"


def seating_clause(cell: Matchup, leave_out: Sequence[int] = ()) -> str:
    """What each seat does, but for those that are left out or never have a choice."""
    parts = []
    for seat, policy in enumerate(cell.policies):
        name, who = cell.name if seat == cell.named_seat else None, cell.scoring.who(seat)
        if seat in leave_out:
            continue
        if policy == HUMAN or (name and policy is None):
            where = (
                f" in {who}" if cell.scoring.is_numbered(seat) and len(cell.policies) > 1 else ""
            )
            parts.append(f"{name or 'a person'} plays{where}")
        elif conduct := cell.conduct(seat):
            parts.append(f"{name or who} {conduct}")
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    return ", ".join(parts)


def setup(table: AnyTable, cell: Matchup, leave_out: Sequence[int] = ()) -> str:
    """Who plays in one cell, and by what rules, as a sentence."""
    parts = [seating_clause(cell, leave_out)]
    if cell.bound is not None and BOUND not in leave_out:
        parts.insert(0, f"the {axis_name(table, BOUND).lower()} is {cell.bound}")
    words = ", and ".join(filter(None, parts))
    return words and f"{sentence(words)}."


def condition(table: AnyTable) -> str:
    """Which rounds count, if not all do."""
    if not table.where:
        return ""
    words = f"Only rounds with {' and '.join(table.where)} count"
    if len(table.cells) != 1:
        return f"{words}."
    cell = table.cells[0]
    if isinstance(cell, Odds):
        return f"{words}: {100 * float(cell.share):.4g}% of all."
    share = cell.rounds / max(1, cell.rounds + cell.left_out)
    return f"{words}: {cell.rounds:,}, or {100 * share:.4g}% of all."


def _totals_words(table: AnyTable, totals: Iterable[int]) -> str:
    return listing(totals, lambda total: table.shown_totals.get(total, str(total)))


def _best_moves(table: AnyTable) -> str:
    assert table.best_moves
    best = table.best_moves
    words = {Move.DRAW: "go on with", Move.HOLD: "hold on", None: "it depends on more at"}
    moves = groupby(sorted(best.moves, key=lambda total: best.moves[total] or "~"), best.moves.get)
    parts = [f"{words[move]} {_totals_words(table, totals)}" for move, totals in moves]
    against = "" if best.dealer is None else f" against a dealer who {policy_words(best.dealer)}"
    return f"The player's best moves{against}: {'; '.join(parts) or 'there is never a choice'}."


def _share_note(table: AnyTable, cell: Cell | Odds) -> str:
    """What a group's share is a share of."""
    words = f"A share is of {'these' if table.where else 'all'} rounds"
    whole = cell.rounds if isinstance(cell, Cell) else 1
    turns = sum(cell.totals.get(Seat.DEALER, {}).values()) / whole
    if turns < 1 and any(name.startswith("dealer_") for name in table.by):
        return (
            f"{words}. In {float(1 - turns):.0%} the dealer has no turn, and"
            ' --where "dealer_total>0" leaves those out.'
        )
    return f"{words}."


def notes(table: AnyTable) -> list[str]:
    """What a reader should know besides the answer."""
    if not counted(table):
        return []
    top, verdict, dealer = focus(table), table.verdict, table.scoring.dealer
    found = [_share_note(table, top)] if table.by else []
    measured = [cell for cell in table.cells if isinstance(cell, Cell)]
    found += filter(None, dict.fromkeys(c.why_not_exact for c in measured if not c.betting))
    if table.best_moves:
        found.append(_best_moves(table))
    elif verdict and not table.of and (reply := verdict.reply) and len(verdict.best) > 1:
        close = f" That is about as good as {listing(reply.rivals)}." if reply.rivals else ""
        hardest = someone_words(reply.cell, PLAYER)
        found.append(f"The hardest opponent for a dealer on {reply.dealer} is {hardest}.{close}")
    example = top.dealer if isinstance(top.dealer, int) else top.player
    if isinstance(example, int) and example in table.shown_totals:
        found.append(
            "Rules go by the whole numbers that --player and --dealer take: to hold on"
            f" {example} is to hold on a total of {table.shown_totals[example]}."
        )
    if dealer in varied_axes(table) and any(isinstance(cell.dealer, str) for cell in table.cells):
        found.append(VARIANT_NOTE)
    if verdict and not (verdict.paired or table.of):
        found.append(UNPAIRED_NOTE)
    if isinstance(top, Cell) and top.betting:
        found += [FITTED_NOTE] * bool(top.betting.spread)
    elif measured and not (table.by or grid_axes(table)) and (exact := quick_exact(top)):
        found += filter(None, [exact.caveat] * (not table.of))
    return found
