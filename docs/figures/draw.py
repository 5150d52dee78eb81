"""Writes the results section of `docs/experiments.md`, and its charts."""

from collections.abc import Iterator
from pathlib import Path

from twentyone.cli.views import captions, sheets
from twentyone.cli.views.report import charts_of
from twentyone.engine import Dice, Solitaire, solve, sweep

HERE = Path(__file__).parent
PAGE = HERE.parent / "experiments.md"
MARK = "<!-- results -->\n"
SEED = 21


def markdown(sheet: sheets.Sheet, rows: slice) -> str:
    """These rows of a sheet, without columns that are blank in them."""
    kept = [i for i in range(len(sheet.columns)) if any(row[i] for row in sheet.rows[rows])]
    lines = [sheet.columns, ["--:"] * len(sheet.columns), *sheet.rows[rows]]
    return "\n".join(f"| {' | '.join(line[i] for i in kept)} |" for line in lines)


def pictures(table: captions.AnyTable, stem: str, *names: str) -> Iterator[str]:
    for name, (heading, svg) in charts_of(table).items():
        if name in names:
            (HERE / f"{stem}-{name}.svg").write_text(svg, "utf-8")
            yield f"![{heading}](figures/{stem}-{name}.svg)"


def other_aims(game: Dice) -> str:
    exact = solve(game)
    safest = exact.verdict.safest
    edge = exact.cell(safest.player, safest.dealer).edge
    columns = {d: [cell for cell in exact.cells if cell.dealer == d] for d in game.thresholds}
    ahead = [str(d) for d, cells in columns.items() if min(cell.edge for cell in cells) > 0]
    often = max(columns, key=lambda d: min(cell.loss for cell in columns[d]))
    average = max(columns, key=lambda d: sum(cell.edge for cell in columns[d]))
    return (
        f"The solver agrees on {safest.dealer}, with an exact edge of {float(edge):.4%} of the"
        " stake. The dealer stays ahead of every threshold only on"
        f" {', '.join(ahead)}. If the aim is only to win often, with ties counted as not winning,"
        f" the safest rule is {often}. Against a threshold picked at random, the best is {average}."
    )


def sections() -> Iterator[str]:
    for title, stem, game in (("One die", "one-die", Dice()), ("Two dice", "two-dice", Dice(2))):
        table = sweep(game, seed=SEED)
        yield from (f"### {title}", table.conclusion, other_aims(game))
        yield "The best dealer rule against the players who matter:"
        yield markdown(sheets.best_rules(table), slice(14, None))
        yield from pictures(table, stem, "edge", "dealers")
    table = sweep(Solitaire, seed=SEED)
    yield from ("### Solitaire", table.conclusion)
    yield "No card can take a total under 12 past 21, so the bounds up to 12 never lose."
    yield markdown(sheets.cell_list(table, "win"), slice(11, None))
    yield from pictures(table, "solitaire", "bounds")


if __name__ == "__main__":
    method = PAGE.read_text("utf-8").partition(MARK)[0]
    PAGE.write_text(f"{method}{MARK}\n" + "\n\n".join(sections()) + "\n", "utf-8")
