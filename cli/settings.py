"""A game and its settings, from flags, from a log being resumed, or from a prompt."""

import re
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

import typer
from attrs import frozen

from twentyone.engine import BaseGame, LimitError, UsageError
from twentyone.engine.games import find_game
from twentyone.engine.inputs import folded
from twentyone.engine.limits import MAX_CELLS, whole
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


def _reads_as_one(kind: type[BaseGame], name: str, typed: str) -> bool:
    """Whether the text has the form of one value of the setting's type."""
    try:
        value, field = _setting(kind, name, typed), setting_fields(kind).get(name)
    except UsageError:
        return False
    choices = getattr(field and field.type, "__args__", ())
    return field is None or value in choices or type(value) is field.type


def _listed(kind: type[BaseGame], name: str, typed: str) -> list[object]:
    """The values of text that is not one value. If it has slashes, only they part the list."""
    words, field = name.replace("_", " "), setting_fields(kind)[name]
    parts = [
        each for each in re.split("/" if "/" in typed else "[,;]", parsing.tidy(typed)) if each
    ]
    values: list[object] = []
    for part in parts or [typed]:
        if field.type is int and re.match(r" *0\d", part):
            raise UsageError(
                f"in {words} {typed!r:.60}, a comma has two uses; part the list with /"
            )
        is_range = field.type is int and not _reads_as_one(kind, name, part)
        values += parsing.numbers(words, part) if is_range else [_setting(kind, name, part)]
    return [*dict.fromkeys(values)]


def _values(kind: type[BaseGame], typed: dict[str, str], others: dict[str, Any]) -> dict[str, Any]:
    """A list of values for each typed setting. Text that is one valid value stays one."""
    found = {
        name: [_setting(kind, name, t)] if _reads_as_one(kind, name, t) else _listed(kind, name, t)
        for name, t in typed.items()
    }
    for name, given in typed.items():
        if not (re.search("[,;/]", given) and _reads_as_one(kind, name, given)):
            continue
        try:
            configure(kind, others | {each: values[0] for each, values in found.items()})
        except UsageError as refusal:
            if name not in setting_fields(kind):
                raise
            if not isinstance(one := found[name][0], str):
                raise UsageError(
                    f"{name} {given!r:.60} can be read in two ways: write {one} for one value, or"
                    f" {parsing.tidy(given).replace(',', '/')} for a list. As one value, {refusal}"
                ) from None
            found[name] = _listed(kind, name, given)
    return found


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
    rule: Annotated[
        list[str] | None,
        text("--rule", "NAME=VALUE", "A setting of any game. In sweep and solve, a list."),
    ] = None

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
        """The game with each combination of the listed settings. A swept one has all its values."""
        kind, typed = find_game(self.game), self._typed()
        others, swept = _settings(kind, {}, resuming), {}
        if kind.swept:
            listed, what = typed.pop(kind.swept, None), kind.swept.replace("_", " ")
            swept[kind.swept] = (
                [*swept_values(kind)] if listed is None else parsing.numbers(what, listed)
            )
            others[kind.swept] = swept[kind.swept][0]
        lists = _values(kind, typed, others) | swept
        if prod(map(len, lists.values())) > MAX_CELLS:
            raise LimitError(f"a table may have {MAX_CELLS:,} cells; give fewer settings")
        combinations = (dict(zip(lists, each, strict=True)) for each in product(*lists.values()))
        return [configure(kind, others | each) for each in combinations]


@frozen
class OptionalGameFlags(GameFlags):
    """The same, where the game may be left open."""

    game: Annotated[str, text("--game", "GAME", "Offer only this game, with these settings.")] = ""

    def one_or_none(self) -> BaseGame | None:
        if not self.game and self._typed():
            raise UsageError("settings belong to one game; name it with --game")
        return self.one() if self.game else None
