"""A table's figures as rows of text, which the terminal and the page both show."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from twentyone.engine import Cell, Group, GroupOdds, Interval
from twentyone.engine.rules import PLAYER
from twentyone.engine.stats import (
    NUMBERS,
    RATE,
    AnyCell,
    Counted,
    Part,
    Unit,
    figure_words,
    quick_exact,
    unit_for,
    value_order,
    value_words,
)
from twentyone.engine.text import listing, sentence, span_words
from twentyone.events import Seat

from .captions import AnyTable, axis_name, counted, main_seat, varied_axes
from .drawing import Sheet, first_few, sheet_of

WIDEST_ROW = 80  # characters; the figures of a field that need more stand one below the other


def largest(groups: Sequence[Any], count: int) -> list[Any]:
    return first_few(groups, count, lambda place: -groups[place].share)


class Measure(NamedTuple):
    """One figure of a cell or a group, as a column of a sheet or a curve of a chart."""

    name: str
    title: str
    unit: Unit
    source: int | str
    """The seat whose mean payoff it is, "of" for a field's mean, or a rate such as "win"."""
    digits: int = 2

    def value(self, part: Any) -> Any:
        if self.source == "of":
            return part and part.of and part.of.mean
        if isinstance(self.source, str):
            return getattr(part, self.source, None)
        return part.seats[self.source].payoff if part else None

    def interval(self, part: Part) -> Interval | None:
        if self.source == "of":
            return part.of.mean_interval if part.of else None
        if isinstance(self.source, str):
            return getattr(part, f"{self.source}_interval", None)
        return part.seats[self.source].payoff_interval

    def columns(self, part: Part, heading: str = "") -> dict[str, str]:
        measured = self.value(part) if isinstance(part, Counted) else None
        return _figures(
            self, heading or self.name, measured, self.interval(part), self.value(quick_exact(part))
        )


def _figures(
    measure: Measure, heading: str, measured: Any, interval: Interval | None, exact: Any
) -> dict[str, str]:
    """A figure as measured, its interval, and its exact value. Each is blank if there is none."""
    unit, digits = measure.unit, measure.digits
    return {
        heading: "" if measured is None else unit.figure(measured, digits),
        "95% interval": unit.span(interval, digits) or ("" if measured is None else "unknown"),
        "Exact": "" if exact is None else unit.figure(exact, digits),
    }


def rate_measure(table: AnyTable, rate: str = "win") -> Measure:
    verb = {"win": "wins", "tie": "ties", "loss": "loses"}[rate]
    title = f"How often {table.scoring.who(PLAYER)} {verb}, in % of the rounds in each row"
    return Measure(sentence(verb), title, RATE, rate)


def payoff_measure(table: AnyTable, seat: int) -> Measure:
    scoring, unit = table.scoring, unit_for(counted(table))
    digits = 3 if unit.kind == "stakes" and not counted(table)[0].scoring.is_even_money else 2
    title = unit.heading(scoring.who(seat))
    if seat == scoring.dealer and unit.kind == "stakes":
        return Measure("Edge", f"The dealer's edge: w{title[1:]}", unit, seat, digits)
    return Measure(f"{axis_name(table, seat)} {unit.verb}", title, unit, seat, digits)


def has_wins(table: AnyTable) -> bool:
    """Whether a round is worth one stake either way, and the chances of that are known."""
    return all(cell.scoring.is_even_money and cell.win is not None for cell in counted(table))


def measures(table: AnyTable) -> list[Measure]:
    """The figures that its rows can be listed by. Rules are ranked by the last."""
    if table.of:
        return [Measure("Mean", f"The mean of {table.of}", NUMBERS, "of")]
    wins = [rate_measure(table)] if has_wins(table) else []
    is_lone = len(table.scoring.seat_names) == 1
    return wins if wins and is_lone else [*wins, payoff_measure(table, main_seat(table))]


def shown_seats(table: AnyTable) -> Sequence[int]:
    """The seats whose payoffs are worth showing. One player's are the dealer's, turned round."""
    seats, dealer = range(len(table.scoring.seat_names)), table.scoring.dealer
    if len(seats) == 1 and has_wins(table):
        return []
    return [dealer] if dealer is not None and len(seats) == 2 else seats


def _spread(part: Part) -> dict[str, str]:
    """The columns that stand beside a field's mean in a list."""
    if not (part.of and part.of.counts):
        return {}
    low, middle, high = (figure_words(part.of.quantile(percent)) for percent in (5, 50, 95))
    return {"Median": middle, "9 in 10": span_words(low, high)}


def field_figures(table: AnyTable, cell: AnyCell) -> Sheet:
    """The mean, the standard deviation and the quantiles of the field that is described."""
    row = measures(table)[0].columns(cell)
    if not row["Mean"]:
        row = {"Exact mean": row["Exact"]}
    if cell.of and cell.of.deviation is not None:
        row["Deviation"] = f"{cell.of.deviation:,.2f}"
    for share, value in cell.of.quantiles.items() if cell.of else ():
        row["Median" if share == 0.5 else f"{share:.0%}"] = figure_words(value)
    if sum(max(len(name), len(text)) + 2 for name, text in row.items()) > WIDEST_ROW:
        return sheet_of("", [{"": name, "Value": text} for name, text in row.items()])
    return sheet_of("", [row])


def chances(table: AnyTable, cell: AnyCell) -> Sheet:
    """Each seat's exact chance of each outcome, unless one seat's or the payoffs say it all."""
    scoring, names = cell.scoring, {"Wins": "win", "Ties": "tie", "Loses": "loss"}
    is_said = unit_for([cell]).verb == "wins" or (
        scoring.dealer is not None and len(cell.seats) == 2
    )
    rows = [
        {"": axis_name(table, number)}
        | {n: RATE.figure(getattr(seat, r)) for n, r in names.items()}
        for number, seat in enumerate(cell.seats)
        if seat.win is not None and not is_said and len(cell.seats) > 1
    ]
    return sheet_of("Exact chances", rows)


