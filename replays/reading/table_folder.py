"""What the web table knows about a log in its folder, and the log itself does not say.

The table keeps a JSON file for each game in a hidden folder. The file is named after the game's
commitment, so it is also found for a log that was renamed or copied within the folder.
"""

import json

from attrs import frozen

from ..disk.locks import is_being_written
from ..disk.paths import real_path
from .log_file import LogFile

STATE_FOLDER = ".table"
ID_DIGITS = 16  # of the commitment, which make a game's id


@frozen
class TableRecord:
    """Whether a game at the table has ended, and who made the moves of its last round."""

    closed: bool = False
    last_round: int = 0
    own_moves: int = 0
    """How many moves people made in the last round, before the table made any."""
    table_moves: int = 0
    """How many moves the table then made, to finish that round and close the game."""


def table_record(log: LogFile) -> TableRecord | None:
    """The table's record of this log's game, or `None` if the log is not in its table's folder.

    A game whose record cannot be read counts as open, so that its seed stays hidden.
    """
    if not (fair := log.header.fair_seed):
        return None
    path = real_path(log.path).parent / STATE_FOLDER / f"{fair.commitment[:ID_DIGITS]}.json"
    try:
        saved = json.loads(path.read_bytes())
        forced = saved.get("forced", 0)
        return TableRecord(saved["closed"], saved["round"], len(saved["moves"]) - forced, forced)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return TableRecord()


def must_hide_seed(log: LogFile) -> bool:
    """Whether the log's seed would give away draws that are still to come."""
    if log.header.seed is None:
        return False
    record = table_record(log)
    return (record is not None and not record.closed) or is_being_written(log.path)
