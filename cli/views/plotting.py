"""Charts as SVG text that owes nothing to the user's matplotlib settings."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STYLE: dict[str, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a dollar sign in a name is only a dollar sign
}


def load_matplotlib() -> None:
    """Imports it. Jupyter names a backend that may be missing here, which the import refuses."""
    backend = os.environ.pop("MPLBACKEND", None)
    is_new = "matplotlib" not in sys.modules
    try:
        import matplotlib
    finally:
        if backend:
            os.environ["MPLBACKEND"] = backend
    if backend and is_new:  # a notebook's own charts still need it
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


@contextmanager
def figure_of(draw: Callable[["Axes"], None], height: float, name: str = "") -> Iterator["Figure"]:
    """The drawn figure. Our style holds until the block ends."""
    from matplotlib import style
    from matplotlib.figure import Figure

    class ShownFigure(Figure):
        def _repr_svg_(self) -> str:
            """A notebook shows a figure by itself only if pyplot has made one before."""
            return _as_svg(self)

    with (
        style.context(["default", STYLE | {"svg.hashsalt": name}]),
        warnings.catch_warnings(action="ignore", category=UserWarning),  # a browser has the glyphs
    ):
        figure = ShownFigure(figsize=(8, height), layout="constrained")
        draw(figure.subplots())
        yield figure


def _as_svg(figure: "Figure") -> str:
    text, no_metadata = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", metadata=no_metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]


def svg(draw: Callable[["Axes"], None], name: str, height: float) -> str:
    """The chart as an `<svg>` element. The same figures give the same text."""
    with figure_of(draw, height, name) as figure:
        return _as_svg(figure)
