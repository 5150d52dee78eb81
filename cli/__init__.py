"""The command line, and the HTML report."""

from .app import main
from .views.report import write_report

__all__ = ["main", "write_report"]
