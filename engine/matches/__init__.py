"""The seam: a `Match` and its parts, which are all that the rest knows of either engine."""

from .episodes import STAND, Episodes, Observation, Stop
from .match import Hint, Match, Simulator
from .piece import Memory, Piece
from .review import DETAILED_ROUNDS, MAX_MISTAKES, Decision, Ledger, Luck, WrongCell
from .scan import Scan
