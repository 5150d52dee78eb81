"""The plain path: one round, one step at a time, through the reducers.

It serves play, replay and the audit's explanations, and it is the reference for the kernels.
"""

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
from .fair_seeds import DEFAULT_WORD, SECRET_BYTES, commitment_to
from .real_dice import RealDice, Rolls, checked_roll
from .recorded import IllegalRoundError, RecordedRound
from .rounds import LazyMoments, Round, describe, unfold, whole_round
from .step import Need, Step, Stepper
