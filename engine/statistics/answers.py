"""A table's `answer`. It is a value in JSON, so its wording stays as scripts know it.

What people read is in `conclusions.py`.
"""

from collections.abc import Sequence

from twentyone.events import Seat

from ..basics import listing, plural
from .cells import Cell, Matchup, Odds
from .conclusions import Cells, Wording, unsure_of
from .verdict import Lead, Verdict, cell_of

UNPAIRED = (
    "The comparison is unpaired, at least in part: it uses each log's counts, not"
    " round-by-round differences, so it is less sharp than a sweep or a what-if."
)


def _who(cell: Matchup | Lead) -> str:
    """The player of a cell, as a phrase."""
    if isinstance(cell.player, int):
        return f"a player who holds on {cell.player}"
    return cell.name or f"the player '{cell.player}'"


def _edge_words(cell: Cell | Odds) -> str:
    """An edge with its interval."""
    if isinstance(cell, Odds):
        return f"{float(cell.edge):+.6f}"
    low, high = cell.edge_interval
    return f"{cell.edge:+.4f} (95%: {low:+.4f} to {high:+.4f})"


def _doubt(subject: str, pick: Lead) -> list[str]:
    """A sentence on the rules that a pick has not been separated from, if there are any."""
    parts = []
    if close := unsure_of(pick):
        parts.append(f"too close to call against {listing(close)}")
        if pick.rounds_to_settle:
            parts[0] += f" (about {pick.rounds_to_settle:,} rounds would settle it)"
    if pick.level:
        parts.append(f"level with {listing(pick.level)}")
    return [f"{subject} is {', and '.join(parts)}."] if parts else []


def _best_dealer(cells: Cells, verdict: Verdict) -> list[str]:
    safest, reply = verdict.safest, verdict.reply
    notes = [] if verdict.paired else [UNPAIRED]
    if not (safest and reply):
        return ["No dealer rule is the safest: fewer than two of them met every player.", *notes]
    edge = _edge_words(cell_of(cells, safest))
    if len(verdict.best) == 1:
        best = (
            f"Against {_who(safest)}, the best dealer rule here is to hold on {safest.dealer},"
            f" with an edge of {edge} a round."
        )
    else:
        response = f"to hold on {reply.player}" if isinstance(reply.player, int) else _who(reply)
        best = (
            f"The safest dealer rule is to hold on {safest.dealer}: its edge is {edge} a round"
            f" against the player's best reply here, which is {response}."
        )
    return [best, *_doubt("That rule", safest), *_doubt("That reply", reply), *notes]


def _rates(cell: Cell | Odds) -> str:
    if isinstance(cell, Odds):
        return f"wins {float(cell.win or 0):.4%} of rounds"
    low, high = cell.win_interval
    return f"wins {cell.win:.2%} (95%: {low:.2%} to {high:.2%}) of {plural(cell.rounds, 'round')}"


def _edge_lines(cell: Cell | Odds) -> list[str]:
    has_dealer = Seat.DEALER in cell.totals
    return [f"The dealer's edge is {_edge_words(cell)} a round."] if has_dealer else []


def _best_bound(cells: Cells, lead: Lead, setting: str) -> list[str]:
    top, last = cell_of(cells, lead), cells[-1]
    worst = [] if last is top else [f"At {last.bound}, the player {_rates(last)}."]
    best = f"The best {setting} here is {top.bound}: it {_rates(top)}."
    return [best, *_doubt("That", lead), *worst]


def _best_player(cells: Cells, lead: Lead) -> list[str]:
    top = cell_of(cells, lead)
    against = "" if top.dealer is None else f" against the dealer rule {top.dealer}"
    best = f"The best result here{against} is that of {_who(top)}, who {_rates(top)}."
    return [best, *_doubt("That", lead), *_edge_lines(top)]


def _one_cell(cell: Cell | Odds, where: Sequence[str]) -> list[str]:
    return [f"The player {_rates(cell)}.", *_edge_lines(cell)]


FOR_SCRIPTS = Wording(_best_dealer, _best_bound, _best_player, _one_cell)
