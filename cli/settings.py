"""A game and its settings, from flags, from a log being resumed, or from a prompt."""

import re
from pathlib import Path
from typing import Annotated

import typer
from attrs import frozen

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.games import find_game
from twentyone.engine.inputs import folded
from twentyone.engine.limits import whole
from twentyone.engine.rules import configure, setting_fields, swept_values
from twentyone.replays import open_log
from twentyone.replays.format.header_match import game_class

from . import parsing
from .flags import Typed, text
from .terminal import QUIT, ask, note

SETTING_FLAGS = ("dice", "sides", "target", "ties", "lower_bound", "decks")
TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
FALSEHOODS = {"false": False, "no": False, "off": False, "0": False}


class NoAnswerError(UsageError):
    """The user quit, or the input ended, before a setting was given."""


def _spelling(choice: str) -> str:
    """The same for 3:2, 3/2 and "3 to 2", for 9-11 with any dash, or for early-10 and early10."""
    ratio = re.sub(r"(?<=\d) *(?:[-:/]|to) *(?=\d)", ":", folded(choice))
    return re.sub(r"(?<=[a-z])[-_ ]+(?=\d)", "", ratio)


def _setting(kind: type[BaseGame], name: str, typed: str) -> object:
    """Typed text as the plain value that the setting takes."""
    field = setting_fields(kind).get(name)
    word = parsing.tidy(typed)
    if field is None or field.type is str:
        return word
    if field.type is int:
        return parsing.number(name.replace("_", " "), typed)
    if field.type is bool:
        return (TRUTHS | FALSEHOODS).get(word.lower(), word)
    if field.type is float:
        try:
            digits = word.replace(",", ".").removesuffix("%")
            return float(f"{digits.strip()}e-2" if word.endswith("%") else digits)
        except ValueError:
            return word
    choices = getattr(field.type, "__args__", ())
    return next((choice for choice in choices if _spelling(str(choice)) == _spelling(word)), word)


def _settings(kind: type[BaseGame], typed: dict[str, str], log: Path | None) -> dict[str, object]:
    """The typed settings, with any others from the log that is being resumed."""
    settings = {name: _setting(kind, name, value) for name, value in typed.items()}
    if log is None:
        return settings
    header = open_log(log).header
    game_class(log, header, kind)
    return {**header.rules, **settings}


def _ask_for_bound(kind: type[BaseGame], name: str) -> int:
    values, words = swept_values(kind), name.replace("_", " ")
    lowest, highest = values[0], values[-1]
    while (reply := ask(f"{words.capitalize()} ({lowest} to {highest})?")) not in (None, *QUIT):
        try:
            return whole(words, parsing.number(words, reply or ""), lowest, highest)
        except UsageError:
            note(f"The {words} must be a whole number from {lowest} to {highest}. Try again.")
    flag = f"--{words.replace(' ', '-')} N" if name in SETTING_FLAGS else f"--rule {name}=N"
    raise NoAnswerError(f"no {words} was given; type one, or pass {flag}")


@frozen
class GameFlags:
    """A game and its settings."""

    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="dice, solitaire, blackjack, pig, or FILE.py:NAME for your own."
        ),
    ]
    dice: Annotated[Typed, text("--dice", "N", "Dice: how many to a roll (1).")] = None
    sides: Annotated[Typed, text("--sides", "N", "Dice: the sides of a die (6).")] = None
    target: Annotated[Typed, text("--target", "N", "Dice: the highest total (21).")] = None
    ties: Annotated[Typed, text("--ties", "RULE", "Dice: push, dealer or player (push).")] = None
    lower_bound: Annotated[
        Typed, text("--lower-bound", "N", "Solitaire: the lowest total that wins.")
    ] = None
    decks: Annotated[Typed, text("--decks", "N", "Decks: solitaire (1), blackjack (6).")] = None
    rule: Annotated[list[str] | None, text("--rule", "NAME=VALUE", "A setting of any game.")] = None

    def _typed(self) -> dict[str, str]:
        typed = {name: v for name in SETTING_FLAGS if (v := getattr(self, name)) is not None}
        for rule in self.rule or ():
            name, equals, value = rule.partition("=")
            if not equals:
                raise UsageError(f"write --rule as NAME=VALUE, not {rule!r}")
            if typed.setdefault(name := name.strip().replace("-", "_"), value) != value:
                raise UsageError(f"{name} is given twice; keep one value")
        return typed

    def one(self, resuming: Path | None = None) -> BaseGame:
        """The game, with omitted settings from the log being resumed. Asks for a missing bound."""
        kind = find_game(self.game)
        settings = _settings(kind, self._typed(), resuming)
        if kind.swept and kind.swept not in settings:
            configure(kind, settings | {kind.swept: swept_values(kind)[0]})  # refuse before asking
            settings[kind.swept] = _ask_for_bound(kind, kind.swept)
        return configure(kind, settings)

    def every(self, resuming: Path | None = None) -> list[BaseGame]:
        """The game at each listed value of its swept setting, by default all of them."""
        kind, typed = find_game(self.game), self._typed()
        listed = typed.pop(kind.swept, None) if kind.swept else None
        settings = _settings(kind, typed, resuming)
        if not kind.swept:
            return [configure(kind, settings)]
        what = kind.swept.replace("_", " ")
        values = swept_values(kind) if listed is None else parsing.numbers(what, listed)
        return [configure(kind, settings | {kind.swept: value}) for value in values]


@frozen
class OptionalGameFlags(GameFlags):
    """The same, where the game may be left open."""

    game: Annotated[str, text("--game", "GAME", "Offer only this game, with these settings.")] = ""

    def one_or_none(self) -> BaseGame | None:
        if not self.game and self._typed():
            raise UsageError("settings belong to one game; name it with --game")
        return self.one() if self.game else None
