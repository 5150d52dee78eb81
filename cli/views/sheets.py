"""A table's figures as rows of text, which the terminal and the page both show."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from twentyone.engine import Cell, Odds, Table
from twentyone.engine.basics.phrases import listing
from twentyone.engine.games.policies import Label
from twentyone.engine.statistics.cells import Matchup, quick_exact
from twentyone.engine.statistics.intervals import Interval
from twentyone.engine.statistics.words import doubt

AnyTable = Table[Any]
VARIANT_NOTE = (
    "A dealer without a threshold can see the player's total, which the game's constant rule does"
    " not. It is shown as a variant, and is never ranked."
)


class Sheet(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def sheet_of(title: str, rows: list[dict[str, str]]) -> Sheet:
    """The rows without any column that is blank throughout."""
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    return Sheet(title, columns, [[row[column] for column in columns] for row in rows])


def settings_words(rules: Mapping[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in rules.items())


def sentence(text: str) -> str:
    """The text with a capital first letter. Names further on keep theirs."""
    return text[:1].upper() + text[1:]


def title(table: AnyTable) -> str:
    return sentence(table.game) + (f" ({settings_words(table.rules)})" if table.rules else "")


def player_of(cell: Matchup) -> Label | None:
    """What an axis calls a cell's player."""
    return f"{cell.name} ({cell.player or 'player'})" if cell.name else cell.player


def is_grid(table: AnyTable) -> bool:
    """Whether players and dealers both vary, and nothing else does."""
    axes = zip(*((player_of(cell), cell.dealer, cell.bound) for cell in table.cells), strict=True)
    return [len(set(axis)) > 1 for axis in axes] == [True, True, False]


def has_variants(table: AnyTable) -> bool:
    return len(table.cells) > 1 and any(isinstance(cell.dealer, str) for cell in table.cells)


def _figure(value: float | Fraction | None, style: str) -> str:
    return "" if value is None else format(float(value), style)


def _interval(interval: Interval | None, style: str) -> str:
    return f"{interval.low:{style}} to {interval.high:{style}}" if interval else ""


def _measure(
    cell: Cell | Odds, name: str, style: str, exact_style: str, *seat: object
) -> list[str]:
    """A rate as measured, its interval, and its exact value; each blank if there is none."""

    def value(source: object, attribute: str) -> Any:
        found = getattr(source, attribute, None)
        return found(*seat) if found and seat else found

    rate = f"{name}_rate" if seat else name
    measured = cell if isinstance(cell, Cell) else None
    return [
        _figure(value(measured, rate), style),
        _interval(value(measured, f"{name}_interval"), style),
        _figure(value(quick_exact(cell), rate), exact_style),
    ]


def rates(table: AnyTable, cell: Cell | Odds) -> Sheet:
    """Every rate of one cell."""
    lines = {
        f"Player {verb}": _measure(cell, name, ".2%", ".4%")
        for name, verb in (("win", "wins"), ("tie", "ties"), ("loss", "loses"))
    }
    if table.has_dealer:
        lines["Dealer's edge"] = _measure(cell, "edge", "+.4f", "+.6f")
    for seat in cell.totals:
        lines[f"{seat.capitalize()} busts"] = _measure(cell, "bust", ".2%", ".4%", seat)
    if isinstance(cell, Cell):
        for seat, draws in (cell.draws or {}).items():
            lines[f"{seat.capitalize()} draws a round"] = [f"{draws / cell.rounds:.3f}", "", ""]
    columns = ("", "Measured", "95% interval", "Exact")
    rows = [
        dict(zip(columns, [name, *line], strict=True)) for name, line in lines.items() if any(line)
    ]
    return sheet_of(sentence(settings_words(table.heading(cell))), rows)


def _counts(cell: Cell | Odds) -> dict[str, str]:
    names = ("wins", "ties", "losses") if isinstance(cell, Cell) else ()
    return {name.capitalize(): f"{getattr(cell, name):,}" for name in names}


def cell_list(table: AnyTable, name: str) -> Sheet:
    """One row a cell, with its "win" rate or its "edge"."""
    styles = ("+.4f", "+.4f") if name == "edge" else (".2%", ".2%")
    swept = sentence((table.swept or "bound").replace("_", " "))
    heading = "Edge" if name == "edge" else "Win rate"
    rows = []
    for cell in table.cells:
        place = {"Player": player_of(cell), "Dealer": cell.dealer, swept: cell.bound}
        figures = zip(
            (heading, "95% interval", "Exact"), _measure(cell, name, *styles), strict=True
        )
        rows.append(
            {column: "" if value is None else str(value) for column, value in place.items()}
            | (_counts(cell) if name == "win" else {})
            | dict(figures)
        )
    return sheet_of("The dealer's edge" if name == "edge" else "The player's wins", rows)


def best_rules(table: AnyTable) -> Sheet:
    """The best dealer threshold against each player."""
    assert table.verdict
    cells = {cell.key[:3]: cell for cell in table.cells}
    rows = []
    for pick in table.verdict.best:
        cell = cells[pick.player, pick.dealer, pick.name]
        figures = zip(
            ("Edge", "95% interval", "Exact"), _measure(cell, "edge", "+.4f", "+.4f"), strict=True
        )
        rows.append(
            {
                "Player": str(player_of(cell)),
                "Dealer": str(pick.dealer),
                **dict(figures),
                "Rivals": doubt(pick),
            }
        )
    return sheet_of("The best dealer rule against each player", rows)


def best_moves(table: AnyTable) -> str:
    """The player's best move at each total, in a sentence."""
    assert table.best_moves
    best = table.best_moves
    moves = groupby(sorted(best.moves, key=lambda total: best.moves[total] or "~"), best.moves.get)
    parts = [f"{move or 'it depends'} on {listing(totals)}" for move, totals in moves]
    against = "" if best.dealer is None else f" against the dealer rule {best.dealer}"
    return f"The player's best move{against}: {'; '.join(parts) or 'there is never a choice'}."
