"""One self-contained HTML page about a table."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twentyone.engine import (
    Cell,
    Distribution,
    Group,
    GroupOdds,
    MoveChart,
    Odds,
    Table,
    Tables,
    UsageError,
)
from twentyone.engine.errors import require
from twentyone.engine.rules import PLAYER
from twentyone.engine.stats import BOUND, Bankroll, Unit, quick_exact, value_words
from twentyone.engine.text import printable, sentence
from twentyone.replays.disk.outputs import check_output, whole_file
from twentyone.replays.disk.paths import PathLike, as_path

from . import captions, settings, sheets
from .advice import merged_rows, shade_numbers
from .captions import AnyTable
from .counting import betting_list, counters_figures
from .drawing import Sheet
from .grid import Grid
from .plotting import figure_of, load_matplotlib, svg
from .screens import MOST_BARS
from .sheets import payoff_measure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DRAWN_GROUPS = 26
RAREST_COUNT = 0.005  # as a share of the rounds
Drawing = tuple[str, str, Callable[[Any], None], float]
"""A chart's short name, its heading, what draws it, and its height in inches."""


def check_report(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses a report that could not be written, before the work for it starts."""
    require("plot", "a report")
    check_output(path, force=force, inputs=inputs)


def _group_label(group: Group | GroupOdds) -> str:
    return ", ".join(map(value_words, group.key.values()))


def _counting_drawings(
    top: Cell | Odds, bankroll: Bankroll | None, by_count: AnyTable | None
) -> Iterator[Drawing]:
    from . import charts

    along = by_count.by[0].replace("_", " ") if by_count else "count"
    if by_count and (groups := [each for each in by_count.groups if each.share >= RAREST_COUNT]):
        gain = payoff_measure(by_count, PLAYER)
        draw = partial(charts.curves, [gain], groups, [*map(_group_label, groups)], sentence(along))
        yield "count", f"The player's gain by {along}, but for rare counts", draw, 4.2
    if isinstance(top, Cell) and top.betting and top.betting.ramp:
        draw = partial(charts.ramp_steps, top.betting, sentence(along))
        yield "ramp", f"The ramp of bets: {top.betting.ramp}", draw, 3
    if bankroll and bankroll.lifetime_ruin < 1 and by_count:
        heading = "The chance of ruin for a player who never stops, by bankroll"
        yield "ruin", heading, partial(charts.ruin_curve, bankroll), 3.6


def _drawings(
    table: AnyTable, bankroll: Bankroll | None, by_count: AnyTable | None
) -> Iterator[Drawing]:
    from . import charts

    top, cells = captions.focus(table), captions.counted(table)
    measures = [payoff_measure(table, seat) for seat in sheets.shown_seats(table)]
    subject = "The edge" if measures and measures[0].name == "Edge" else "What each seat gets"
    if sheets.has_wins(table):
        rates = ("win", "tie", "loss") if any(cell.tie for cell in cells) else ("win", "loss")
        subject, measures = "Rates", [sheets.rate_measure(table, rate) for rate in rates]
    if table.of:
        subject, measures = f"The mean of {table.of}", sheets.measures(table)
    curves = partial(charts.curves, measures)
    if groups := sheets.largest(top.groups, DRAWN_GROUPS):
        draw = partial(curves, groups, [*map(_group_label, groups)], ", ".join(table.by))
        which = f", in the {len(groups)} largest groups" if len(groups) < len(top.groups) else ""
        yield "groups", f"{subject} by {' and '.join(table.by)}{which}", draw, 4.2
    yield from _counting_drawings(top, bankroll, by_count)
    if axes := captions.grid_axes(table):
        grid = Grid(table, *axes)
        heading = f"{grid.measure.title.partition(':')[0]}, for every pair of rules"
        yield "grid", heading, partial(charts.heat_map, table, grid), 6.4
    for axis in reversed(captions.varied_axes(table)):  # each passes through the answer's cell
        line = [cell for cell in cells if cell.rules_beside(axis) == top.rules_beside(axis)]
        name, fixed = captions.axis_name(table, axis), captions.setup(table, top, [axis])
        draw = partial(curves, line, [cell.rule(axis) for cell in line], name)
        along = name.lower() if axis == BOUND else f"the rule of {table.scoring.who(axis)}"
        if len(line) > 1:
            yield name.lower(), f"{subject}, by {along}. {fixed}".rstrip(". "), draw, 4.2
    if len(cells) == 1 and len(measures) > 1 and not (groups or sheets.has_wins(table)):
        yield "seats", subject, partial(curves, cells, [""], ""), 3.2
    whose = f". {captions.setup(table, top).rstrip('.')}" if len(cells) > 1 else ""
    if top.of:
        if top.of.counts:
            yield (
                "field",
                f"The spread of {table.of}{whose}",
                partial(charts.histogram, top.of),
                3.6,
            )
        return
    if isinstance(top, Cell) and len(top.results) > 2 and not sheets.has_wins(table):
        draw = partial(charts.results, top)
        if len(top.results) > MOST_BARS:
            draw = partial(charts.histogram, Distribution.of("payoff", top.results.items()))
        yield "results", f"The spread of results{whose}", draw, 3.2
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


def _settings_drawings(tables: Tables) -> Iterator[Drawing]:
    """The answer's figure by the settings that vary."""
    from . import charts

    pairs = zip(tables.settings, tables, strict=True)
    if shown := {", ".join(map(str, s.values())): t for s, t in pairs if captions.counted(t)}:
        measure, *others = map(settings.answer_measure, shown.values())
        if any(other.unit != measure.unit for other in others):
            measure = measure._replace(unit=Unit("scores"), title="The mean payoff")
        cells, along = [*map(settings.answer_cell, shown.values())], ", ".join(tables.settings[0])
        draw = partial(charts.curves, [measure], cells, [*shown], along)
        yield "settings", f"{measure.title.partition(':')[0]}, by {along}", draw, 4.2


def _all_drawings(found: AnyTable | Tables, *more: Any) -> Iterable[Drawing]:
    load_matplotlib()
    if isinstance(found, Tables):
        return _settings_drawings(found)
    return _drawings(found, *more) if captions.counted(found) else ()


def charts_of(
    table: AnyTable | Tables, bankroll: Bankroll | None = None, by_count: AnyTable | None = None
) -> dict[str, tuple[str, str]]:
    """Each chart's heading and SVG, by a short name."""
    drawings = _all_drawings(table, bankroll, by_count)
    return {name: (heading, svg(draw, name, height)) for name, heading, draw, height in drawings}


def plot(table: AnyTable | Tables) -> "Figure":
    """The main chart of the table's report, as a matplotlib figure that a notebook can show."""
    require("plot", "a chart")
    if not isinstance(table, Table | Tables):
        raise UsageError(f"plot takes a whole table, as sweep gives one, not {table!r:.60}")
    for _, heading, draw, height in _all_drawings(table, None, None):
        with figure_of(draw, height) as figure:
            figure.suptitle(printable(heading), wrap=True)
            return figure
    raise UsageError("this table has just one figure, and so no chart; see its conclusion")


def _sheets(table: AnyTable) -> Iterator[Sheet]:
    top, measures = captions.focus(table), sheets.measures(table)
    if isinstance(top, Cell) and top.betting:
        yield counters_figures(top.betting)
    figures = (sheets.field_figures if table.of else sheets.rates)(table, top)
    yield figures._replace(title=captions.setup(table, top) or "Figures")
    if not table.of and (chances := sheets.chances(table, top)).rows:
        yield chances
    for measure in measures if top.groups else ():
        sheet = sheets.group_list(table, measure, top.groups)
        yield sheet._replace(title=f"{sheet.title}, by {' and '.join(table.by)}")
    if table.verdict and not table.of:
        yield sheets.best_rules(table)
    if len(table.cells) > 1 and (betting := betting_list(table.cells)).rows:
        yield betting
    if len(table.cells) > 1:
        yield from (sheets.cell_list(table, measure) for measure in measures)


def _notes(table: AnyTable, bankroll: Bankroll | None) -> list[str]:
    notes = [captions.setup(table, table.cells[0])] if len(table.cells) == 1 else []
    notes += [captions.condition(table), *captions.notes(table)]
    notes += [bankroll.conclusion] if bankroll and bankroll.stretches > 1 else []
    if table.complete is False:
        notes.append("A log is unfinished, so only its intact rounds count.")
    if table.scoring.dealer and table.scoring.payoffs_are == "stakes" and not table.of:
        notes.append(captions.EDGE_NOTE)
    return notes


def write_report(
    table: Table[Any] | Tables,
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
    if isinstance(table, Tables):
        title, notes = settings.title(table), settings.notes(table)
        figures = [settings.summary(table)]
    elif table.cells or table.where:
        title, notes = captions.title(table), _notes(table, bankroll)
        figures = [*_sheets(table)] if captions.counted(table) else []
    else:
        raise UsageError("there are no rounds to report on; record some first")
    import jinja2

    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters["text"] = printable
    page = pages.from_string(Path(__file__).with_name("report.html").read_text("utf-8")).render(
        title=title,
        answers=table.conclusion.splitlines() if isinstance(table, Tables) else [table.conclusion],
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
