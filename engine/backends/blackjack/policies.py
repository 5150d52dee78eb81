"""Checks what a user gives as a seat's policy, and turns it into data that a log can hold."""

import warnings
from functools import lru_cache
from pathlib import PurePath

from attrs import fields

from twentyone.events import Seat

from ...errors import UnsupportedRulesError, UsageError
from ...games import Blackjack
from ...inputs import user_path
from ...limits import whole
from ...rules import (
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
from .strategy import PURITY_CALLS, Strategy, chart_of, legal_letters


def dealer_threshold(game: Blackjack, policy: Policy | None) -> int:
    if isinstance(policy, str | Chart | PurePath) or callable(policy):
        raise UsageError(
            f"the dealer of {game.name} always draws to a threshold; give one from"
            f" {game.thresholds[0]} to {game.thresholds[-1]}"
        )
    return whole("the dealer's threshold", policy, game.thresholds[0], game.thresholds[-1])


@lru_cache(maxsize=64)
def _basic_chart(hands: Hands, solved: Hands, threshold: int) -> Chart:
    from .solver.best_play import off_the_top

    return chart_of(hands, off_the_top(solved, threshold).strategy, BASIC, 1)


def _built_in_hands(game: Blackjack, threshold: int, refusal: UnsupportedRulesError) -> Hands:
    """The hands of the built-in game, under a variant's settings and against its dealer."""
    try:
        built_in = Blackjack(**{each.name: getattr(game, each.name) for each in fields(Blackjack)})
        dealer_threshold(built_in, threshold)
    except UsageError as error:
        raise UsageError(
            f"{game.name} has no basic chart, since {refusal}, and in the built-in game {error};"
            " give the player a threshold, FILE.csv or FILE.py:NAME"
        ) from None
    return hands_of(built_in)


def _basic(hands: Hands, threshold: int, solving: bool) -> Chart:
    """The basic chart. Rules that the solver cannot take get that of the built-in game."""
    try:
        check_for_solver(hands)
    except UnsupportedRulesError as refusal:
        if solving:
            raise
        solved = _built_in_hands(hands.game, threshold, refusal)
        message = f"basic is the chart of the built-in game with these settings, since {refusal}"
        warnings.warn(message, stacklevel=2)
        return _basic_chart(hands, solved, threshold)
    return _basic_chart(hands, hands, threshold)


def player_policy(hands: Hands, policy: Policy, threshold: int, *, solving: bool) -> StoredPolicy:
    if policy == BASIC:
        return _basic(hands, threshold, solving)
    if isinstance(policy, PurePath) or (isinstance(policy, str) and is_chart_file(policy)):
        path = user_path(policy)
        policy = chart_of(hands, Strategy(hands.game, read_chart(path)), path.name, 1)
    elif callable(policy):
        policy = chart_of(hands, policy, name_of(policy, (*NAMED, BASIC)), PURITY_CALLS)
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
