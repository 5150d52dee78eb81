"""Everything that needs no file: games, policies, simulation, sweeps and exact odds."""

from .agents.learning import environment
from .backends.blackjack.counting.betting import Betting
from .backends.blackjack.counting.counts import CountValue
from .backends.blackjack.counting.indices import IndexPlay, Indices
from .errors import ClusterError, GameError, LimitError, TwentyOneError, UsageError
from .games.blackjack import Blackjack, BlackjackState, Hand
from .games.dice import Dice, DiceState
from .games.pig import Pig, PigState
from .games.solitaire import Solitaire, SolitaireState
from .limits import setting
from .play.live_chance import FairSeed
from .play.rounds import Round
from .rules.any_rules import Over, Rules
from .rules.base_game import BaseGame
from .rules.chance import CardDeck, Die, Pool
from .rules.draw_or_hold import Command, Deal, Game, Hold, Roll, Turn
from .rules.moves import BUST, Action, Moment, Move, Result, ToMove
from .rules.pieces import CardFace, DieFace, Row, Tile, Track
from .rules.policies import Dealer, Player, Policy
from .run.simulation import play_round, simulate
from .run.solving import advise, solve
from .run.sweeps import sweep
from .stats.advice import Advice, Chances, Choice, MoveChart
from .stats.cells import Cell, Group, GroupOdds, Odds
from .stats.distribution import Distribution
from .stats.intervals import Interval
from .stats.results import SeatPayoff
from .stats.table import BestMoves, Table
from .stats.tables import Tables
from .stats.verdict import Lead, Verdict

__all__ = [
    "BUST",
    "Action",
    "Advice",
    "BaseGame",
    "BestMoves",
    "Betting",
    "Blackjack",
    "BlackjackState",
    "CardDeck",
    "CardFace",
    "Cell",
    "Chances",
    "Choice",
    "ClusterError",
    "Command",
    "CountValue",
    "Deal",
    "Dealer",
    "Dice",
    "DiceState",
    "Die",
    "DieFace",
    "Distribution",
    "FairSeed",
    "Game",
    "GameError",
    "Group",
    "GroupOdds",
    "Hand",
    "Hold",
    "IndexPlay",
    "Indices",
    "Interval",
    "Lead",
    "LimitError",
    "Moment",
    "Move",
    "MoveChart",
    "Odds",
    "Over",
    "Pig",
    "PigState",
    "Player",
    "Policy",
    "Pool",
    "Result",
    "Roll",
    "Round",
    "Row",
    "Rules",
    "SeatPayoff",
    "Solitaire",
    "SolitaireState",
    "Table",
    "Tables",
    "Tile",
    "ToMove",
    "Track",
    "Turn",
    "TwentyOneError",
    "UsageError",
    "Verdict",
    "advise",
    "environment",
    "play_round",
    "setting",
    "simulate",
    "solve",
    "sweep",
]
