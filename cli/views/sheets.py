"""A table's figures as rows of text, which the terminal and the page both show."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from twentyone.engine import Betting, Cell, Group, GroupOdds, Interval, Odds
from twentyone.engine.basics import listing, sentence
from twentyone.engine.statistics import (
    open_interval_words,
    pays_amounts,
    quick_exact,
    unsure_of,
    value_order,
    value_words,
)
from twentyone.events import Seat

from .captions import AnyTable, player_of

Part = Cell | Odds | Group | GroupOdds
EDGE = "The dealer's edge: what the dealer earns a round, in % of the stake"
WINS = "How often the player wins, in % of the rounds in each row"


class Sheet(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def sheet_of(title: str, rows: list[dict[str, str]]) -> Sheet:
    """The first row's columns, but for any that is blank throughout. Later rows may lack some."""
    columns = [name for name in rows[0] if any(row.get(name) for row in rows)] if rows else []
    return Sheet(title, columns, [[row.get(name, "") for name in columns] for row in rows])


def first_few(items: Sequence[Any], count: int, key: Callable[[int], Any]) -> list[Any]:
    """The items whose places have the lowest keys, in the order in which they were given."""
    return [items[place] for place in sorted(sorted(range(len(items)), key=key)[:count])]


def largest(groups: Sequence[Any], count: int) -> list[Any]:
    return first_few(groups, count, lambda place: -groups[place].share)


def _figures(
    heading: str,
    measured: float | None,
    interval: Interval | None,
    exact: Fraction | float | None,
    sign: str,
    digits: int = 2,
) -> dict[str, str]:
    """A rate as measured, its interval, and its exact value; each blank if there is none."""
    return {
        heading: "" if measured is None else f"{measured:{sign}.{digits}%}",
        "95% interval": " to ".join(f"{100 * end:{sign}.{digits}f}" for end in interval or ()),
        "Exact": "" if exact is None else f"{float(exact):{sign}.{digits}%}",
    }


def _measure(part: Any, name: str, heading: str) -> dict[str, str]:
    is_counted, exact = isinstance(part, Cell | Group) and part.rounds, quick_exact(part)
    return _figures(
        heading,
        getattr(part, name) if is_counted else None,
        getattr(part, f"{name}_interval") if is_counted else None,
        exact and getattr(exact, name),
        "+" if name == "edge" else "",
        2 + (name == "edge" and isinstance(part, Cell | Odds) and pays_amounts(part)),
    )


def rates(table: AnyTable, cell: Cell | Odds) -> Sheet:
    """Every rate of one cell."""
    names = {"Player wins": "win", "Player ties": "tie", "Player loses": "loss"}
    names |= {"Dealer's edge": "edge"} if table.has_dealer else {}
    counted_rounds = "these rounds" if table.where else "all rounds"
    lines = {
        line: _measure(cell, name, "Measured")
        | {"Of": "the stake" if name == "edge" else counted_rounds}
        for line, name in names.items()
    }
    exact, counted = quick_exact(cell), cell if isinstance(cell, Cell) else None
    for seat in cell.totals:
        busts = (counted.bust_rate(seat), counted.bust_interval(seat)) if counted else (None, None)
        lines[f"{seat.capitalize()} busts"] = _figures(
            "Measured", *busts, exact.bust_rate(seat) if exact else None, ""
        ) | {"Of": counted_rounds if seat == Seat.PLAYER else "its turns"}
    if counted:
        for seat, draws in (counted.draws or {}).items():
            mean = draws / counted.rounds
            lines[f"{seat.capitalize()} draws a round"] = {"Measured": f"{mean:.2f}"}
        if counted.results:
            lines["Standard deviation, in stakes"] = {"Measured": f"{counted.deviation:.3f}"}
    known = [{"": line} | row for line, row in lines.items() if row["Measured"] or row["Exact"]]
    return sheet_of("", known)


def _listed(name: str, rows: list[tuple[dict[str, str], Part]]) -> Sheet:
    """One row a cell or group, with its "win" rate or its "edge"."""
    heading, title = ("Edge", EDGE) if name == "edge" else ("Wins", WINS)
    return sheet_of(title, [place | _measure(part, name, heading) for place, part in rows])


def _rounds(part: Part) -> dict[str, str]:
    return {"Rounds": f"{part.rounds:,}" if isinstance(part, Cell | Group) else ""}


