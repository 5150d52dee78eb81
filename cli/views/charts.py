"""A table's charts. Importing this loads matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import evolve
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from twentyone.engine import Cell, Group
from twentyone.engine.basics import in_order, printable
from twentyone.engine.questions import Ramp
from twentyone.engine.rules import outcome_of
from twentyone.engine.statistics import Z95, SeatPayoff, quick_exact
from twentyone.replays import Bankroll

from .captions import AnyTable, counted, player_of

BLUE, GREY, ORANGE = "#0072b2", "#8a8a8a", "#d55e00"
COLOURS = {"win": BLUE, "tie": GREY, "loss": ORANGE, "player": BLUE, "dealer": ORANGE}
SEAT_COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", GREY)
MOST_TICKS = 26


def _ticks(labels: Sequence[object]) -> tuple[range, list[str]]:
    places = range(0, len(labels), 1 + (len(labels) - 1) // MOST_TICKS)
    return places, [printable(str(labels[place]))[:24] for place in places]


def _add_percent_axis_and_legend(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _label_curves(axes: Axes, labels: Sequence[object], along: str, measure: str) -> None:
    places, texts = _ticks(labels)
    axes.set_xticks(places, texts, rotation=90 if sum(map(len, texts)) > 50 else 0)
    axes.set(xlabel=along, ylabel=measure)
    axes.grid(axis="y", alpha=0.25)
    _add_percent_axis_and_legend(axes)


def _draw_measured(axes: Axes, places: Any, parts: Any, name: str, colour: str, label: str) -> None:
    """Each part's rate of that name as a dot, with a bar for its interval."""
    rates = np.array([getattr(part, name) for part in parts])
    ends = np.array([getattr(part, f"{name}_interval") for part in parts]).T
    reach = np.abs(ends - rates)
    axes.errorbar(places, rates, reach, fmt="o", color=colour, ms=3.5, capsize=3, label=label)


def _exact(parts: Sequence[Any], name: str) -> Any:
    """Each part's exact rate of that name, or NaN where it is not known."""
    return np.array([getattr(quick_exact(part), name, None) for part in parts], float)


def heat_map(table: AnyTable, axes: Axes) -> None:
    """The dealer's edge in every cell, with each side's best replies marked."""
    players = list(dict.fromkeys(map(player_of, counted(table))))
    dealers = sorted({cell.dealer for cell in counted(table)}, key=in_order)
    edges = np.full((len(players), len(dealers)), np.nan)
    places = {}
    for cell in counted(table):
        place = places[cell.key[:3]] = players.index(player_of(cell)), dealers.index(cell.dealer)
        edges[place] = cell.edge
    reach = max(0.01, float(np.nanmax(np.abs(edges))))
    layout: Any = {"origin": "lower", "aspect": "auto", "interpolation": "none"}
    mesh = axes.imshow(edges, cmap="RdBu_r", vmin=-reach, vmax=reach, **layout)
    axes.figure.colorbar(mesh, label="Dealer's edge, in % of the stake", format=PercentFormatter(1))
    size = min(9.0, 200 / max(edges.shape))
    style: Any = {"linestyle": "none", "markersize": size, "markeredgecolor": "black"}
    replies = np.nanargmin(edges, axis=0)
    axes.plot(replies, marker="s", color="white", label="Player's best reply", **style)
    if table.verdict:
        best = [places[pick.player, pick.dealer, pick.name] for pick in table.verdict.best]
        rows, columns = zip(*best, strict=True)
        style |= {"markersize": 0.8 * size, "markeredgecolor": "white"}
        axes.plot(columns, rows, marker="o", color="black", label="Dealer's best reply", **style)
    if safest := table.verdict and table.verdict.safest:
        left = dealers.index(safest.dealer) - 0.5
        axes.axvspan(left, left + 1, fill=False, linewidth=1.2, label="Safest dealer rule")
    axes.set_xticks(*_ticks(dealers))
    axes.set_yticks(*_ticks(players))
    axes.set(xlabel="Dealer holds on", ylabel="Player holds on")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def rate_curves(
    cells: Sequence[Any], labels: Sequence[object], along: str, axes: Axes, joined: bool = True
) -> None:
    """Measured rates with their intervals, beside the exact ones, for cells or for groups."""
    line: Any = {"marker": "_", "markersize": 6 if joined else 14, "lw": 1.2 if joined else 0}
    for shift, name in enumerate(("win", "tie", "loss"), -1):
        if name == "tie" and not any(cell.tie for cell in cells):
            continue
        if not np.isnan(exact := _exact(cells, name)).all():
            axes.plot(exact, color=COLOURS[name], label=f"{name}, exact", **line)
        if isinstance(cells[0], Cell | Group):
            places = np.arange(len(cells)) + 0.003 * len(cells) * shift
            _draw_measured(axes, places, cells, name, COLOURS[name], f"{name}, measured (95%)")
    axes.set_ylim(-0.02, 1.02)
    _label_curves(axes, labels, along, "Share of the player's rounds")


