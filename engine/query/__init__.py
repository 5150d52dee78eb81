"""What can be asked about a round: its fields, conditions on them, and reducers of your own."""

from .conditions import Condition
from .fields import (
    ALL_DRAWS,
    MOVES,
    OUTCOME_WORDS,
    PAYOFF,
    PAYOFFS,
    WINNER,
    Field,
    fields_of,
    latest,
    outcome_field,
    paired,
    reducer_field,
    total_fields,
)
from .question import (
    NO_QUESTION,
    Bets,
    By,
    Count,
    GroupKey,
    IndexSets,
    Of,
    Question,
    Wager,
    Where,
    question_about,
)
