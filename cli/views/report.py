"""One self-contained HTML page about a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from twentyone.engine import Cell, MoveChart, Table, UsageError
from twentyone.engine.basics import printable, require
from twentyone.engine.rules import policy_words
from twentyone.engine.statistics import pays_amounts, player_words, quick_exact, value_words
from twentyone.replays import Bankroll
from twentyone.replays.disk.outputs import check_output, whole_file
from twentyone.replays.disk.paths import PathLike, as_path

from . import captions, sheets
from .advice import merged_rows, shade_numbers
from .captions import AnyTable, player_of
from .plotting import load_matplotlib, svg
from .sheets import Sheet

DRAWN_GROUPS, DRAWN_COUNTS = 26, 13
Drawing = tuple[str, str, Callable[[Any], None], float]
"""A chart's short name, its heading, what draws it, and its height in inches."""


def check_report(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses a report that could not be written, before the work for it starts."""
    require("plot", "a report")
    check_output(path, force=force, inputs=inputs)


def _drawings(
    table: AnyTable, bankroll: Bankroll | None, by_count: AnyTable | None
) -> Iterator[Drawing]:
    from . import charts

    top, cells = captions.focus(table), captions.counted(table)
    curve, measure = (
        (charts.edge_curve, "The edge") if pays_amounts(top) else (charts.rate_curves, "Rates")
    )
    for grouped in filter(None, [table if table.by else None, by_count]):
        room = DRAWN_GROUPS if grouped is table else DRAWN_COUNTS
        if not (groups := _largest(everyone := captions.focus(grouped).groups, room)):
            continue
        labels = [", ".join(map(value_words, group.key.values())) for group in groups]
        draw = partial(curve, groups, labels, ", ".join(grouped.by), joined=False)
        which = f", in the {len(groups)} largest groups" * (len(groups) < len(everyone))
        name = "groups" if grouped is table else "count"
        yield name, f"{measure} by {' and '.join(grouped.by)}{which}", draw, 4.2
    if captions.is_grid(table):
        yield (
            "edge",
            "The dealer's edge for every pair of rules",
            partial(charts.heat_map, table),
            6.4,
        )
    own = [cell for cell in cells if player_of(cell) == player_of(top)]
    row = [cell for cell in own if cell.bound == top.bound]
    column = [cell for cell in cells if (cell.dealer, cell.bound) == (top.dealer, top.bound)]
    line, swept = [c for c in own if c.dealer == top.dealer], (table.swept or "").replace("_", " ")
    against = "" if top.dealer is None else f", against a dealer who {policy_words(top.dealer)}"
    curves: list[tuple[str, str, list[Any], Callable[[Any], object], str]] = [
        (
            "dealers",
            f"dealer rule, against {player_words(top)}",
            row,
            attrgetter("dealer"),
            "Dealer holds on",
        ),
        ("players", f"player{against}", column, player_of, "Player"),
        ("bounds", swept, line, attrgetter("bound"), swept.capitalize()),
    ]
    for name, subject, some, label, along in curves:
        if len(some) > 1:
            yield (
                name,
                f"{measure} by {subject}",
                partial(curve, some, [*map(label, some)], along),
                4.2,
            )
    whose = f". {captions.setup(table, top).rstrip('.')}" * (len(cells) > 1)
    if isinstance(top, Cell) and top.results:
        yield "results", f"The spread of results{whose}", partial(charts.results, top), 3.2
    if any(top.totals.values()):
        yield "totals", f"Final totals{whose}", partial(charts.final_totals, table, top), 3.2
    if bankroll and bankroll.paths:
        exact = quick_exact(cells[-1])  # of a what-if's cells, the last is the recorded one
        is_bet = isinstance(top, Cell) and top.betting
        draw = partial(
            charts.convergence, bankroll, float(exact.edge) if exact and not is_bet else None
        )
        yield "convergence", "The more rounds, the surer the estimate", draw, 3.6
        heading = f"What becomes of {bankroll.start:,} stakes, in the log's first stretches"
        yield "bankrolls", heading, partial(charts.bankrolls, bankroll), 3.6


def _largest(groups: Sequence[Any], room: int) -> list[Any]:
    """The groups that a chart has room for, in their order."""
    places = sorted(range(len(groups)), key=lambda place: -groups[place].share)[:room]
    return [groups[place] for place in sorted(places)]


def charts_of(
    table: AnyTable, bankroll: Bankroll | None = None, by_count: AnyTable | None = None
) -> dict[str, tuple[str, str]]:
    """Each chart's heading and SVG, by a short name."""
    load_matplotlib()
    drawings = _drawings(table, bankroll, by_count) if captions.counted(table) else ()
    return {name: (heading, svg(draw, name, height)) for name, heading, draw, height in drawings}


def _sheets(table: AnyTable) -> Iterator[Sheet]:
    top = captions.focus(table)
    measures = ["win"] * (top.win is not None) + ["edge"] * table.has_dealer
    setup = captions.setup(table, top)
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
    the player's, and `by_count` has the same rounds grouped by their true count.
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
    notes += ["A log is unfinished, so only its intact rounds count."] * (table.complete is False)
    notes += [captions.EDGE_NOTE] * table.has_dealer
    page = pages.from_string(Path(__file__).with_name("report.html").read_text("utf-8")).render(
        title=captions.title(table),
        answer=table.conclusion,
        notes=filter(None, notes),
        charts=charts_of(table, bankroll, by_count).values(),
        chart=chart,
        shades=chart and shade_numbers(chart),
        chart_rows=chart and merged_rows(chart),
        sheets=_sheets(table) if captions.counted(table) else (),
        commands=list(filter(None, commands)),
    )
    with whole_file(out, force=force) as scratch:
        scratch.write_bytes(page.encode())