def rates(table: AnyTable, cell: AnyCell) -> Sheet:
    """Every figure of one cell."""
    scoring, rounds, lines = cell.scoring, "these rounds" if table.where else "all rounds", {}
    is_shares = unit_for([cell]).verb == "wins" or (
        isinstance(cell, Cell) and scoring.payoffs_are == "shares"
    )
    if scoring.has_outcomes and not is_shares and not chances(table, cell).rows:
        for measure in (rate_measure(table, rate) for rate in ("win", "tie", "loss")):
            line = f"{axis_name(table, PLAYER)} {measure.name.lower()}"
            lines[line] = measure.columns(cell, "Measured") | {"Of": rounds}
    for measure in (payoff_measure(table, seat) for seat in shown_seats(table)):
        of = {"wins": rounds, "takes": "the prize", "earns": "the stake"}.get(measure.unit.verb, "")
        line = "Dealer's edge" if measure.name == "Edge" else measure.name
        lines[line] = measure.columns(cell, "Measured") | {"Of": of}
    exact, measured = quick_exact(cell), cell if isinstance(cell, Cell) else None
    for seat in cell.totals:
        busts = (
            (measured.bust_rate(seat), measured.bust_interval(seat)) if measured else (None, None)
        )
        figures = _figures(rate_measure(table), "Measured", *busts, exact and exact.bust_rate(seat))
        lines[f"{sentence(seat)} busts"] = figures | {
            "Of": rounds if seat == Seat.PLAYER else "its turns"
        }
    if measured:
        for seat, draws in (measured.draws or {}).items():
            lines[f"{sentence(seat)} draws a round"] = {
                "Measured": f"{draws / measured.rounds:.2f}"
            }
        if not (scoring.is_even_money or scoring.payoffs_are == "shares"):
            lines["Standard deviation"] = {"Measured": f"{measured.deviation:,.3f}"}
    known = [{"": line} | row for line, row in lines.items() if row["Measured"] or row["Exact"]]
    return sheet_of("", known)


def _listed(table: AnyTable, measure: Measure, rows: list[tuple[dict[str, str], Part]]) -> Sheet:
    """One row a cell or group, with the measure in full and then the other seats' payoffs."""
    seats = shown_seats(table) if isinstance(measure.source, int) else ()
    others = [payoff_measure(table, seat) for seat in seats if seat != measure.source]

    def beside(part: Part) -> dict[str, str]:
        if table.of:
            return {} if table.by else _spread(part)
        return {
            f"{m.name.rpartition(' ')[0] or m.name}  ": m.unit.figure(m.value(part)) for m in others
        }

    title = measure.title + (", and beside that the other seats" if others else "")
    return sheet_of(title, [place | measure.columns(part) | beside(part) for place, part in rows])


def _rounds(part: Part) -> dict[str, str]:
    return {"Rounds": f"{part.rounds:,}" if isinstance(part, Counted) else ""}


def cell_list(table: AnyTable, measure: Measure, cells: Sequence[AnyCell] = ()) -> Sheet:
    """One row a cell, which starts with the rules that tell it from the others."""
    axes = varied_axes(table)
    has_sizes = len({getattr(cell, "rounds", None) for cell in counted(table)}) > 1

    def place(cell: AnyCell) -> dict[str, str]:
        rules = {axis_name(table, axis): str(cell.rule(axis)) for axis in axes}
        return rules | (_rounds(cell) if has_sizes else {})

    return _listed(table, measure, [(place(cell), cell) for cell in cells or counted(table)])


def group_list(table: AnyTable, measure: Measure, groups: Sequence[Group | GroupOdds]) -> Sheet:
    def place(group: Group | GroupOdds) -> dict[str, str]:
        # The space keeps a field's column apart from one of ours that has the same name.
        key = {f"{field} ": value_words(value) for field, value in group.key.items()}
        rounds = _rounds(group) if len(key) < 2 else {}
        return key | rounds | {"Share": f"{float(group.share):.2%}"}

    return _listed(table, measure, [(place(group), group) for group in groups])


def group_square(measure: Measure, groups: Sequence[Group | GroupOdds]) -> Sheet:
    """The measure by two fields: one down and one across."""
    down, across = groups[0].key
    values = {(*group.key.values(),): measure.value(group) for group in groups}
    figures = {key: "" if v is None else measure.unit.figure(v, 1) for key, v in values.items()}
    rows, columns = (sorted(set(side), key=value_order) for side in zip(*figures, strict=True))
    return Sheet(
        f"{measure.title.removesuffix(' in each row')}, by {down} (down) and {across} (across)",
        ["", *map(value_words, columns)],
        [[value_words(row), *(figures.get((row, each), "") for each in columns)] for row in rows],
    )


def best_rules(table: AnyTable) -> Sheet:
    """The best dealer threshold against each opponent."""
    assert table.verdict
    cells, measure = {cell.key: cell for cell in table.cells}, measures(table)[-1]
    rows = [
        {axis_name(table, axis): str(pick.cell.rule(axis)) for axis in range(len(pick.cell.seats))}
        | measure.columns(cells[pick.cell.key])
        | {"As good": listing(pick.level), "May be better": listing(pick.unsure_of)}
        for pick in table.verdict.best
    ]
    title = f"The dealer's best rule against each player, with its edge {measure.unit.words}"
    return sheet_of(title, rows)
