"""Finds a game by its name."""

import inspect
from typing import Any

from ..basics import USER_FAULTS, GameError, UsageError, load_from_file
from ..rules import BaseGame
from .blackjack import Blackjack
from .dice import Dice
from .solitaire import Solitaire

BUILT_IN: dict[str, type[BaseGame]] = {"dice": Dice, "solitaire": Solitaire, "blackjack": Blackjack}
ENTRY_POINTS = "twentyone.games"


def _as_game(found: Any, origin: str) -> type[BaseGame]:
    if not (
        isinstance(found, type)
        and issubclass(found, BaseGame)
        and hasattr(found, "__attrs_attrs__")
    ):
        raise GameError(f"{origin} is not a game; make it a frozen attrs subclass of Game")
    if inspect.isabstract(found) or not hasattr(found, "name"):
        missing = ", ".join(sorted(found.__abstractmethods__)) or "name"
        raise GameError(f"{origin} is not a whole game; it still has to define {missing}")
    return found


def installed_game(name: str, *, shoe: bool | None = None) -> type[BaseGame] | None:
    """The built-in or installed game of that name. A log also says whether it has a shoe.

    Older programs may have installed a `blackjack` of their own, so that one comes first.
    """
    built_in = BUILT_IN.get(name)
    if built_in and (shoe or built_in is not Blackjack):
        return built_in
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    for entry in entry_points(group=ENTRY_POINTS, name=name):
        try:
            return _as_game(entry.load(), entry.value)
        except USER_FAULTS as error:
            raise GameError(f"cannot load the installed game {name}: {error}") from error
    return built_in if shoe is None else None


def find_game(reference: str) -> type[BaseGame]:
    """The game class for a built-in name, an installed name or `FILE.py:NAME`."""
    reference = reference.strip()
    if ".py" in reference:
        return _as_game(load_from_file(reference), reference)
    if game := installed_game(reference) or installed_game(reference.lower()):
        return game
    raise UsageError(
        f"there is no game {reference!r}; use dice, solitaire, blackjack, an installed game"
        " or FILE.py:NAME"
    )


def is_built_in(game: BaseGame) -> bool:
    return type(game) in BUILT_IN.values()
