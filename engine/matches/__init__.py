"""The seam: a `Match` and its parts, which are all that the rest knows of either engine."""

from .batches import LongRoundError, batch_rounds, naming_the_state
from .board_view import BoardView
from .choosing import plain_share
from .codec import Codec, Declaration, EncodedRounds
from .episodes import STOPPING, Episodes, Observation, Stop
from .kernels import Comparison, Job, Kernels, Simulator, listed_endings
from .match import EVENT_COLUMNS, Backend, Match, SeatPolicies, advice_for
from .plain_kernels import PlainKernels, kernels_for
from .review import DETAILED_ROUNDS, MAX_MISTAKES, Decision, Luck, ReviewSums, WrongCell
from .scan import ILLEGAL, PARTIAL, Automaton, Scan
from .seeded import check_start, rounds_from_seed
from .solver import Hint, Solver, refuse_cards
from .view import View
