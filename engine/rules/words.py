"""Asks a game for the words that screens show."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from ..basics import USER_FAULTS, GameError
from .base_game import BaseGame


def words_of(game: BaseGame, say: Callable[..., object], *arguments: object) -> str:
    """What one of the game's methods has to say for a screen, if anything."""
    try:
        return str(say(*arguments) or "")
    except USER_FAULTS as error:
        where = f" in the state {arguments[-1]!r}" if arguments else ""
        raise GameError(f"{game.name} fails{where}: {type(error).__name__}: {error}") from error


def total_words(game: BaseGame, total: int | str | None) -> str:
    """A total, or a word such as "bust", as screens have it."""
    return words_of(game, game.show_total, total) if isinstance(total, int) else str(total)


def parts_of(state: Any) -> Mapping[str, Any]:
    """The fields of a state by name, if it has any."""
    if attrs.has(type(state)):
        return attrs.asdict(state, recurse=False)
    if dataclasses.is_dataclass(state):
        return {field.name: getattr(state, field.name) for field in dataclasses.fields(state)}
    return state._asdict() if hasattr(state, "_asdict") else {}


def part_words(part: object) -> str:
    """A part of a state as text. Cards within a tuple or a set read as 2S."""
    if type(part) is tuple:
        return f"({', '.join(map(part_words, part))})"
    if isinstance(part, frozenset):
        return f"{{{', '.join(sorted(map(part_words, part)))}}}"
    return str(part)
