"""The ids under which Gymnasium knows environments. Importing this needs the `gym` extra."""

import sys
from hashlib import sha256
from typing import Any

import gymnasium
from attrs import asdict
from gymnasium.envs.registration import EnvSpec

from ..games import installed_game
from ..play import Match
from ..rules import BaseGame, Chart, Function, settings_of

ENTRY_POINT = "twentyone.engine.gym:make"  # saved specs hold this, so it has to keep working


class OwnGame(str):
    """The name of a game that is not installed. JSON keeps the text, and a copy the class too."""

    kind: type[BaseGame]


def _name_of(game: BaseGame) -> str:
    """What finds the game again: its installed name, or else its file and class."""
    kind = type(game)
    if kind is installed_game(game.name):
        return game.name
    place = kind.__module__
    if place != "__main__":  # naming the program's own file would run the program again
        place = getattr(sys.modules.get(place), "__file__", place)
    name = OwnGame(f"{place}:{kind.__qualname__}")
    name.kind = kind
    return name


def register(name: str, arguments: dict[str, Any]) -> EnvSpec:
    full_name = f"twentyone/{name}-v0"
    gymnasium.registry.pop(full_name, None)  # Gymnasium would warn of a second registration
    gymnasium.register(full_name, ENTRY_POINT, kwargs=arguments)
    return gymnasium.spec(full_name)


def registered_spec(match: Match, flat: bool) -> EnvSpec:
    """A spec whose id stands for this very game, with its settings, dealer and observations."""
    arguments: dict[str, Any] = {
        "game": _name_of(match.game),
        "settings": settings_of(match.game),
        "seats": [asdict(each) if isinstance(each, Chart) else each for each in match.policies],
        "flat": flat,
    }
    functions = [id(each.call) for each in match.policies if isinstance(each, Function)]
    identity = f"{arguments}{functions or ''}"  # two functions may have one name
    return register(f"game-{sha256(identity.encode()).hexdigest()[:12]}", arguments)
