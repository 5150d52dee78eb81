"""From counts to rates, intervals and verdicts."""

from .advice import Advice, Chances, Choice, CountValue, ListedOnUse, MoveChart, row_words
from .bankrolls import Bankroll, Checkpoint
from .betting import COUNTERS_FIGURES, Betting, betting_for
from .cells import (
    Cell,
    Key,
    Matchup,
    Odds,
    counted_cell,
    odds_from_weights,
    pays_amounts,
    quick_exact,
    seat_odds,
    sorted_totals,
    without_waiting,
)
from .conclusions import open_interval_words, player_words, unsure_of, value_words
from .fairness import Fairness, SeveralDice
from .groups import GroupOdds, count_groups, value_order, weigh_groups
from .intervals import Z95
from .pairing import Paired
from .rates import SolvedLater, payoff_of
from .seat_payoffs import SeatPayoff, measured_seats
from .spreads import ramps_by_fold
from .state_charts import chart_of, state_fields, telling_fields, values_of
from .table import BestMoves, Table, table_for
from .verdict import cell_of
