"""The command line, and the HTML report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app import main
    from .views.report import plot, write_report

__all__ = ["main", "plot", "write_report"]


def __getattr__(name: str) -> Any:
    """Imports on use, so that the process can prepare itself before anything heavy loads."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".app" if name == "main" else ".views.report", __name__), name)
