"""One self-contained HTML page about a table."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from twentyone.engine import Cell, MoveChart, Odds, Table, UsageError
from twentyone.engine.basics import printable, require, sentence
from twentyone.engine.questions import ramp_of
from twentyone.engine.rules import policy_words
from twentyone.engine.statistics import (
    measured_seats,
    pays_amounts,
    player_words,
    quick_exact,
    value_words,
)
from twentyone.replays import Bankroll
from twentyone.replays.disk.outputs import check_output, whole_file
from twentyone.replays.disk.paths import PathLike, as_path

from . import captions, seat_sheets, sheets
from .advice import merged_rows, shade_numbers
from .captions import AnyTable, player_of
from .plotting import load_matplotlib, svg
from .sheets import Sheet

DRAWN_GROUPS = 26
RAREST_COUNT = 0.005  # as a share of the rounds
Drawing = tuple[str, str, Callable[[Any], None], float]
"""A chart's short name, its heading, what draws it, and its height in inches."""


def check_report(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses a report that could not be written, before the work for it starts."""
    require("plot", "a report")
    check_output(path, force=force, inputs=inputs)


def _seat_drawings(table: AnyTable) -> Iterator[Drawing]:
    """The charts of a `Rules` game. Those of several cells pass through the answer's cell."""
    from . import charts

    top, is_share = seat_sheets.focus(table), seat_sheets.is_about_wins(table)
    measure, curves = seat_sheets.measure(is_share), partial(charts.seat_curves, is_share)
    if groups := sheets.largest(top.groups, DRAWN_GROUPS):
        labels = [", ".join(map(value_words, group.key.values())) for group in groups]
        rows = [
            measured_seats(top.policies, group.payoffs, getattr(top, "possible", None))
            for group in groups
        ]
        by = " and ".join(table.by)
        which = f", in the {len(groups)} largest groups" if len(groups) < len(top.groups) else ""
        yield "groups", f"{measure}, by {by}{which}", partial(curves, rows, labels, by), 4.2
    for seat in (varied := seat_sheets.varied_seats(table)):
        others = [other for other in varied if other != seat]
        cells = captions.counted(table)
        cells = [c for c in cells if all(c.policies[each] == top.policies[each] for each in others)]
        fixed = [None if place == seat else each for place, each in enumerate(top.policies)]
        along = f"the policy of seat {seat + 1}"
        labels = [cell.policies[seat] for cell in cells]
        draw = partial(curves, [cell.seats for cell in cells], labels, sentence(along))
        yield (
            f"seat{seat + 1}",
            f"{measure}, by {along}. {captions.seating_words(fixed)}",
            draw,
            4.2,
        )
    if not varied:
        names = [cell.name or "" for cell in captions.counted(table)]
        rows = [cell.seats for cell in captions.counted(table)]
        yield "seats", measure, partial(curves, rows, names, ""), 3.2


def _counting_drawings(
    top: Cell | Odds, bankroll: Bankroll | None, by_count: AnyTable | None
) -> Iterator[Drawing]:
    from . import charts

    along = by_count.by[0].replace("_", " ") if by_count else "count"
    if by_count and (groups := [each for each in by_count.groups if each.share >= RAREST_COUNT]):
        draw = partial(charts.gain_curve, groups, sentence(along))
        yield "count", f"The player's gain by {along}, but for rare counts", draw, 4.2
    if isinstance(top, Cell) and top.betting and top.betting.ramp:
        draw = partial(charts.ramp_steps, ramp_of(top.betting.ramp), sentence(along))
        yield "ramp", f"The ramp of bets: {top.betting.ramp}", draw, 3
    if bankroll and bankroll.lifetime_ruin < 1 and by_count:
        heading = "The chance of ruin for a player who never stops, by bankroll"
        yield "ruin", heading, partial(charts.ruin_curve, bankroll), 3.6


def _drawings(
    table: AnyTable, bankroll: Bankroll | None, by_count: AnyTable | None
) -> Iterator[Drawing]:
    from . import charts

    if captions.has_seats(table):
        yield from _seat_drawings(table)
        return
    top, cells = captions.focus(table), captions.counted(table)
    curve = charts.edge_curve if pays_amounts(top) else charts.rate_curves
    measure = "The edge" if curve is charts.edge_curve else "Rates"
    if groups := sheets.largest(top.groups, DRAWN_GROUPS):
        labels = [", ".join(map(value_words, group.key.values())) for group in groups]
        draw = partial(curve, groups, labels, ", ".join(table.by), joined=False)
        which = f", in the {len(groups)} largest groups" if len(groups) < len(top.groups) else ""
        yield "groups", f"{measure} by {' and '.join(table.by)}{which}", draw, 4.2
    yield from _counting_drawings(top, bankroll, by_count)
    if captions.is_grid(table):
        heading = "The dealer's edge for every pair of rules"
        yield "edge", heading, partial(charts.heat_map, table), 6.4
    own = [cell for cell in cells if player_of(cell) == player_of(top)]
    if len(row := [cell for cell in own if cell.bound == top.bound]) > 1:
        draw = partial(curve, row, [cell.dealer for cell in row], "Dealer holds on")
        yield "dealers", f"{measure} by dealer rule, against {player_words(top)}", draw, 4.2
    column = [cell for cell in cells if (cell.dealer, cell.bound) == (top.dealer, top.bound)]
    if len(column) > 1:
        against = "" if top.dealer is None else f", against a dealer who {policy_words(top.dealer)}"
        draw = partial(curve, column, [player_of(cell) for cell in column], "Player")
        yield "players", f"{measure} by player{against}", draw, 4.2
    if len(line := [cell for cell in own if cell.dealer == top.dealer]) > 1:
        swept = (table.swept or "").replace("_", " ")
        draw = partial(curve, line, [cell.bound for cell in line], swept.capitalize())
        yield "bounds", f"{measure} by {swept}", draw, 4.2
    whose = f". {captions.setup(table, top).rstrip('.')}" if len(cells) > 1 else ""
    if isinstance(top, Cell) and top.results:
        yield "results", f"The spread of results{whose}", partial(charts.results, top), 3.2
    if any(top.totals.values()):
        yield "totals", f"Final totals{whose}", partial(charts.final_totals, table, top), 3.2
    if bankroll and bankroll.paths:
        exact = quick_exact(cells[-1])  # of a what-if's cells, the last is the recorded one
        is_bet = isinstance(top, Cell) and top.betting
        edge = float(exact.edge) if exact and not is_bet else None
        draw = partial(charts.convergence, bankroll, edge)
        yield "convergence", "The more rounds, the surer the estimate", draw, 3.6
        heading = f"What becomes of {bankroll.start:,} stakes, in the log's first stretches"
        yield "bankrolls", heading, partial(charts.bankrolls, bankroll), 3.6


def charts_of(
    table: AnyTable, bankroll: Bankroll | None = None, by_count: AnyTable | None = None
) -> dict[str, tuple[str, str]]:
    """Each chart's heading and SVG, by a short name."""
    load_matplotlib()
    drawings = _drawings(table, bankroll, by_count) if captions.counted(table) else ()
    return {name: (heading, svg(draw, name, height)) for name, heading, draw, height in drawings}


def _sheets(table: AnyTable) -> Iterator[Sheet]:
    if captions.has_seats(table):
        yield from seat_sheets.every_sheet(table)
        return
    top = captions.focus(table)
    measures = [] if top.win is None else ["win"]
    if table.has_dealer:
        measures.append("edge")
    setup = captions.setup(table, top)
    if isinstance(top, Cell) and top.betting:
        yield sheets.counters_figures(top.betting)
    yield sheets.rates(table, top)._replace(title=setup or "Rates")
    for name in measures if top.groups else ():
        sheet = sheets.group_list(name, top.groups)
        yield sheet._replace(title=f"{sheet.title}, by {' and '.join(table.by)}")
    if table.verdict:
        yield sheets.best_rules(table)
    if len(table.cells) > 1 and (betting := sheets.betting_list(table.cells)).rows:
        yield betting
    if len(table.cells) > 1:
        yield from (sheets.cell_list(table, name) for name in measures)


def write_report(
    table: Table[Any],
    path: PathLike,
    *,
    commands: Iterable[str] = (),
    bankroll: Bankroll | None = None,
    chart: MoveChart | None = None,
    by_count: Table[Cell] | None = None,
    force: bool = False,
) -> None:
    """Writes the table's answer, charts and figures, with the commands that reproduce it.

    The `bankroll` of the table's log adds charts of its rounds in order. In blackjack, `chart` is
    the player's, and `by_count` has the same rounds grouped by the count that bets go by.
    """
    check_report(out := as_path(path), force=force)
    if not (table.cells or table.where):
        raise UsageError("there are no rounds to report on; record some first")
    import jinja2

    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters["text"] = printable
    notes = [captions.setup(table, table.cells[0])] if len(table.cells) == 1 else []
    notes += [captions.condition(table), *captions.notes(table)]
    notes += [bankroll.conclusion] if bankroll and bankroll.stretches > 1 else []
    if table.complete is False:
        notes.append("A log is unfinished, so only its intact rounds count.")
    if table.has_dealer:
        notes.append(captions.EDGE_NOTE)
    figures = [*_sheets(table)] if captions.counted(table) else []
    notes.append(seat_sheets.margin_note(figures))
    page = pages.from_string(Path(__file__).with_name("report.html").read_text("utf-8")).render(
        title=captions.title(table),
        answer=table.conclusion,
        notes=filter(None, notes),
        charts=charts_of(table, bankroll, by_count).values(),
        chart=chart,
        shades=chart and shade_numbers(chart),
        chart_rows=chart and merged_rows(chart),
        sheets=figures,
        commands=list(filter(None, commands)),
    )
    with whole_file(out, force=force) as scratch:
        scratch.write_bytes(page.encode())
