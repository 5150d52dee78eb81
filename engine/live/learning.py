"""The way in for reinforcement learning."""

from typing import TYPE_CHECKING

from twentyone.events import Seat

from ..basics import UsageError, require
from ..matches import Match
from ..rules import HUMAN, BaseGame, Dealer, Policy
from ..seating import engine_of, match_for

if TYPE_CHECKING:
    from .gym import Environment


def match_for_agent(game: BaseGame, dealer: Dealer | Policy | None) -> Match:
    require("gym", "an environment")
    engine_of(game)
    if Seat.PLAYER not in game.default_policies:
        raise UsageError(f"{game.name} has no decisions, so an agent has nothing to learn in it")
    return match_for(game, HUMAN, dealer, live=True)


def environment(
    game: BaseGame, *, dealer: Dealer | Policy | None = None, flat: bool = False
) -> "Environment":
    """A Gymnasium environment whose episodes are rounds, and whose rewards are their results.

    With `flat`, an observation is one array, and not a tuple.
    """
    match = match_for_agent(game, dealer)

    from .gym import Environment

    return Environment(match, flat=flat)
