"""A game's settings as plain data, and a game from those."""

from collections.abc import Mapping
from typing import Any

import attrs

from twentyone.events.wire import converter

from ..basics import USER_FAULTS, GameError, TwentyOneError, UsageError
from .base_game import BaseGame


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


def fixed_rules(game: BaseGame) -> dict[str, object]:
    """What games must share to stand in one table."""
    settings = {name: value for name, value in settings_of(game).items() if name != game.swept}
    return {"game": game.name, **settings}
