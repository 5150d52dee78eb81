"""Importing this registers the games with Gymnasium. It needs the `gym` extra."""

from collections.abc import Mapping
from typing import Any

from .agents.gym_env import Environment
from .agents.gym_specs import OwnGame, register
from .agents.learning import environment
from .games import find_game
from .rules import Chart, configure


def make(
    game: str,
    *,
    settings: Mapping[str, Any] | None = None,
    dealer: Any = None,
    seats: Any = None,
    flat: bool = False,
    render_mode: str | None = None,
) -> Environment:
    """An environment from plain values, such as JSON holds. `gymnasium.make` calls this."""
    if render_mode is not None:
        # Stable-Baselines3 asks for pictures first, and does without after this kind of error.
        raise TypeError(f"the games have no render mode {render_mode!r}; leave it out")
    kind = game.kind if isinstance(game, OwnGame) else find_game(game)
    dealer, *seats = (
        Chart(**each) if isinstance(each, Mapping) else each for each in (dealer, *(seats or ()))
    )
    return environment(configure(kind, settings or {}), dealer=dealer, seats=seats, flat=flat)


register("dice", {"game": "dice"})
register("blackjack", {"game": "blackjack"})
