"""Finds a game by its name."""

import inspect
from collections.abc import Callable
from typing import Any

from ..errors import USER_FAULTS, GameError, UsageError
from ..inputs import load_from_file
from ..rules import BaseGame
from .blackjack import Blackjack
from .dice import Dice
from .pig import Pig
from .solitaire import Solitaire

BUILT_IN: dict[str, type[BaseGame]] = {
    "dice": Dice,
    "solitaire": Solitaire,
    "blackjack": Blackjack,
    "pig": Pig,
}
ENTRY_POINTS = "twentyone.games"


def _as_game(found: Any, origin: str) -> type[BaseGame]:
    if not (
        isinstance(found, type)
        and issubclass(found, BaseGame)
        and hasattr(found, "__attrs_attrs__")
    ):
        raise GameError(f"{origin} is not a game; make it a frozen attrs subclass of Rules or Game")
    if inspect.isabstract(found) or not hasattr(found, "name"):
        missing = ", ".join(sorted(found.__abstractmethods__)) or "name"
        raise GameError(f"{origin} is not a whole game; it still has to define {missing}")
    return found


def installed_game(
    name: str, fits: Callable[[type[BaseGame]], bool] = lambda _: True
) -> type[BaseGame] | None:
    """The built-in or installed game of that name, if it `fits`, as a log's game has to.

    Programs could install a `blackjack` or a `pig` before those were built in. Theirs come first.
    """
    built_in = BUILT_IN.get(name)
    if built_in in (Dice, Solitaire):
        return built_in
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    for entry in entry_points(group=ENTRY_POINTS, name=name):
        try:
            own = _as_game(entry.load(), entry.value)
        except USER_FAULTS as error:
            raise GameError(f"cannot load the installed game {name}: {error}") from error
        if fits(own) or not built_in:
            return own
    return built_in if built_in and fits(built_in) else None


def find_game(reference: str) -> type[BaseGame]:
    """The game class for a built-in name, an installed name or `FILE.py:NAME`."""
    reference = reference.strip()
    if ".py" in reference:
        return _as_game(load_from_file(reference), reference)
    if game := installed_game(reference) or installed_game(reference.lower()):
        return game
    raise UsageError(
        f"there is no game {reference!r}; use dice, solitaire, blackjack, pig, an installed game"
        " or FILE.py:NAME"
    )
