"""All that needs no file: games, policies, simulation, sweeps and exact odds."""

from .errors import ClusterError, GameError, LimitError, TwentyOneError, UsageError
from .games.dice import Dice, DiceState
from .games.game import BUST, Command, Deal, Game, Hold, Move, Result, Roll, Turn
from .games.solitaire import Solitaire
from .games.sources import CardDeck, Die
from .limits import setting
from .policies import Dealer, Player
from .referee import Moment
from .rounds import Round, play_round
from .simulation import simulate
from .solver import solve
from .statistics.cells import Cell, Odds
from .statistics.table import Table
from .statistics.verdict import Pick, Verdict
from .sweeps import sweep

__all__ = [
    "BUST",
    "CardDeck",
    "Cell",
    "ClusterError",
    "Command",
    "Deal",
    "Dealer",
    "Dice",
    "DiceState",
    "Die",
    "Game",
    "GameError",
    "Hold",
    "LimitError",
    "Moment",
    "Move",
    "Odds",
    "Pick",
    "Player",
    "Result",
    "Roll",
    "Round",
    "Solitaire",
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
