"""Advice in a terminal, and as a chart that a spreadsheet or `--player` can read."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import typer

from twentyone.engine import Advice, BaseGame, Choice, Move, MoveChart
from twentyone.engine.rules import policy_words
from twentyone.engine.stats import Unit, distinguishing_fields, unit_of, value_words
from twentyone.engine.text import printable, sentence, span_words
from twentyone.events import Seat

from ..terminal import has_colour, paragraph, say, width
from .captions import seating_clause
from .drawing import Sheet, sheet_of, show_sheet
from .moves import rule_words, word_for

SHADES = (194, 224, 153, 229, 252)
"""xterm's pale green, red, blue, yellow and grey: one for each move."""
LINES = 16  # of a chart, on one screen
MOST_STATES = 2000  # with --full
MOST_MOVES = 6
GAP = "   "

Line = tuple[str, int]
"""Text that may have colours, and its width on screen."""


def advice_rows(advice: Advice) -> list[dict[str, Any]]:
    """Blackjack's chart is a policy that can be read back. Any other game has a row a state."""
    if advice.indices:
        return [*advice.indices.rows()]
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
    others = seating_clause(advice.matchup, [advice.seat])
    if advice.dealer is not None:  # its threshold is shown as the game shows totals
        others = others.replace(policy_words(advice.dealer), rule_words(game, advice.dealer))
    paragraph(f"{advice.title}. {others and sentence(others) + '.'}".strip(), bold=True)


def _states(advice: Advice, choices: Sequence[Choice], game: BaseGame, unit: Unit) -> Sheet:
    """One row a state, with the value of each move, or of the best two if there are many."""
    names = distinguishing_fields([dict(each.state) for each in advice.states[:MOST_STATES]])
    moves = dict.fromkeys(move for each in choices for move in each.values)
    rows = []
    for each in choices:
        row = {f"{n} ": each.shown.get(n) or value_words(each.state.get(n)) for n in names}
        (best, most), (second, less), *_ = *_ranked(each, game, unit), ("", "")
        if len(moves) > MOST_MOVES:
            rows.append(row | {"Best": best, "Worth": most, "Next best": second, " Worth": less})
        else:
            worths = {m: unit.figure(each.values[m], 1) if m in each.values else "" for m in moves}
            rows.append(
                row
                | {"Best": best}
                | {f" {sentence(word_for(m, game))}": w for m, w in worths.items()}
            )
    return sheet_of(f"What each move is worth, {unit.words}", rows)


def _ranked(choice: Choice, game: BaseGame, unit: Unit) -> list[tuple[str, str]]:
    """Each move's words and value, from the best down."""
    moves = sorted(choice.values, key=lambda move: (move != choice.best, -choice.values[move]))
    return [(word_for(move, game), unit.figure(choice.values[move])) for move in moves]


def _moves(choice: Choice, game: BaseGame, unit: Unit, which: str) -> Sheet:
    rows = [[sentence(words), worth] for words, worth in _ranked(choice, game, unit)]
    return Sheet(f"What {which} is worth, {unit.words}", ["", "Worth"], rows[:MOST_MOVES])


def show_advice(advice: Advice, game: BaseGame, *, full: bool) -> None:
    show_heading(advice, game)
    scoring, notes = advice.matchup.scoring, []
    unit = unit_of(scoring, [seat.payoff for seat in advice.seats])
    if len(advice.seats) > 1:
        rows = [
            [sentence(name), unit.figure(s.payoff)]
            for name, s in zip(scoring.seat_names, advice.seats, strict=True)
        ]
        show_sheet(Sheet(unit.heading("each seat"), ["", "Exact"], rows))
    shown = advice.states[:MOST_STATES] if full else advice.highlights
    if len(shown) == 1 and not (full or advice.chart):
        show_sheet(_moves(shown[0], game, unit, "each of the best opening moves"))
    elif shown:
        show_sheet(_states(advice, shown, game, unit))
    if chart := advice.chart:
        show_chart(chart)
        legend = "; ".join(f"{code} {words}" for code, words in chart.legend.items())
        notes += [chart.reading, f"{legend}."]
    if not full:
        notes.append(
            "--full shows each move's value in each state, and --csv gives them as a file."
        )
    elif len(shown) < len(advice.states):
        notes.append(
            f"Those are the first {len(shown):,} of {len(advice.states):,}. --csv has all."
        )
    say()
    paragraph(" ".join(notes))
    place = (
        "" if scoring.seat_names[advice.seat] == Seat.PLAYER else f" as {scoring.who(advice.seat)}"
    )
    result = unit.result(advice.value or 0, digits=3)
    paragraph(
        f"A player who follows this advice{place} {result}. {advice.caveat}".strip(), bold=True
    )


def show_choice(advice: Advice, game: BaseGame) -> None:
    """The advice for one hand."""
    show_heading(advice, game)
    (choice,) = advice.states
    show_sheet(_moves(choice, game, unit_of(advice.matchup.scoring), "each move"))
    say()
    if advice.indices:
        plays = ", and ".join(map(str, advice.indices.plays)) or "none"
        paragraph(
            f"Its rows in the indices {advice.indices}, where no earlier question decides: {plays}."
        )
    cards = " against ".join(choice.state.values())
    paragraph(f"With {cards}, it is best to {word_for(choice.best, game)}.", bold=True)