def edge_curve(
    parts: Sequence[Any], labels: Sequence[object], along: str, axes: Axes, joined: bool = True
) -> None:
    """The dealer's edge, for cells or groups of a game that pays different amounts."""
    if not np.isnan(exact := _exact(parts, "edge")).all():
        axes.plot(exact, color="black", marker="_", lw=1.2 if joined else 0, label="exact")
    if isinstance(parts[0], Cell | Group):
        _draw_measured(axes, range(len(parts)), parts, "edge", COLOURS["dealer"], "measured (95%)")
    axes.axhline(0, color="black", linewidth=0.8, linestyle="--")
    _label_curves(axes, labels, along, "Dealer's edge, in % of the stake")


def seat_curves(
    is_share: bool,
    rows: Sequence[Sequence[SeatPayoff]],
    labels: Sequence[object],
    along: str,
    axes: Axes,
) -> None:
    """Each seat's mean payoff in each row, with a bar for any interval."""
    for seat, column in enumerate(zip(*rows, strict=True)):
        payoffs = np.array([each.payoff for each in column])
        ends = np.array([each.payoff_interval or (each.payoff,) * 2 for each in column]).T
        places = np.arange(len(rows)) + 0.08 * (seat - (len(rows[0]) - 1) / 2)
        style: Any = {"color": SEAT_COLOURS[seat], "label": f"seat {seat + 1}", "capsize": 3}
        axes.errorbar(places, payoffs, np.abs(ends - payoffs), fmt="o", ms=4, **style)
    axes.set_xlim(-0.5, len(rows) - 0.5)
    _label_curves(axes, labels, along, "Share of wins" if is_share else "Mean payoff a round")
    if not is_share:
        axes.yaxis.set_major_formatter("{x:,g}")


def results(cell: Cell, axes: Axes) -> None:
    """How often a round gains each amount."""
    colours = [COLOURS[outcome_of(result)] for result in cell.results]
    shares = [count / cell.rounds for count in cell.results.values()]
    bars = axes.bar([f"{result:+}" for result in cell.results], shares, color=colours)
    labels = [f"{100 * share:.2g}" if share > 1e-4 else "" for share in shares]
    rotation = 90 if len(shares) > 18 else 0  # insurance brings many more amounts
    axes.bar_label(bars, labels, size=8, rotation=rotation, padding=2)
    axes.tick_params(axis="x", labelrotation=rotation)
    axes.set(xlabel="The player's result, in stakes", ylabel="Share of rounds")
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


def gain_curve(groups: Sequence[Group], along: str, axes: Axes) -> None:
    """The player's mean result at each count."""
    counts = [next(iter(group.key.values())) for group in groups]
    gains = -np.array([group.edge for group in groups])
    reach = np.abs(-np.array([group.edge_interval for group in groups]).T[::-1] - gains)
    axes.errorbar(
        np.array(counts),
        gains,
        reach,
        fmt="o",
        color=BLUE,
        ms=3.5,
        capsize=3,
        label="measured (95%)",
    )
    axes.axhline(0, color="black", linewidth=0.8, linestyle="--")
    axes.set(xlabel=along, ylabel="The player's gain, in % of the stake")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y", alpha=0.25)
    _add_percent_axis_and_legend(axes)


def ramp_steps(ramp: Ramp, along: str, axes: Axes) -> None:
    """The stake at each count."""
    starts = [count for count, _ in ramp.steps] or [0]
    edges = [starts[0] - 3, *starts, starts[-1] + 3]
    axes.stairs([*map(ramp.stake_at, edges[:-1])], edges, fill=True, color=BLUE, alpha=0.7)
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
