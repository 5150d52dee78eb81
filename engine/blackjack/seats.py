"""From whatever is given as a seat's policy to the data that a log can hold."""

import warnings
from functools import lru_cache
from pathlib import Path, PurePath

from twentyone.events import Seat

from ..basics import UnsupportedRulesError, UsageError, whole
from ..games import Blackjack
from ..rules import (
    BASIC,
    HUMAN,
    NAMED,
    OPTIMAL,
    Chart,
    Policy,
    StoredPolicy,
    checked_chart,
    is_chart_file,
    name_of,
)
from .assumptions import check_for_solver
from .chart_files import read_chart
from .hands import Hands, hands_of
from .policies import ASKINGS, chart_of, legal_letters
from .strategy import Strategy


def dealer_threshold(game: Blackjack, policy: Policy | None) -> int:
    if isinstance(policy, str | Chart | PurePath) or callable(policy):
        raise UsageError(
            f"the dealer of {game.name} always draws to a threshold; give one from"
            f" {game.thresholds[0]} to {game.thresholds[-1]}"
        )
    return whole("the dealer's threshold", policy, game.thresholds[0], game.thresholds[-1])


@lru_cache(maxsize=64)
def _basic_chart(hands: Hands, solved: Hands, threshold: int) -> Chart:
    from .solver.basic import off_the_top

    return chart_of(hands, off_the_top(solved, threshold).strategy, BASIC, 1)


def _basic(hands: Hands, threshold: int, solving: bool) -> Chart:
    """Rules that the solver cannot take are played by the built-in game's chart."""
    try:
        check_for_solver(hands)
    except UnsupportedRulesError as refusal:
        if solving:
            raise
        message = f"basic is the chart of the built-in game here, since {refusal}"
        warnings.warn(message, stacklevel=2)
        usual = Blackjack(hands.game.decks)
        return _basic_chart(hands, hands_of(usual), usual.default_policies[Seat.DEALER])
    return _basic_chart(hands, hands, threshold)


def player_policy(hands: Hands, policy: Policy, threshold: int, *, solving: bool) -> StoredPolicy:
    if policy == BASIC:
        return _basic(hands, threshold, solving)
    if isinstance(policy, PurePath) or (isinstance(policy, str) and is_chart_file(policy)):
        path = Path(policy).expanduser()
        policy = chart_of(hands, Strategy(hands.game, read_chart(path)), path.name, 1)
    elif callable(policy):
        policy = chart_of(hands, policy, name_of(policy, (*NAMED, BASIC)), ASKINGS)
    if isinstance(policy, Chart):
        return checked_chart(policy, legal_letters(hands), Seat.PLAYER, hands.game.name)
    if not isinstance(policy, str):
        return whole("the player's threshold", policy, 1, hands.game.thresholds[-1])
    if policy == HUMAN or (policy == OPTIMAL and solving):
        return policy
    cause = f"{policy!r:.60} is no player of {hands.game.name}"
    if policy == OPTIMAL:
        cause = "optimal looks at the very cards in the hand, and is for solve, hints and reviews"
    raise UsageError(f"{cause}; give the player basic, a threshold, FILE.csv or FILE.py:NAME")
