"""All that needs no file: games, policies, simulation, sweeps and exact odds."""

from .basics.errors import ClusterError, GameError, LimitError, TwentyOneError, UsageError
from .basics.limits import setting
from .blackjack.counting.betting import Betting
from .blackjack.counting.counts import CountValue
from .blackjack.counting.indices import IndexPlay, Indices
from .games.blackjack import Blackjack, BlackjackState, Hand, Holding
from .games.dice import Dice, DiceState
from .games.pig import Pig, PigState
from .games.solitaire import Solitaire, SolitaireState
from .live.learning import environment
from .rounds.fair_seeds import FairSeed
from .rounds.rounds import Round
from .rules.base_game import BaseGame
from .rules.game import Command, Deal, Game, Hold, Roll, Turn
from .rules.general import Over, Rules
from .rules.moments import BUST, Moment, Result
from .rules.moves import Action, Move, ToMove
from .rules.policies import Chart, Dealer, Function, Player, Policy
from .rules.sources import CardDeck, Die, Pool, Source
from .runs.advising import advise
from .runs.simulation import play_round, simulate
from .runs.solving import solve
from .runs.sweeps import sweep
from .statistics.advice import Advice, Chances, Choice, MoveChart
from .statistics.cells import Cell, Group, GroupOdds, Odds
from .statistics.intervals import Interval
from .statistics.results import SeatPayoff
from .statistics.table import BestMoves, Table
from .statistics.verdict import Lead, Verdict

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
    "Cell",
    "Chances",
    "Chart",
    "Choice",
    "ClusterError",
    "Command",
    "CountValue",
    "Deal",
    "Dealer",
    "Dice",
    "DiceState",
    "Die",
    "FairSeed",
    "Function",
    "Game",
    "GameError",
    "Group",
    "GroupOdds",
    "Hand",
    "Hold",
    "Holding",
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
    "Rules",
    "SeatPayoff",
    "Solitaire",
    "SolitaireState",
    "Source",
    "Table",
    "ToMove",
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
