"""The way in for reinforcement learning."""

from typing import TYPE_CHECKING

from ..errors import UsageError, require
from ..play import Match
from ..rules import HUMAN, BaseGame, Dealer, Policy, current_rules
from ..run import Seats, backend_of, live_match

if TYPE_CHECKING:
    from .gym_env import Environment


def match_for_agent(game: BaseGame, dealer: Dealer | Policy | None, seats: Seats) -> Match:
    require("gym", "an environment")
    if not backend_of(game).has_decisions:
        raise UsageError(f"{game.name} has no decisions, so an agent has nothing to learn in it")
    match = live_match(game, None, dealer, seats)
    if match.policies.count(HUMAN) > 1:
        raise UsageError("an agent has one seat; make only that one human")
    return match


@current_rules()
def environment(
    game: BaseGame,
    *,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    flat: bool = False,
) -> "Environment":
    """A Gymnasium environment whose episodes are rounds, and whose rewards are their results.

    With `flat`, an observation is one array, and not a tuple. The agent has the first seat, or the
    one that is "human" in `seats`.
    """
    match = match_for_agent(game, dealer, seats)

    from .gym_env import Environment

    return Environment(match, flat=flat)
