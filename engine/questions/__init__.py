"""What can be asked about a round: its fields, conditions on them, and reducers of your own."""

from .conditions import Condition
from .fields import (
    ALL_DRAWS,
    OUTCOME,
    OUTCOME_WORDS,
    Field,
    fields_of,
    latest,
    paired,
    reducer_field,
)
from .question import NO_QUESTION, By, Count, GroupKey, Question, Where, question_about
from .ramps import FOLDS, Bets, Ramp, ramp_of
