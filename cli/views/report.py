"""One self-contained HTML page about a table."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from twentyone.engine import Cell, Odds, Table, UsageError
from twentyone.engine.basics.display import printable
from twentyone.engine.basics.extras import require
from twentyone.engine.statistics.words import who
from twentyone.replays.disk.outputs import check_output, whole_file
from twentyone.replays.disk.paths import PathLike, as_path

from . import sheets
from .plotting import load_matplotlib, svg
from .sheets import AnyTable


def check_report(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses a report that could not be written, before the work for it starts."""
    require("plot", "a report")
    check_output(path, force=force, inputs=inputs)


def _focus(table: AnyTable) -> Cell | Odds:
    """The cell that the answer is about, or else the most even one."""
    if top := table.verdict.safest if table.verdict else not table.swept and table.lead:
        return table.cell(top.player, top.dealer, name=top.name)  # type: ignore[no-any-return]
    return min(table.cells, key=lambda cell: abs(cell.edge))  # type: ignore[no-any-return]


def charts_of(table: AnyTable) -> dict[str, tuple[str, str]]:
    """Each chart's heading and SVG, by a short name."""
    load_matplotlib()
    from . import charts

    focus, found = _focus(table), {}

    def curves(name: str, heading: str, cells: list[Any], labels: list[Any], along: str) -> None:
        if len(cells) > 1:
            found[name] = (
                heading,
                svg(partial(charts.rate_curves, cells, labels, along), name),
            )

    if sheets.is_grid(table):
        heading = "The dealer's edge for every pair of rules"
        found["edge"] = heading, svg(partial(charts.heat_map, table), "edge", 6.4)
    player = sheets.player_of(focus)
    own = [cell for cell in table.cells if sheets.player_of(cell) == player]
    row = [cell for cell in own if cell.bound == focus.bound]
    curves(
        "dealers",
        f"Rates by dealer rule, against {who(focus)}",
        row,
        [c.dealer for c in row],
        "Dealer holds on",
    )
    column = [c for c in table.cells if (c.dealer, c.bound) == (focus.dealer, focus.bound)]
    against = "" if focus.dealer is None else f", against the dealer rule {focus.dealer}"
    curves(
        "players", f"Rates by player{against}", column, [*map(sheets.player_of, column)], "Player"
    )
    line, swept = (
        [c for c in own if c.dealer == focus.dealer],
        (table.swept or "").replace("_", " "),
    )
    curves("bounds", f"Rates by {swept}", line, [c.bound for c in line], swept.capitalize())
    heading = f"Final totals: {sheets.settings_words(table.heading(focus))}"
    found["totals"] = heading, svg(partial(charts.final_totals, focus), "totals", 3.2)
    return found


def write_report(
    table: Table[Any], path: PathLike, *, commands: Iterable[str] = (), force: bool = False
) -> None:
    """Writes the table's answer, charts and figures, with the commands that reproduce it."""
    check_report(out := as_path(path), force=force)
    if not table.cells:
        raise UsageError("there are no rounds to report on; record some first")
    import jinja2

    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters["text"] = printable
    tables = [sheets.rates(table, _focus(table))]
    if table.verdict:
        tables.append(sheets.best_rules(table))
    if len(table.cells) > 1:
        tables += [
            sheets.cell_list(table, "win"),
            *([sheets.cell_list(table, "edge")] if table.has_dealer else []),
        ]
    notes = [sheets.best_moves(table)] if table.best_moves else []
    notes += [sheets.VARIANT_NOTE] * sheets.has_variants(table)
    notes += ["A log is unfinished, so only its intact rounds count."] * (table.complete is False)
    page = pages.from_string(Path(__file__).with_name("report.html").read_text("utf-8")).render(
        title=sheets.title(table),
        answer=table.answer,
        notes=notes,
        charts=charts_of(table).values(),
        sheets=tables,
        commands=list(commands),
        seed=table.seed,
    )
    with whole_file(out, force=force) as scratch:
        scratch.write_bytes(page.encode())
