"""A match, the interface of a back end, and one round from a seed or from a person."""

from .batches import LongRoundError, batch_rounds, naming_the_state
from .codec import Codec, Declaration, EncodedRounds
from .draws import (
    GENERATOR,
    HALF,
    KEY_STEPS,
    MULTIPLIERS,
    WORD,
    CarryOver,
    Draws,
    SeedDraws,
    Supply,
    choose_seed,
    draws_per_word,
    philox,
    word_of,
)
from .episodes import STOPPING, Episodes, Observation, Stop
from .kernels import Comparison, EachRound, Job, Kernels, Simulator, listed_endings
from .live_chance import DEFAULT_WORD, SECRET_BYTES, RealDice, Rolls, checked_roll, commitment_to
from .live_rounds import LiveRounds, Recording
from .match import EVENT_COLUMNS, Backend, Match, SeatPolicies, advice_for
from .plain_kernels import PlainKernels, each_round, kernels_for
from .review import DETAILED_ROUNDS, MAX_MISTAKES, Decision, Habits, Luck, ReviewSums, WrongCell
from .rounds import IllegalRoundError, LazyMoments, RecordedRound, Round, describe, unfold
from .scan import ILLEGAL, PARTIAL, Automaton, Scan
from .scene import YOU, Names, OpenChoice, Option, Pause, Scene, ShownHand, ShownMove, ShownTurn
from .seeded import check_start, plain_share, rounds_from_seed
from .solver import Hint, Solver, refuse_cards
from .step import Need, Step, Stepper
from .view import RESULT_VERBS, DuelView, View, does
