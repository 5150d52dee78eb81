"""All that needs no file: games, policies, simulation, sweeps and exact odds."""

from .basics.errors import ClusterError, GameError, LimitError, TwentyOneError, UsageError
from .basics.limits import setting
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
from .rules.indices import IndexPlay, Indices
from .rules.moments import BUST, Moment, Result
from .rules.moves import Action, Move, ToMove
from .rules.policies import Chart, Dealer, Function, Player, Policy
from .rules.sources import CardDeck, Die, Pool, Source
from .runs.advising import advise
from .runs.simulation import play_round, simulate
from .runs.solving import solve
from .runs.sweeps import sweep
from .statistics.advice import Advice, Chances, Choice, CountValue, MoveChart
from .statistics.betting import Betting
from .statistics.cells import Cell, Matchup, Odds
from .statistics.endings import Ending, PaidEnding
from .statistics.groups import Group, GroupOdds
from .statistics.intervals import Interval
from .statistics.pairing import Paired
from .statistics.safest import Safest
from .statistics.seat_payoffs import SeatPayoff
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
    "Ending",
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
    "Matchup",
    "Moment",
    "Move",
    "MoveChart",
    "Odds",
    "Over",
    "PaidEnding",
    "Paired",
    "Pig",
    "PigState",
    "Player",
    "Policy",
    "Pool",
    "Result",
    "Roll",
    "Round",
    "Rules",
    "Safest",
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
