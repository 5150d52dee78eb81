"""The contracts between a game and the engine: moves, chance, policies, and the referee."""

from .base_game import BaseGame
from .game import AnyGame, Command, Deal, Game, Hold, Roll, Turn
from .moments import BUST, Moment, ParsedEvent, Result, RoundEnd
from .moves import DEALER, PLAYER, SEAT_NAMES, Action, AnyMove, Move
from .policies import (
    BASIC,
    CHASE,
    HUMAN,
    NAMED,
    OPTIMAL,
    Chart,
    Dealer,
    Label,
    Player,
    Policy,
    StoredPolicy,
    check_name,
    checked_chart,
    is_chart_file,
    label,
    name_of,
    policy_words,
    simple_move,
    steady_moves,
)
from .referee import Referee, referee_of
from .settings import configure, fixed_rules, setting_fields, settings_of, swept_values
from .sources import CardDeck, Die, Source, faces_of, slots_of, stream_of
from .stakes import as_number, outcome_of, worth, worth_of
from .words import total_words, words_of
