"""The test of a die, in a terminal."""

from twentyone.engine.basics.phrases import plural
from twentyone.replays import Fairness

from ..terminal import paragraph, say
from .data import Data
from .screens import show_bars


def show_fairness(found: Fairness) -> None:
    paragraph(
        f"{plural(found.rolls, 'roll')} of a die with {len(found.counts)} faces, read as"
        f" {found.read_as}.",
        bold=True,
    )
    show_bars("How often each face came up", found.counts)
    say()
    if found.enough_rolls:
        paragraph(
            f"Pearson's test: chi-square is {found.chi_square:,.3f}, and p is {found.p_value:.2g}."
        )
        say()
    paragraph(found.conclusion, bold=True)


def fairness_data(found: Fairness) -> Data:
    names = (
        "counts",
        "rolls",
        "chi_square",
        "p_value",
        "enough_rolls",
        "detectable_bias",
        "read_as",
    )
    return {name: getattr(found, name) for name in names} | {"answer": found.conclusion}
