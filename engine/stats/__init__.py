"""From counts to rates, intervals and verdicts."""

from .advice import Advice, Chances, Choice, ListedOnUse, MoveChart, row_words
from .bankrolls import Bankroll, Checkpoint
from .cells import (
    BOUND,
    AnyCell,
    Cell,
    GroupOdds,
    Key,
    Matchup,
    Odds,
    Part,
    SolvedLater,
    described,
    margins,
    odds_from_weights,
    quick_exact,
    sorted_totals,
    value_order,
    without_waiting,
)
from .conclusions import pick_words, some_rules, someone_words, unit_for, value_words
from .distribution import Distribution, as_field_value, figure_words
from .fairness import Fairness, SeveralDice
from .intervals import WIN_AND_LOSS, Z95, Interval, mean_and_deviation, mean_interval
from .pairing import Paired, merged
from .results import Counted, SeatPayoff
from .rows import COUNTS, Shape
from .state_charts import chart_of, distinguishing_fields, state_fields, values_of
from .table import BestMoves, Table
from .tables import one_or_several, setting_words, varied_settings
from .units import NUMBERS, RATE, Unit, open_interval_words, unit_of
from .verdict import Lead, judge
