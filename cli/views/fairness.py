"""The test of a die, in a terminal."""

from twentyone.engine.stats import Fairness
from twentyone.engine.text import plural

from ..terminal import paragraph, say
from .drawing import show_bars


def _show_die(title: str, die: Fairness) -> None:
    show_bars(title, die.counts)
    if die.enough_rolls:
        say()
        figures = f"chi-square is {die.chi_square:,.3f}, and p is {die.p_value:.2g}"
        paragraph(f"Pearson's test: {figures}.")


def show_fairness(found: Fairness) -> None:
    what = ", with each die apart" if found.groups else f" of a die with {len(found.counts)} faces"
    paragraph(f"{plural(found.rolls, 'roll')}{what}, read as {found.read_as}.", bold=True)
    for name, die in found.groups.items():
        _show_die(f"How often each face of {name!r} came up, in {plural(die.rolls, 'roll')}", die)
    if not found.groups:
        _show_die("How often each face came up", found)
    say()
    paragraph(found.conclusion, bold=True)
