"""A table's charts. Importing this loads matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import evolve
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from twentyone.engine import Betting, Cell, Distribution
from twentyone.engine.rules import outcome_of
from twentyone.engine.stats import Z95, Bankroll, Counted, Matchup, Part, Unit, quick_exact
from twentyone.engine.text import in_order, printable

from .captions import AnyTable, axis_name
from .grid import Grid
from .sheets import Measure

BLUE, GREY, ORANGE = "#0072b2", "#8a8a8a", "#d55e00"
COLOURS = {"win": BLUE, "tie": GREY, "loss": ORANGE, "player": BLUE, "dealer": ORANGE}
SEAT_COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", GREY)
MOST_TICKS = 26


def _ticks(labels: Sequence[object]) -> tuple[range, list[str]]:
    places = range(0, len(labels), 1 + (len(labels) - 1) // MOST_TICKS)
    texts = [str(labels[place]) for place in places]
    if len({text.rpartition(":")[0] for text in texts}) == 1 and all("=" in t for t in texts):
        texts = [text.rpartition(":")[2] for text in texts]  # parameters of one function
    return places, [printable(text)[-24:] for text in texts]


def _add_percent_axis_and_legend(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _set_unit(axis: Any, unit: Unit) -> None:
    axis.set_major_formatter("{x:,g}" if unit.is_plain else PercentFormatter(unit.prize))


def heat_map(table: AnyTable, grid: Grid, axes: Axes) -> None:
    """The main seat's payoff in every cell, with each side's best replies marked."""
    rows, columns, unit = grid.rows, grid.columns, grid.measure.unit
    payoffs = np.array([[grid.payoffs.get((r, c), np.nan) for c in columns] for r in rows])
    even = float(np.nanmean(payoffs)) if unit.kind == "scores" else grid.even
    reach = max(0.01, float(np.nanmax(np.abs(payoffs - even))))
    layout: Any = {"origin": "lower", "aspect": "auto", "interpolation": "none"}
    mesh = axes.imshow(payoffs, cmap="RdBu_r", vmin=even - reach, vmax=even + reach, **layout)
    bar = axes.figure.colorbar(mesh, label=printable(f"{grid.measure.name}, {unit.words}"))
    _set_unit(bar.ax.yaxis, unit)
    down, across = (printable(axis_name(table, axis)) for axis in (grid.down, grid.across))
    size = min(9.0, 200 / max(payoffs.shape))
    style: Any = {"linestyle": "none", "markersize": size, "markeredgecolor": "black"}
    replies = [rows.index(grid.hardest[column]) for column in columns]
    axes.plot(replies, marker="s", color="white", label=f"{down}'s best reply", **style)
    if grid.best:
        places = [(columns.index(column), rows.index(row)) for row, column in grid.best.items()]
        style |= {"markersize": 0.8 * size, "markeredgecolor": "white", "color": "black"}
        axes.plot(*zip(*places, strict=True), marker="o", label=f"{across}'s best reply", **style)
    for safest in (lead for lead in table.best if lead.seat == grid.across):
        left = columns.index(safest.policy) - 0.5
        label = f"Safest {across.lower()} rule"
        axes.axvspan(left, left + 1, fill=False, linewidth=1.2, label=label)
    axes.set_xticks(*_ticks(columns))
    axes.set_yticks(*_ticks(rows))
    axes.set(xlabel=f"{across} holds on", ylabel=f"{down} holds on")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def curves(
    measures: Sequence[Measure],
    parts: Sequence[Part],
    labels: Sequence[object],
    along: str,
    axes: Axes,
) -> None:
    """Each measure of some cells or groups: dots with their intervals, beside the exact values."""
    is_joined = isinstance(parts[0], Matchup) and len(parts) > 1
    line: Any = {"marker": "_", "markersize": 6 if is_joined else 14, "lw": 1.2 * is_joined}
    for number, measure in enumerate(measures):
        colour, name = (
            COLOURS.get(str(measure.source), SEAT_COLOURS[number]),
            printable(measure.name),
        )
        exact = np.array([measure.value(quick_exact(part)) for part in parts], float)
        if not np.isnan(exact).all():
            axes.plot(exact, color=colour, label=f"{name}, exact", **line)
        if isinstance(parts[0], Counted):
            values = np.array([measure.value(part) for part in parts], float)
            ends = np.array([measure.interval(part) or (np.nan,) * 2 for part in parts]).T
            places = np.arange(len(parts)) + 0.003 * len(parts) * (number - len(measures) // 2)
            dots: Any = {"fmt": "o", "color": colour, "ms": 3.5, "capsize": 3}
            axes.errorbar(
                places, values, abs(ends - values), label=f"{name}, measured (95%)", **dots
            )
    if (unit := measures[0].unit).kind == "stakes":
        axes.axhline(0, color="black", linewidth=0.8, linestyle="--")
    ticks, texts = _ticks(labels)
    axes.set_xticks(ticks, texts, rotation=90 if sum(map(len, texts)) > 50 else 0)
    label = {"wins": "Share of rounds"}.get(unit.verb, f"A round, {unit.words}")
    label = printable(measures[0].title) if unit.kind == "numbers" else label
    axes.set(xlabel=printable(along), ylabel=label, xlim=(-0.5, len(parts) - 0.5))
    axes.grid(axis="y", alpha=0.25)
    _add_percent_axis_and_legend(axes)
    _set_unit(axes.yaxis, unit)


def results(cell: Cell, axes: Axes) -> None:
    """How often a round gains each amount."""
    colours = [COLOURS[outcome_of(result)] for result in cell.results]
    shares = [count / cell.rounds for count in cell.results.values()]
    bars = axes.bar([f"{result:+.4g}" for result in cell.results], shares, color=colours)
    labels = [f"{100 * share:.2g}" if share > 1e-4 else "" for share in shares]
    rotation = 90 if len(shares) > 18 else 0  # insurance brings many more amounts
    axes.bar_label(bars, labels, size=8, rotation=rotation, padding=2)
    axes.tick_params(axis="x", labelrotation=rotation)
    axes.set(xlabel="The result of a round", ylabel="Share of rounds")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def histogram(of: Distribution, axes: Axes) -> None:
    """How often a field has each value."""
    bars = of.bars(MOST_TICKS * 2)
    axes.bar(range(len(bars)), [float(n / sum(bars.values())) for n in bars.values()], color=BLUE)
    ticks, texts = _ticks([*bars])
    axes.set_xticks(ticks, texts, rotation=90 if sum(map(len, texts)) > 70 else 0)
    axes.set(xlabel=printable(of.field), ylabel="Share of rounds")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def final_totals(table: AnyTable, cell: Any, axes: Axes) -> None:
    """Each seat's final totals, as shares of the rounds that it played."""
    totals = sorted({total for counts in cell.totals.values() for total in counts}, key=in_order)
    bar = 0.8 / len(cell.totals)
    for place, (seat, counts) in enumerate(cell.totals.items()):
        shares = [float(counts.get(total, 0) / (sum(counts.values()) or 1)) for total in totals]
        offsets = np.arange(len(totals)) - 0.4 + bar * (place + 0.5)
        axes.bar(offsets, shares, bar, color=COLOURS[seat], label=seat.value)
    axes.set_xticks(*_ticks([table.shown_totals.get(total, total) for total in totals]))
    axes.set(xlabel="Final total", ylabel="Share of the seat's rounds")
    _add_percent_axis_and_legend(axes)


