"""The sentences around a table's figures, and which part of it they are about."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from twentyone.engine import Cell, Lead, Matchup, Move, Odds, Table
from twentyone.engine.basics import listing, plural, sentence
from twentyone.engine.rules import HUMAN, Label, policy_words, seat_words
from twentyone.engine.statistics import cell_of, pays_amounts, player_words, quick_exact
from twentyone.events import Seat

AnyTable = Table[Any]
EDGE_NOTE = "The dealer's edge is what the dealer earns a round, in % of the stake."
VARIANT_NOTE = (
    "A dealer without a threshold can see the player's total, which the game's rule does not"
    " allow. It is shown, but never ranked."
)
FITTED_NOTE = (
    "A ramp looks too good on the rounds that it was fitted to. So in these figures, each round"
    " has the stake of a ramp that was fitted to other rounds. The intervals are for what the ramp"
    " shown here would make in new rounds."
)
UNPAIRED_NOTE = "These rules met different draws, which makes them harder to tell apart."


def player_of(cell: Matchup | Lead) -> Label | None:
    """What an axis calls a cell's player."""
    if cell.name and cell.player not in (HUMAN, None):
        return f"{cell.name} ({cell.player})"
    return cell.name or cell.player


def counted(table: AnyTable) -> list[Any]:
    """The cells that have a rate to show."""
    return [cell for cell in table.cells if isinstance(cell, Odds) or cell.rounds]


def has_seats(table: AnyTable) -> bool:
    """Whether it is of a `Rules` game."""
    return any(cell.policies for cell in table.cells)


def is_grid(table: AnyTable) -> bool:
    """Whether players and dealers both vary, and nothing else does."""
    keys = [(player_of(cell), cell.dealer, cell.bound) for cell in counted(table)]
    return [len(set(axis)) > 1 for axis in zip(*keys, strict=True)] == [True, True, False]


def focus(table: AnyTable) -> Cell | Odds:
    """The cell that the answer is about, or else the most even one."""
    if top := table.verdict.safest if table.verdict else not table.swept and table.lead:
        return cell_of(table.cells, top)
    return min(counted(table), key=lambda cell: abs(cell.edge))  # type: ignore[no-any-return]


def best_cells(table: AnyTable) -> list[Any]:
    """The cell that is best for the player, and any that are as good."""
    best = cell_of(table.cells, table.lead).edge if table.lead else None
    return [cell for cell in counted(table) if cell.edge == best]


def title(table: AnyTable) -> str:
    """The game, and where the figures come from."""
    sizes = [cell.rounds + cell.left_out for cell in table.cells if isinstance(cell, Cell)]
    if not sizes:
        source = " Exact chances." if table.cells else ""
        if has_seats(table):
            source = " Exact values."
        elif any(map(pays_amounts, table.cells)):
            source = " Exact, for the first round of a fresh shoe."
    elif len(sizes) > 1 and len(set(sizes)) == 1:
        part = "pair of rules" if is_grid(table) else "row"
        part = "line-up" if has_seats(table) else part
        source = f" {plural(sizes[0], 'round')} for each {part}."
    else:
        source = f" {plural(sum(sizes), 'round')}."
    seed = "" if table.seed is None else f" Seed: {table.seed}"
    return f"{table.title or sentence(table.game)}.{source}{seed}"


def seating_clause(policies: Sequence[Label | None], name: str | None = None) -> str:
    """What each seat of a `Rules` game does, but for those that are `None`."""
    is_named = name and policies.count(HUMAN) == 1
    parts = [
        f"{seat_words(seat)} {f'is {name}' if is_named and each == HUMAN else policy_words(each)}"
        for seat, each in enumerate(policies)
        if each is not None
    ]
    if parts[1:]:
        parts[-1] = f"and {parts[-1]}"
    return ", ".join(parts)


def seating_words(policies: Sequence[Label | None], name: str | None = None) -> str:
    """The same as a sentence."""
    clause = seating_clause(policies, name)
    return clause and f"{sentence(clause)}."


def setup(table: AnyTable, cell: Cell | Odds) -> str:
    """Who plays in one cell, and by what rules."""
    if cell.policies:
        return seating_words(cell.described, cell.name)
    swept = (table.swept or "").replace("_", " ")
    parts = [] if cell.bound is None else [f"the {swept} is {cell.bound}"]
    if cell.player == HUMAN or (cell.name and cell.player is None):
        parts.append(f"{cell.name or 'a person'} plays")
    elif cell.player is not None:
        parts.append(f"{cell.name or 'the player'} {policy_words(cell.player)}")
    if cell.dealer is not None:
        parts.append(f"the dealer {policy_words(cell.dealer)}")
    return f"{sentence(', and '.join(parts))}." if parts else ""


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
    found = [_share_note(table, focus(table))] if table.by and counted(table) else []
    reasons = (
        cell.why_not_exact for cell in table.cells if isinstance(cell, Cell) and not cell.betting
    )
    found += [*dict.fromkeys(filter(None, reasons))]
    if has_seats(table):
        return found
    verdict = table.verdict
    if table.best_moves:
        found.append(_best_moves(table))
    elif verdict and verdict.reply and len(verdict.best) > 1:
        reply = verdict.reply
        close = f" That is about as good as {listing(reply.rivals)}." if reply.rivals else ""
        hardest = f"The hardest opponent for a dealer on {reply.dealer} is {player_words(reply)}."
        found.append(hardest + close)
    top = focus(table) if counted(table) else None
    example = top and (top.dealer if isinstance(top.dealer, int) else top.player)
    if isinstance(example, int) and example in table.shown_totals:
        found.append(
            "Rules go by the whole numbers that --player and --dealer take: to hold on"
            f" {example} is to hold on a total of {table.shown_totals[example]}."
        )
    if len(table.cells) > 1 and any(isinstance(cell.dealer, str) for cell in table.cells):
        found.append(VARIANT_NOTE)
    if verdict and not verdict.paired:
        found.append(UNPAIRED_NOTE)
    shows_exact = isinstance(top, Cell) and not (table.by or is_grid(table) or top.betting)
    if isinstance(top, Cell) and top.betting and top.betting.spread:
        found.append(FITTED_NOTE)
    if top and shows_exact and (exact := quick_exact(top)) and exact.caveat:
        found.append(exact.caveat)
    return found
