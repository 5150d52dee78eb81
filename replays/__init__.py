"""All that needs a log: record, read, fold, audit, review, recover and export."""

from .audits import Audit, audit
from .conformance import check_game
from .errors import LogError, Status, WriteError
from .exports import Export, export
from .folding import stats
from .format.header import Header
from .live import LiveGame, play
from .log import Log, open_log
from .recording import record
from .recovery import Recovery, recover
from .reviews import Decision, Luck, Review, review
from .summary import Info, info
from .sweep_logs import record_sweep

__all__ = [
    "Audit",
    "Decision",
    "Export",
    "Header",
    "Info",
    "LiveGame",
    "Log",
    "LogError",
    "Luck",
    "Recovery",
    "Review",
    "Status",
    "WriteError",
    "audit",
    "check_game",
    "export",
    "info",
    "open_log",
    "play",
    "record",
    "record_sweep",
    "recover",
    "review",
    "stats",
]
