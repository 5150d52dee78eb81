"""A table's `answer`. It is a value in JSON, so its wording stays as scripts know it.

What people read is in `conclusions.py`.
"""

from twentyone.events import Seat

from ..basics import listing, plural
from .cells import Cell, Matchup, Odds
from .findings import Findings, cell_of
from .verdict import Lead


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


def _doubt(pick: Lead) -> str:
    """Which rules a pick has not been separated from; empty if there are none."""
    parts = []
    if close := [rule for rule in pick.rivals if rule not in pick.level]:
        parts.append(f"too close to call against {listing(close)}")
        if pick.rounds_to_settle:
            parts[0] += f" (about {pick.rounds_to_settle:,} rounds would settle it)"
    if pick.level:
        parts.append(f"level with {listing(pick.level)}")
    return ", and ".join(parts)


def _verdict(table: Findings) -> list[str]:
    assert table.verdict
    best, safest, reply = table.verdict.best, table.verdict.safest, table.verdict.reply
    if not (safest and reply):
        return ["No dealer rule is the safest: fewer than two of them met every player."]
    edge = _edge_words(cell_of(table, safest))
    if len(best) == 1:
        lines = [
            f"Against {_who(safest)}, the best dealer rule here is to hold on {safest.dealer},"
            f" with an edge of {edge} a round."
        ]
    else:
        response = f"to hold on {reply.player}" if isinstance(reply.player, int) else _who(reply)
        lines = [
            f"The safest dealer rule is to hold on {safest.dealer}: its edge is {edge} a round"
            f" against the player's best reply here, which is {response}."
        ]
    if safest.rivals:
        lines.append(f"That rule is {_doubt(safest)}.")
    if reply.rivals:
        lines.append(f"That reply is {_doubt(reply)}.")
    return lines


def _rates(cell: Cell | Odds) -> str:
    if isinstance(cell, Odds):
        return f"wins {float(cell.win or 0):.4%} of rounds"
    low, high = cell.win_interval
    return f"wins {cell.win:.2%} (95%: {low:.2%} to {high:.2%}) of {plural(cell.rounds, 'round')}"


def _edge_lines(cell: Cell | Odds) -> list[str]:
    return (
        [f"The dealer's edge is {_edge_words(cell)} a round."] if Seat.DEALER in cell.totals else []
    )


def _lead(table: Findings) -> list[str]:
    lead, last = table.lead, table.cells[-1]
    assert lead
    top = cell_of(table, lead)
    if table.swept and table.cells[0].bound != last.bound:
        lines = [f"The best {table.swept.replace('_', ' ')} here is {top.bound}: it {_rates(top)}."]
        after = [] if last is top else [f"At {last.bound}, the player {_rates(last)}."]
    else:
        against = "" if top.dealer is None else f" against the dealer rule {top.dealer}"
        lines = [f"The best result here{against} is that of {_who(top)}, who {_rates(top)}."]
        after = _edge_lines(top)
    return lines + ([f"That is {_doubt(lead)}."] if lead.rivals else []) + after


def answer(table: Findings) -> str:
    """What the table says. It names an opponent wherever it names a best rule."""
    cells = table.cells
    if not cells:
        return "There are no rounds to count."
    if table.verdict:
        unpaired = (
            "The comparison is unpaired, at least in part: it uses each log's counts, not"
            " round-by-round differences, so it is less sharp than a sweep or a what-if."
        )
        return " ".join(_verdict(table) + ([] if table.verdict.paired else [unpaired]))
    if table.lead:
        return " ".join(_lead(table))
    if len(cells) == 1:
        return " ".join([f"The player {_rates(cells[0])}.", *_edge_lines(cells[0])])
    return "These rules cannot be ranked: that takes two dealer thresholds against one player."
