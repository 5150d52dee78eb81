"""What every kind of game has: its settings as plain data, and the words that it gives screens."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import attrs
from attrs import asdict

from twentyone.events import Event, Seat
from twentyone.events.wire import converter

from ..errors import USER_FAULTS, GameError, TwentyOneError, UsageError
from .chance import Source


class BaseGame(ABC):
    """The base of every kind of game: a frozen attrs class whose fields are its settings."""

    name: ClassVar[str]
    """What logs and the command line call the game."""
    version: ClassVar[int] = 1
    """It must go up if a change to the rules, or to what a state tells apart, breaks old logs."""
    seats: ClassVar[tuple[Seat, ...]] = (Seat.PLAYER, Seat.DEALER)
    swept: ClassVar[str | None] = None
    """The setting that is the stopping rule, in a game without decisions."""

    @property
    @abstractmethod
    def source(self) -> Source:
        """What the seats draw from."""

    @property
    @abstractmethod
    def thresholds(self) -> range:
        """The totals that a seat can be told to hold on, or the values of the swept setting."""

    @property
    def default_policies(self) -> Mapping[Seat, Any]:
        """A policy, such as a threshold, for each seat that has decisions to make."""
        return {}

    @property
    def round_fields(self) -> Mapping[str, Callable[[Any, Event], Any]]:
        """The game's own fields. Each is a reducer with a default start, that ends on a number."""
        return {}

    def in_words(self) -> str:
        """What screens call the game with these settings. The swept one is named elsewhere."""
        settings = asdict(self).items()  # type: ignore[arg-type]
        words = [
            f"{name} {value}".replace("_", " ") for name, value in settings if name != self.swept
        ]
        return ", ".join([self.name.capitalize(), *words])

    def show_total(self, total: int) -> str:
        """A total as screens show it. A game that counts in halves may show 15 as 7½."""
        return str(total)

    def how_to_play(self) -> str:
        """The rules in a sentence or two, for someone who is about to play."""
        return ""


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
    """The name and settings that games must share to be compared in one table."""
    settings = {name: value for name, value in settings_of(game).items() if name != game.swept}
    return {"game": game.name, **settings}


def words_of(game: BaseGame, say: Callable[..., object], *arguments: object) -> str:
    """The text that one of the game's methods returns. If it raises, that is a `GameError`."""
    try:
        return str(say(*arguments) or "")
    except USER_FAULTS as error:
        where = f" in the state {arguments[-1]!r}" if arguments else ""
        raise GameError(f"{game.name} fails{where}: {type(error).__name__}: {error}") from error


def total_words(game: BaseGame, total: int | str | None) -> str:
    """A total, or a word such as "bust", as screens show it."""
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
