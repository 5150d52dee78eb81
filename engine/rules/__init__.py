"""The contracts between a game and the engine: moves, chance, policies, and the referee."""

from .base_game import BaseGame
from .base_referee import NOT_PURE, BaseReferee
from .caching import cached_by_game, current_rules, is_built_in
from .declared_moves import check_weights
from .game import AnyGame, Command, Deal, Game, Hold, Roll, Turn
from .general import Over, Rules, token_words
from .general_referee import Branches, GeneralReferee, general_referee_of
from .moments import BUST, Moment, ParsedEvent, Result, RoundEnd
from .moves import DEALER, PLAYER, SEAT_NAMES, Action, AnyMove, Move, ToMove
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
    check_name,
    checked_chart,
    is_chart_file,
    label,
    name_of,
    policy_words,
    simple_move,
    steady_moves,
)
from .random_walk import walk_at_random
from .referee import Referee, referee_of
from .scoring import PayoffKind, Payoffs, Scoring, kind_of_payoffs, seat_words
from .settings import configure, fixed_rules, setting_fields, settings_of, swept_values
from .sources import CardDeck, Die, Pool, Source, faces_of, slots_of, stream_of
from .stakes import amount_words, as_number, common_scale, outcome_of, worth, worth_of
from .words import part_words, parts_of, total_words, words_of
