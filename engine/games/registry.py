"""Finding a game by name, and building one from plain settings."""

import inspect
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from twentyone.events.wire import converter

from ..basics.errors import USER_FAULTS, GameError, TwentyOneError, UsageError
from .blackjack import Blackjack
from .dice import Dice
from .game import BaseGame
from .solitaire import Solitaire

BUILT_IN: dict[str, type[BaseGame]] = {"dice": Dice, "solitaire": Solitaire, "blackjack": Blackjack}
ENTRY_POINTS = "twentyone.games"


@cache
def _run_file(path: Path, source: bytes) -> ModuleType:
    module = ModuleType(f"twentyone_file_{abs(hash((path, source)))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # attrs resolves annotations through this
    sys.path += {str(path.parent)} - {*sys.path}  # as for a script, modules beside it import
    exec(compile(source, path, "exec"), vars(module))
    return module


def load_from_file(reference: str) -> Any:
    """The object that `FILE.py:NAME` names. This runs the file, so a log never gets to call it."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise UsageError(
            f"write {reference!r} as FILE.py:NAME, with the name that the file defines"
        )
    path = Path(file).expanduser().resolve()
    try:
        module = _run_file(path, path.read_bytes())
    except USER_FAULTS as error:
        raise GameError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise UsageError(f"{file} defines no {name}; check the name after the colon")
    return getattr(module, name)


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


def settings_of(game: BaseGame) -> dict[str, Any]:
    """A game's settings as plain data."""
    return dict(converter().unstructure(game))


def setting_fields(kind: Any) -> dict[str, Any]:
    """A game class's attrs fields, with their types resolved."""
    return attrs.fields_dict(attrs.resolve_types(kind))


def configure(kind: type[BaseGame], settings: Mapping[str, Any]) -> BaseGame:
    """The game with these plain settings, which are checked and never coerced."""
    fields = setting_fields(kind)
    values = {}
    for name, value in settings.items():
        if name not in fields:
            known = ", ".join(fields) or "none"
            raise UsageError(f"{kind.name} has no setting {name!r}; its settings are: {known}")
        try:
            values[name] = converter().structure(value, fields[name].type)
        except USER_FAULTS as error:
            takes = getattr(fields[name].type, "__args__", None)
            hint = f"choose from {', '.join(map(str, takes))}" if takes else error
            raise UsageError(f"{name} cannot be {value!r:.60}: {hint}") from error
    try:
        return kind(**values)
    except TwentyOneError:
        raise
    except USER_FAULTS as error:
        raise UsageError(f"{kind.name} refuses these settings: {error}") from error


def swept_values(kind: type[BaseGame]) -> range:
    """The values of a game's swept setting, from an instance with its default, or else with 1."""
    if kind.swept not in setting_fields(kind):
        raise GameError(f"the swept setting {kind.swept!r} is not a field of {kind.name}")
    default = setting_fields(kind)[kind.swept].default
    game = configure(kind, {kind.swept: 1} if default is attrs.NOTHING else {})
    try:
        return game.thresholds
    except USER_FAULTS as error:
        raise GameError(f"{kind.name} cannot give its thresholds: {error}") from error


def is_built_in(game: BaseGame) -> bool:
    return type(game) in BUILT_IN.values()


def has_shoe(kind: type[BaseGame]) -> bool:
    return issubclass(kind, Blackjack)
