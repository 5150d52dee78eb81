"""Everything that needs a log: recording, reading, auditing, reviewing and exporting."""

from twentyone.engine.play import Decision, Luck, WrongCell
from twentyone.engine.stats import Bankroll, Checkpoint, Fairness

from .analysis.audits import Audit, audit
from .analysis.bankrolls import bankroll
from .analysis.exports import Export, export
from .analysis.fair_dice import fairness
from .analysis.folding import stats
from .analysis.rankings import Ranking, rank
from .analysis.reviews import Review, review
from .analysis.summary import Info, info
from .conformance.suite import check_game
from .errors import LogError, Status, WriteError
from .format.header import Header
from .log import Log, open_log
from .writing.live import LiveGame, play, record_episodes
from .writing.recording import record
from .writing.recovery import Recovery, recover
from .writing.sweep_logs import record_sweep

__all__ = [
    "Audit",
    "Bankroll",
    "Checkpoint",
    "Decision",
    "Export",
    "Fairness",
    "Header",
    "Info",
    "LiveGame",
    "Log",
    "LogError",
    "Luck",
    "Ranking",
    "Recovery",
    "Review",
    "Status",
    "WriteError",
    "WrongCell",
    "audit",
    "bankroll",
    "check_game",
    "export",
    "fairness",
    "info",
    "open_log",
    "play",
    "rank",
    "record",
    "record_episodes",
    "record_sweep",
    "recover",
    "review",
    "stats",
]
