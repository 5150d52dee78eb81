"""Charts as SVG text that owes nothing to the user's matplotlib settings."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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


def svg(draw: Callable[["Axes"], None], name: str, height: float) -> str:
    """The chart as an `<svg>` element. The same figures give the same text."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with (
        style.context(["default", STYLE | {"svg.hashsalt": name}]),
        warnings.catch_warnings(action="ignore", category=UserWarning),  # a browser has the glyphs
    ):
        figure = Figure(figsize=(8, height), layout="constrained")
        draw(figure.subplots())
        text = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=no_metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]