def cell_list(table: AnyTable, name: str, cells: Sequence[Cell | Odds] | None = None) -> Sheet:
    swept = sentence((table.swept or "bound").replace("_", " "))

    def place(cell: Cell | Odds) -> dict[str, str]:
        parts = {"Player": player_of(cell), "Dealer": cell.dealer, swept: cell.bound}
        return {column: "" if part is None else str(part) for column, part in parts.items()}

    return _listed(name, [(place(cell) | _rounds(cell), cell) for cell in cells or table.cells])


def group_list(name: str, groups: Sequence[Group | GroupOdds]) -> Sheet:
    def place(group: Group | GroupOdds) -> dict[str, str]:
        # The space keeps a field's column apart from one of ours that has the same name.
        key = {f"{field} ": value_words(value) for field, value in group.key.items()}
        rounds = _rounds(group) if len(key) < 2 else {}
        return key | rounds | {"Share": f"{float(group.share):.2%}"}

    return _listed(name, [(place(group), group) for group in groups])


def group_square(groups: Sequence[Group | GroupOdds]) -> Sheet:
    """The rate of wins, or the edge, by two fields: one down and one across."""
    down, across = groups[0].key
    if pays_amounts(groups[0]):
        subject = "The dealer's edge in % of the stake"
        rates = {tuple(group.key.values()): f"{float(group.edge):+.1%}" for group in groups}
    else:
        subject = "The player's wins in % of each group"
        rates = {tuple(group.key.values()): f"{float(group.win):.1%}" for group in groups}
    rows, columns = (sorted(set(side), key=value_order) for side in zip(*rates, strict=True))
    return Sheet(
        f"{subject}, by {down} (down) and {across} (across)",
        ["", *map(value_words, columns)],
        [[value_words(row), *(rates.get((row, each), "") for each in columns)] for row in rows],
    )


def best_rules(table: AnyTable) -> Sheet:
    """The best dealer threshold against each player."""
    assert table.verdict
    cells = {cell.key[:3]: cell for cell in table.cells}
    rows = []
    for pick in table.verdict.best:
        cell = cells[pick.player, pick.dealer, pick.name]
        rows.append(
            {"Player": str(player_of(cell)), "Dealer": str(pick.dealer)}
            | _measure(cell, "edge", "Edge")
            | {"As good": listing(pick.level), "May be better": listing(unsure_of(pick))}
        )
    title = "The dealer's best rule against each player, with its edge in % of the stake"
    return sheet_of(title, rows)


def counters_figures(bets: Betting) -> Sheet:
    """The figures by which counters compare games."""

    def row(name: str, value: str, interval: str, meaning: str) -> dict[str, str]:
        return {"": name, "Measured": value, "95% interval": interval, "Is": meaning}

    title = f"With the bets {bets.ramp}, by the {bets.count}"
    wins = " to ".join(f"{end:+,.2f}" for end in bets.win_per_100_interval)
    rows = [row("Win per 100", f"{bets.win_per_100:+,.2f}", wins, "stakes won in 100 rounds")]
    if not (bets.n0_interval and bets.score_interval):
        return sheet_of(f"{title}: there is no gain, and so no N0 and no score", rows)
    n0s = open_interval_words(bets.n0_interval)
    scores = " to ".join(f"{end:,.1f}" for end in bets.score_interval)
    rows.append(row("N0", f"{bets.n0:,.0f}", n0s, "rounds until gain = deviation"))
    rows.append(row("Score", f"{bets.score:,.1f}", scores, "a million over N0"))
    return sheet_of(title, rows)


def betting_list(cells: Sequence[Cell | Odds]) -> Sheet:
    """What the bets make for each of these cells that has any."""
    has_dealers = len({cell.dealer for cell in cells}) > 1
    rows = [
        {"Player": str(player_of(cell)), "Dealer": str(cell.dealer) if has_dealers else ""}
        | {"Mean bet": f"{bets.mean_bet:.2f}", "Result": f"{bets.result_per_round:+.4f}"}
        | {"95% interval": " to ".join(f"{end:+.4f}" for end in bets.result_interval)}
        | {"Score": f"{bets.score:,.1f}" if bets.score else ""}
        for cell in cells
        if isinstance(cell, Cell) and (bets := cell.betting)
    ]
    return sheet_of("With these bets: what the player makes a round, in stakes", rows)
