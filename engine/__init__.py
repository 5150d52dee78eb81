"""All that needs no file: games, policies, simulation, sweeps and exact odds."""

from .basics.errors import ClusterError, GameError, LimitError, TwentyOneError, UsageError
from .basics.limits import setting
from .games.dice import Dice, DiceState
from .games.game import BUST, BaseGame, Command, Deal, Game, Hold, Move, Result, Roll, Turn
from .games.policies import Chart, Dealer, Player, Policy
from .games.referee import Ending, Moment
from .games.solitaire import Solitaire, SolitaireState
from .games.sources import CardDeck, Die, Source
from .plain.rounds import Round
from .runs.simulation import play_round, simulate
from .runs.solving import solve
from .runs.sweeps import sweep
from .solver.best_play import Chances
from .statistics.cells import Cell, Matchup, Odds
from .statistics.groups import Group, GroupOdds
from .statistics.intervals import Interval
from .statistics.pairing import Paired
from .statistics.table import BestMoves, Table
from .statistics.verdict import Lead, Verdict

__all__ = [
    "BUST",
    "BaseGame",
    "BestMoves",
    "CardDeck",
    "Cell",
    "Chances",
    "Chart",
    "ClusterError",
    "Command",
    "Deal",
    "Dealer",
    "Dice",
    "DiceState",
    "Die",
    "Ending",
    "Game",
    "GameError",
    "Group",
    "GroupOdds",
    "Hold",
    "Interval",
    "Lead",
    "LimitError",
    "Matchup",
    "Moment",
    "Move",
    "Odds",
    "Paired",
    "Player",
    "Policy",
    "Result",
    "Roll",
    "Round",
    "Solitaire",
    "SolitaireState",
    "Source",
    "Table",
    "Turn",
    "TwentyOneError",
    "UsageError",
    "Verdict",
    "play_round",
    "setting",
    "simulate",
    "solve",
    "sweep",
]
