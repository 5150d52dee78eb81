"""A bankroll in a terminal."""

from collections import Counter
from math import ceil, floor

from twentyone.engine import BaseGame
from twentyone.engine.rules import PLAYER
from twentyone.engine.run import backend_of
from twentyone.engine.stats import Bankroll
from twentyone.engine.text import plural
from twentyone.events import Outcome, Seat

from ..terminal import paragraph, say
from .drawing import show_bars

BARS = 10


def _ranges(found: Bankroll) -> dict[str, int]:
    """The final results, in a few ranges of one width."""
    lowest, highest = floor(min(found.finals)), floor(max(found.finals))
    size = ceil((highest - lowest + 1) / BARS)
    counts: Counter[int] = Counter()
    for result, count in found.finals.items():
        counts[lowest + (floor(result) - lowest) // size * size] += count
    return {
        f"{low:+,} to {low + size - 1:+,}" if size > 1 else f"{low:+,}": counts[low]
        for low in range(lowest, highest + 1, size)
    }


def show_bankroll(found: Bankroll, game: BaseGame) -> None:
    rounds = plural(found.rounds, "round")
    stretches = "1 stretch" if found.stretches == 1 else f"{found.stretches:,} stretches"
    paragraph(f"{game.in_words()}. {rounds}, in {stretches} of {found.stretch:,}.", bold=True)
    if (first := backend_of(game).seat_names[PLAYER]) != Seat.PLAYER:
        paragraph(
            f"The player is {first}. A payoff above 0 counts as won, and one below 0 as lost."
        )
    lines = []
    if spread := found.spread:
        show_bars("The player's result at the end of a stretch, in stakes", _ranges(found))
        lines.append(
            f"A stretch ends on {spread['mean']:+,.1f} on average, and nine in ten end between"
            f" {spread['p5']:+,g} and {spread['p95']:+,g}, had ruined players played on."
        )
    wins, losses = (found.longest_streaks[each] for each in (Outcome.WIN, Outcome.LOSS))
    say()
    paragraph(" ".join([*lines, f"The longest streaks are {wins:,} won and {losses:,} lost."]))
    say()
    lifetime = found.lifetime_conclusion if found.risk or found.lifetime_ruin < 1 else ""
    paragraph(f"{found.conclusion} {lifetime}".strip(), bold=True)
