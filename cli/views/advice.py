"""Advice in a terminal, and as a chart that a spreadsheet or `--player` can read."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import typer

from twentyone.engine import Advice, BaseGame, Choice, Move, MoveChart
from twentyone.engine.basics import plural, printable, sentence, span_words
from twentyone.engine.seating import engine_of
from twentyone.engine.statistics import telling_fields, value_words

from ..terminal import has_colour, paragraph, say, width
from .moves import rule_words, word_for
from .screens import show_sheet
from .sheets import Sheet, first_few, sheet_of

SHADES = (194, 224, 153, 229, 252)
"""xterm's pale green, red, blue, yellow and grey: one for each move."""
LINES = 16  # of a chart, on one screen
SHOWN_STATES = 8
GAP = "   "

Line = tuple[str, int]
"""Text that may have colours, and its width on screen."""


def advice_rows(advice: Advice) -> list[dict[str, Any]]:
    """Blackjack's chart is a policy that can be read back. Any other game has a row a state."""
    if advice.indices:
        return [play.row() for play in advice.indices.plays]
    if advice.count or not (chart := advice.chart) or isinstance(advice.states[0].best, Move):
        return advice.rows()
    return [
        {chart.down: row} | dict(zip(chart.columns, cells, strict=True))
        for row, cells in chart.rows.items()
    ]


def shade_numbers(chart: MoveChart) -> dict[str, int]:
    """A number for each code's colour. Codes that start alike share one."""
    letters = [*dict.fromkeys(code[0] for code in chart.legend)]
    return {code: letters.index(code[0]) % len(SHADES) for code in chart.legend}


def merged_rows(chart: MoveChart) -> dict[str, tuple[str, ...]]:
    """Neighbours that are alike become one row, such as H13-16."""
    merged = {}
    runs = groupby(chart.rows, lambda row: (re.sub(r"[^A-Za-z ]+$", "", row), chart.rows[row]))
    for (family, cells), rows in runs:
        first, *others = rows
        merged[span_words(first, others[-1].removeprefix(family)) if others else first] = cells
    return merged


def _lines(chart: MoveChart, rows: dict[str, tuple[str, ...]], places: range) -> list[Line]:
    """These rows and columns of the chart, under their heading."""
    margin, shades = max(len(printable(row)) for row in rows), shade_numbers(chart)
    size = 1 + max(len(printable(text)) for text in (*chart.columns, *chart.legend))

    def square(code: str) -> str:
        text = f" {code}".ljust(size)
        return typer.style(text, fg=16, bg=SHADES[shades[code]]) if code and has_colour() else text

    heading = "".join(f" {printable(chart.columns[place])}".ljust(size) for place in places)
    lines = [" " * margin + heading] if chart.across else []
    for row, cells in rows.items():
        lines.append(printable(row).rjust(margin) + "".join(square(cells[p]) for p in places))
    return [(line, margin + size * len(places)) for line in lines]


def show_chart(chart: MoveChart) -> None:
    """A long chart is folded in two, and a wide one is cut into panels."""
    rows, everything = merged_rows(chart), range(len(chart.columns))
    whole, half = _lines(chart, rows, everything), (len(rows) + 1) // 2
    if chart.across and len(rows) > LINES and 2 * whole[0][1] + len(GAP) <= width():
        left, right = whole[: half + 1], [whole[0], *whole[half + 1 :], ("", 0)]
        whole = [(a + GAP + b, 0) for (a, _), (b, _) in zip(left, right, strict=False)]
    fitting = len(everything)
    while whole[0][1] > width() and fitting > 1:
        whole = _lines(chart, rows, everything[: (fitting := fitting - 1)])
    for start in everything[::fitting]:
        say()
        for line, _ in _lines(chart, rows, everything[start:][:fitting]) if start else whole:
            print(line.rstrip())


def show_heading(advice: Advice, game: BaseGame) -> None:
    dealer = "" if advice.dealer is None else f" The dealer {rule_words(game, advice.dealer)}."
    paragraph(f"{advice.title}.{dealer}", bold=True)


def _states(advice: Advice, choices: Sequence[Choice], game: BaseGame) -> Sheet:
    names = telling_fields([dict(each.state) for each in advice.states])
    moves = dict.fromkeys(move for each in choices for move in each.values)
    rows = []
    for each in choices:
        row = {f"{n} ": each.shown.get(n) or value_words(each.state.get(n)) for n in names}
        row["Best"] = word_for(each.best, game)
        for move in moves:
            worth = f"{float(each.values[move]):+.1%}" if move in each.values else ""
            row[sentence(word_for(move, game))] = worth
        rows.append(row)
    return sheet_of("What each move is worth, in % of the stake", rows)


def _closest(choices: Sequence[Choice]) -> list[Choice]:
    """Those in which the moves are nearest in value, in their order."""
    gaps = [max(each.values.values()) - min(each.values.values()) for each in choices]
    return first_few(choices, SHOWN_STATES, gaps.__getitem__)


def show_advice(advice: Advice, game: BaseGame, *, full: bool) -> None:
    show_heading(advice, game)
    is_wide = advice.chart and advice.chart.across
    shown = advice.states if full else () if is_wide else _closest(advice.states)
    if shown:
        show_sheet(_states(advice, shown, game))
    notes = []
    if chart := advice.chart:
        show_chart(chart)
        legend = "; ".join(f"{code} {words}" for code, words in chart.legend.items())
        notes += [chart.reading, f"{legend}."]
    if len(shown) < len(advice.states):
        states = plural(len(advice.states), "state")
        notes.append(f"--full shows each move's value in all {states}.")
    say()
    paragraph(" ".join(notes))
    edge = float(advice.edge or 0)
    result = f"{'loses' if edge > 0 else 'earns'} {abs(edge):.3%}"
    answer = f"A player who follows this advice {result} of the stake a round."
    if shoe := engine_of(game).counting:
        answer += f" {shoe.edge_at_cut_card(game, advice.dealer, edge)}"
    paragraph(answer.rstrip(), bold=True)


def show_choice(advice: Advice, game: BaseGame) -> None:
    """The advice for one hand."""
    show_heading(advice, game)
    (choice,) = advice.states
    rows = [
        {"": sentence(word_for(move, game)), "Worth": f"{float(value):+.2%}"}
        for move, value in sorted(choice.values.items(), key=lambda pair: -pair[1])
    ]
    show_sheet(sheet_of("What each move is worth, in % of the stake", rows))
    say()
    if advice.indices:
        plays = ", and ".join(map(str, advice.indices.plays)) or "none"
        paragraph(
            f"Its rows in the indices {advice.indices}, where no earlier question decides: {plays}."
        )
    cards = " against ".join(choice.state.values())
    paragraph(f"With {cards}, it is best to {word_for(choice.best, game)}.", bold=True)
