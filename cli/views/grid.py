"""The dealer's edge for every pair of rules, as a coloured grid."""

from collections.abc import Sequence
from typing import Any

import typer

from twentyone.engine.basics.display import printable
from twentyone.engine.basics.phrases import in_order

from ..terminal import has_colour, say, width
from .sheets import AnyTable, player_of

WINDOW = 24
COLUMN = 7
LONGEST_LABEL = 20
# xterm's 256 colours, from pale to strong, and the edges at which each next one starts.
REDS, BLUES = (231, 224, 217, 210, 203), (231, 189, 153, 111, 69)
STEPS = (0.01, 0.1, 0.3, 0.7)


def _around(values: Sequence[Any], centre: object) -> Sequence[Any]:
    """At most a screenful of the values, centred on the one that matters."""
    middle = values.index(centre) if centre in values else 0
    start = max(0, min(middle - WINDOW // 2, len(values) - WINDOW))
    return values[start : start + WINDOW]


def _label(rule: object) -> str:
    return printable(str(rule))[-LONGEST_LABEL:]


def _square(edge: float, is_best: bool, size: int) -> str:
    text = f"{100 * edge:+.1f}".replace("100.0", "100").rjust(size - 1) + " *"[is_best]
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


def show_grid(table: AnyTable) -> None:
    cells = {(player_of(cell), cell.dealer): cell for cell in table.cells}
    best = {(p.player, p.dealer, p.name) for p in (table.verdict.best if table.verdict else ())}
    safest = table.verdict and table.verdict.safest
    players = _around(list(dict.fromkeys(p for p, _ in cells)), safest and safest.player)
    dealers = _around(sorted({d for _, d in cells}, key=in_order), safest and safest.dealer)
    margin = max(len(_label(player)) for player in players) + 1
    sizes = {dealer: max(COLUMN, len(_label(dealer)) + 2) for dealer in dealers}
    say()
    say("The dealer's edge in %: players down, dealers across, * the row's best", bold=True)
    for panel in _panels(sizes, width() - margin):
        heading = "".join(f"{_label(dealer)} ".rjust(sizes[dealer]) for dealer in panel)
        say(" " * margin + heading.rstrip(), bold=True)
        for player in players:
            squares = [
                _square(float(cell.edge), cell.key[:3] in best, sizes[dealer])
                if (cell := cells.get((player, dealer)))
                else " " * sizes[dealer]
                for dealer in panel
            ]
            print((f"{_label(player)} ".rjust(margin) + "".join(squares)).rstrip())
    if sum(player in players and dealer in dealers for player, dealer in cells) < len(cells):
        say("This is the part around the answer; --csv gives every cell.")