def convergence(found: Bankroll, exact: float | None, axes: Axes) -> None:
    """The dealer's edge as measured after more and more rounds."""
    rounds, means, errors = np.array(found.checkpoints).T
    low, high = -means - Z95 * errors, -means + Z95 * errors
    axes.fill_between(rounds, low, high, color=BLUE, alpha=0.15, lw=0, label="95% interval")
    axes.plot(rounds, -means, color=BLUE, label="measured so far")
    if exact is not None:
        axes.axhline(exact, color="black", linewidth=1, linestyle="--", label="exact")
    axes.set_xscale("log")
    axes.set(xlabel="Rounds played", ylabel="Player's loss a round, in % of the stake")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _add_percent_axis_and_legend(axes)


def bankrolls(found: Bankroll, axes: Axes) -> None:
    """A few players' money over one stretch each. A line stops where its money runs out."""
    for path in found.paths:
        rounds, results = np.array(path).T
        money = found.start + results
        end = next((place + 1 for place, left in enumerate(money) if left <= 0), None)
        colour = COLOURS["loss" if end else "win"]
        axes.plot(rounds[:end], money[:end].clip(0), color=colour, linewidth=1, alpha=0.75)
    axes.axhline(found.start, color="black", linewidth=0.8, linestyle="--")
    axes.set(xlabel="Rounds played", ylabel="The player's money, in stakes", ylim=(0, None))


def ramp_steps(betting: Betting, along: str, axes: Axes) -> None:
    """The stake at each count."""
    stakes = betting.stakes_by_count()
    axes.stairs([*stakes.values()], [*stakes, max(stakes) + 3], fill=True, color=BLUE, alpha=0.7)
    axes.set(xlabel=along, ylabel="Stake")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))


def ruin_curve(found: Bankroll, axes: Axes) -> None:
    """The chance of ever being ruined, by the money that a player starts with."""
    most = evolve(found, risk=0.01).bankroll_needed or 0
    starts = np.unique(np.linspace(0, max(2, most), 100).astype(int))
    each = [evolve(found, start=start) for start in starts.tolist()]
    low, high = np.array([one.lifetime_ruin_interval for one in each]).T
    axes.fill_between(starts, low, high, color=BLUE, alpha=0.15, lw=0, label="95% interval")
    axes.plot(starts, [one.lifetime_ruin for one in each], color=BLUE, label="measured")
    axes.set(xlabel="Bankroll, in stakes", ylabel="Chance of ever losing it all", ylim=(0, 1.02))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _add_percent_axis_and_legend(axes)
