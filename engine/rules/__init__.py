"""The contracts that a game is written to: moves, chance, policies and scoring."""

from .any_rules import Over, Rules, move_row, token_words
from .base_game import (
    BaseGame,
    configure,
    fixed_rules,
    part_words,
    parts_of,
    setting_fields,
    settings_of,
    swept_values,
    total_words,
    words_of,
)
from .caching import cached_by_game, current_rules, is_built_in
from .chance import CardDeck, Die, Pool, Source, faces_of, slots_of, stream_of
from .draw_or_hold import AnyGame, Command, Deal, Game, Hold, Roll, Turn
from .moves import (
    BUST,
    DEALER,
    PLAYER,
    SEAT_NAMES,
    Action,
    AnyMove,
    Moment,
    Move,
    ParsedEvent,
    Result,
    RoundEnd,
    ToMove,
)
from .pieces import CardFace, DieFace, Piece, Row, Tile, Track, checked_pieces, rows_in
from .policies import (
    BASIC,
    CHASE,
    HUMAN,
    NAMED,
    OPTIMAL,
    RANDOM,
    Chart,
    Dealer,
    Function,
    Label,
    Player,
    Policy,
    StoredPolicy,
    as_named_in_log,
    check_name,
    checked_chart,
    is_chart_file,
    label,
    name_of,
    named,
    policy_words,
    steady_moves,
)
from .scoring import (
    PAYOFF_KINDS,
    PayoffKind,
    Payoffs,
    Scoring,
    amount_words,
    as_number,
    common_scale,
    kind_of_payoffs,
    outcome_of,
    seat_words,
    worth,
    worth_of,
)
