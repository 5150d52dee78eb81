"""What every other room uses: errors, limits, optional extras and safe display."""

from .arrays import I32, I64, U8, U16, U32, U64
from .display import Tabular, inert, one_type_a_column, printable
from .errors import (
    USER_FAULTS,
    ClusterError,
    GameError,
    LimitError,
    MisfitTableError,
    TwentyOneError,
    UnsupportedRulesError,
    UsageError,
)
from .extras import require
from .given import as_list, folded, is_hashable, read_text, user_path
from .limits import (
    MAX_BET,
    MAX_CELLS,
    MAX_COUNT,
    MAX_DECKS,
    MAX_DICE,
    MAX_FACE,
    MAX_GRAPH_EDGES,
    MAX_GRAPH_STATES,
    MAX_GROUPS,
    MAX_HAND_TOTAL,
    MAX_HANDS,
    MAX_MOVE_OUTCOMES,
    MAX_MOVES,
    MAX_NAME,
    MAX_OUTCOMES,
    MAX_PAYOFF,
    MAX_PLAYERS,
    MAX_POSITIONS,
    MAX_ROUND,
    MAX_ROUND_EVENTS,
    MAX_SEED,
    MAX_SIDES,
    MAX_STATES,
    MAX_TARGET,
    MAX_TOTAL,
    MAX_TRANSITIONS,
    MAX_VALUES,
    MAX_WEIGHT,
    MAX_WORKERS,
    choice,
    setting,
    switch,
    whole,
)
from .numbering import Numbering
from .own_source import code_digest
from .phrases import in_order, listing, plural, sentence, signed, span_words, spelt
from .python_files import load_from_file
