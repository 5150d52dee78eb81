"""Writes the results section of `docs/experiments.md`, and its charts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from twentyone.cli import parsing
from twentyone.cli.views import captions, plotting, sheets
from twentyone.cli.views.report import charts_of
from twentyone.engine import Blackjack, Dice, Pig, Solitaire, advise, solve, sweep
from twentyone.engine.games.registry import find_game

HERE = Path(__file__).parent
PAGE = HERE.parent / "experiments.md"
MARK = "<!-- results -->\n"
SEED = 21
TABLE_RULES = [
    {name: value}
    for name, values in {
        "decks": (1, 2, 8),
        "soft_17": ("hit",),
        "blackjack_pays": ("6:5", "1:1", "2:1"),
        "double": ("9-11", "10-11", "none"),
        "double_after_split": (False,),
        "max_hands": (1, 2),
        "resplit_aces": (True,),
        "hit_split_aces": (True,),
        "surrender": ("late", "early", "early-10"),
        "peek": (False,),
    }.items()
    for value in values
]


def markdown(sheet: sheets.Sheet, rows: slice) -> str:
    """These rows of a sheet, without columns that are blank in them."""
    kept = [i for i in range(len(sheet.columns)) if any(row[i] for row in sheet.rows[rows])]
    lines = [sheet.columns, ["--:"] * len(sheet.columns), *sheet.rows[rows]]
    return "\n".join(f"| {' | '.join(line[i] for i in kept)} |" for line in lines)


def pictures(table: captions.AnyTable, stem: str, **charts: str) -> Iterator[str]:
    """Each keyword is the end of a file's name, and names the chart that goes there."""
    drawn = charts_of(table)
    for name, chart in charts.items():
        heading, svg = drawn[chart]
        (HERE / f"{stem}-{name}.svg").write_text(svg, "utf-8")
        yield f"![{heading}](figures/{stem}-{name}.svg)"


def other_aims(game: Dice) -> str:
    exact = solve(game)
    columns = {d: [cell for cell in exact.cells if cell.dealer == d] for d in game.thresholds}
    ahead = [str(d) for d, cells in columns.items() if min(cell.edge for cell in cells) > 0]
    often = max(columns, key=lambda d: min(cell.loss for cell in columns[d]))
    average = max(columns, key=lambda d: sum(cell.edge for cell in columns[d]))
    return (
        f"The solver agrees on {exact.verdict.safest.dealer}. The dealer stays ahead of every"
        f" threshold only on {' and '.join(ahead)}. For winning outright most often, the safest"
        f" rule is {often}. Against a threshold picked at random, the best is {average}."
    )


def blackjack() -> Iterator[str]:
    table = solve(Blackjack(), player="optimal", dealer=range(15, 20))
    yield "### Blackjack"
    yield f"{table.conclusion} Each rule's edge:"
    yield markdown(sheets.cell_list(table, sheets.measures(table)[-1]), slice(None))
    yield "What each change to the default table is worth to the house, against best play:"
    usual, rows = table.cell(dealer=17).edge, []
    for change in TABLE_RULES:
        edge = solve(Blackjack(**change), player="optimal").cell().edge
        words = ", ".join(f"`{name}={str(value).lower()}`" for name, value in change.items())
        rows.append([words, f"{100 * (edge - usual):+.3f}"])
    rows.sort(key=lambda row: -float(row[-1]))
    yield markdown(sheets.Sheet("", ["Rule", "Change, in points"], rows), slice(None))


def pig() -> Iterator[str]:
    game = Pig()
    advice = advise(game, seats=["optimal", "optimal"])
    holds = np.full((game.goal, game.goal), np.nan)  # by the other's bank and one's own
    for choice in advice.states:
        if choice.best == "hold":
            own, other = choice.state["banked"]
            holds[other, own] = np.fmin(holds[other, own], choice.state["pot"])

    def draw(axes: Axes) -> None:
        picture = axes.imshow(holds, origin="lower", aspect="auto", interpolation="none")
        axes.figure.colorbar(picture, label="The lowest pot on which to hold")
        axes.set(xlabel="Your bank", ylabel="The other player's bank")

    (HERE / "pig-holding.svg").write_text(plotting.svg(draw, "pig", 5), "utf-8")
    against_20 = solve(game, seats=["optimal", 20]).cell().seats[0].payoff
    yield "### Pig"
    yield (
        f"No one threshold is best. With best play on both sides, whoever starts wins"
        f" {advice.value:.2%} of games to {game.goal}. Against a seat that holds on 20, best play"
        f" wins {against_20:.2%} when it starts. Neller and Presser (2004) found the same figures."
    )
    yield (
        f"From the start it holds on {holds[0, 0]:.0f}. It holds sooner when it is ahead, and later"
        " when it is behind. In the white part it never holds, and rolls for the goal."
        " The two white lines are banks of 1, which nobody can have."
    )
    yield "![The lowest pot on which best play holds, by both banks](figures/pig-holding.svg)"


def draw_hog() -> None:
    """The picture in `docs/designing.md`."""
    source = HERE.parent / "examples" / "hog.py"
    policies = parsing.policies("--seat", f"{source}:steady:dice=1-5")
    table = sweep(find_game(f"{source}:Hog")(), "auto", seats=[policies, "random"], seed=1)
    (HERE / "hog-dice.svg").write_text(charts_of(table)["seat 1"][1], "utf-8")


def sections() -> Iterator[str]:
    for title, stem, game in (("One die", "one-die", Dice()), ("Two dice", "two-dice", Dice(2))):
        table = sweep(game, seed=SEED)
        yield from (f"### {title}", table.conclusion, other_aims(game))
        yield "The best dealer rule against each strong player:"
        yield markdown(sheets.best_rules(table), slice(14, None))
        yield from pictures(table, stem, edge="grid", dealers="dealer")
    table = sweep(Solitaire, seed=SEED)
    yield from ("### Solitaire", table.conclusion)
    yield "That is because no card takes a total under 12 past 21."
    yield markdown(sheets.cell_list(table, sheets.measures(table)[0]), slice(11, None))
    yield from pictures(table, "solitaire", bounds="lower bound")
    yield from blackjack()
    yield from pig()


if __name__ == "__main__":
    draw_hog()
    method = PAGE.read_text("utf-8").partition(MARK)[0]
    PAGE.write_text(f"{method}{MARK}\n" + "\n\n".join(sections()) + "\n", "utf-8")
