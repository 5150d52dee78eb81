"""What can be asked about a round: its fields, conditions on them, and reducers of your own."""

from .conditions import OUTCOME_WORDS, Condition
from .fields import ALL_DRAWS, OUTCOME, Field, fields_of, latest, paired, reducer_field
from .question import NO_QUESTION, Bets, By, Count, GroupKey, Question, Where, question_about
