"""The dealer's edge for every pair of rules, as a coloured grid."""

from collections.abc import Sequence
from typing import Any

import typer

from twentyone.engine.basics import in_order, printable
from twentyone.engine.statistics import pays_amounts

from ..terminal import has_colour, paragraph, say, width
from .captions import AnyTable, counted, focus, player_of
from .sheets import EDGE, first_few

ROWS, COLUMNS = 7, 7  # of the part that a screen shows by default
COLUMN = 8
LONGEST_LABEL = 20
# xterm's 256 colours, from pale to strong, and the edges at which each next one starts.
REDS, BLUES = (231, 224, 217, 210, 203), (231, 189, 153, 111, 69)
STEPS = (0.01, 0.1, 0.3, 0.7)


def nearest(
    values: Sequence[Any], centre: object, count: int, first: Sequence[Any] = ()
) -> list[Any]:
    """So many of the values, in order: those in `first`, and then those nearest the centre."""
    middle = values.index(centre) if centre in values else 0
    return first_few(values, count, lambda i: (values[i] not in first, abs(i - middle)))


def _label(rule: object) -> str:
    return printable(str(rule))[-LONGEST_LABEL:]


def _square(edge: float | None, is_best: bool, size: int, digits: int) -> str:
    if edge is None:
        return " " * size
    mark = "*" if is_best else " "
    text = f"{100 * edge:+.{digits}f}{mark}".replace("100.0", "100").rjust(size)
    shade = (REDS if edge > 0 else BLUES)[sum(abs(edge) >= step for step in STEPS)]
    return typer.style(text, fg=16, bg=shade, bold=is_best) if has_colour() else text


def _panels(sizes: dict[Any, int], room: int) -> list[list[Any]]:
    """The dealers in groups that each fit across the screen."""
    panels: list[list[Any]] = []
    for dealer, size in sizes.items():
        if not panels or sum(map(sizes.__getitem__, panels[-1])) + size > room:
            panels.append([])
        panels[-1].append(dealer)
    return panels


def show_grid(table: AnyTable, *, full: bool) -> bool:
    """The whole grid, or the part around the answer. Returns whether any of it was left out."""
    edges = {(player_of(cell), cell.dealer): float(cell.edge) for cell in counted(table)}
    best = {(player_of(p), p.dealer) for p in (table.verdict.best if table.verdict else ())}
    everyone = list(dict.fromkeys(player for player, _ in edges))
    players, dealers = everyone, sorted({dealer for _, dealer in edges}, key=in_order)
    hardest = {d: min(everyone, key=lambda p: edges.get((p, d), 2)) for d in dealers}
    digits = 2 if pays_amounts(focus(table)) else 1
    margin = max(len("Player"), *(len(_label(player)) for player in players)) + 3
    sizes = {dealer: max(COLUMN, len(_label(dealer)) + 2) for dealer in dealers}
    if not full:
        top = focus(table)
        fitting = min(COLUMNS, max(1, (width() - margin) // max(sizes.values())))
        dealers = nearest(dealers, top.dealer, fitting)
        players = nearest(players, player_of(top), ROWS, [hardest[dealer] for dealer in dealers])
    say()
    paragraph(f"{EDGE}. * is the dealer's best rule against that player.")
    for panel in _panels({dealer: sizes[dealer] for dealer in dealers}, width() - margin):
        say()
        say(
            " " * margin + "Dealer holds on".center(sum(sizes[dealer] for dealer in panel)).rstrip()
        )
        heading = "".join(f"{_label(dealer)} ".rjust(sizes[dealer]) for dealer in panel)
        say(("Player ".rjust(margin) + heading).rstrip(), bold=True)
        lines = [(_label(p), [(edges.get((p, d)), (p, d) in best) for d in panel]) for p in players]
        lines.append(("Worst", [(edges[hardest[dealer], dealer], False) for dealer in panel]))
        for name, row in lines:
            squares = (_square(*each, sizes[d], digits) for each, d in zip(row, panel, strict=True))
            print((f"{name} ".rjust(margin) + "".join(squares)).rstrip())
    return sum(player in players and dealer in dealers for player, dealer in edges) < len(edges)
