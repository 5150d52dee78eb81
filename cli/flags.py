"""The flags that several commands share, and what they mean."""

from pathlib import Path
from typing import Annotated, Any

import attrs
import typer
from attrs import frozen

from twentyone.engine import UsageError
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.registry import configure, find_game, setting_fields, swept_values
from twentyone.engine.limits import whole
from twentyone.engine.policies import Policy
from twentyone.replays import Log, LogError, open_log
from twentyone.replays.format.header import game_class

from . import parsing
from .terminal import ask, note

QUIT = ("q", "quit", "exit")
SETTING_FLAGS = ("dice", "sides", "target", "ties", "lower_bound", "decks")
TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
FALSEHOODS = {"false": False, "no": False, "off": False, "0": False}


def text(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


def switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


LogPath = Annotated[Path, typer.Argument(metavar="LOG", help="A .t21 file.")]
LogPaths = Annotated[list[Path], typer.Argument(metavar="LOG", help="Logs, or folders of them.")]
Seed = Annotated[str | None, text("--seed", "N", "0 to 2^64-1. By default a fresh one.")]
WorkerCount = Annotated[str | None, text("--workers", "N", "Threads. By default one a core.")]
Scheduler = Annotated[str | None, text("--scheduler", "ADDRESS", "Run on this Dask cluster.")]
Json = Annotated[bool, switch("--json", "Print JSON.")]
Force = Annotated[bool, switch("--force", "Replace an existing output file.")]
Compress = Annotated[bool, switch("--compress", "Compress the log with zstd.")]
GameFile = Annotated[
    str | None, text("--game", "FILE.py:NAME", "The log's game, if not installed.")
]
OnePolicy = "A threshold, optimal, chase (dealer only) or FILE.py:NAME."
DealerPolicy = Annotated[str | None, text("--dealer", "POLICY", OnePolicy)]


class NoAnswerError(UsageError):
    """The user quit, or the input ended, before a setting was given."""


def _setting(kind: type[AnyGame], name: str, typed: str) -> object:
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
            return float(word)
        except ValueError:
            return word
    choices = getattr(field.type, "__args__", ())
    return next((choice for choice in choices if str(choice).lower() == word.lower()), word)


def _recorded_settings(kind: type[AnyGame], log: Path | None) -> dict[str, object]:
    if log is None:
        return {}
    header = open_log(log).header
    game_class(log, header, kind)
    return dict(header.rules)


def _ask_for_bound(kind: type[AnyGame], name: str) -> int:
    values, words = swept_values(kind), name.replace("_", " ")
    while (reply := ask(f"{words.capitalize()} ({values[0]} to {values[-1]})?")) not in (
        None,
        *QUIT,
    ):
        try:
            return whole(
                f"the {words}", parsing.number(f"the {words}", reply or ""), values[0], values[-1]
            )
        except UsageError:
            note(f"The {words} must be a whole number from {values[0]} to {values[-1]}. Try again.")
    flag = f"--{words.replace(' ', '-')} N" if name in SETTING_FLAGS else f"--rule {name}=N"
    raise NoAnswerError(f"no {words} was given; type one, or pass {flag}")


@frozen
class GameFlags:
    """A game and its settings."""

    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="dice, solitaire, an installed game or FILE.py:NAME."),
    ]
    dice: Annotated[str | None, text("--dice", "N", "Dice: how many to a roll (1).")] = None
    sides: Annotated[str | None, text("--sides", "N", "Dice: the sides of a die (6).")] = None
    target: Annotated[str | None, text("--target", "N", "Dice: the highest total (21).")] = None
    ties: Annotated[str | None, text("--ties", "RULE", "Dice: push, dealer or player (push).")] = (
        None
    )
    lower_bound: Annotated[
        str | None, text("--lower-bound", "N", "Solitaire: the lowest total that wins.")
    ] = None
    decks: Annotated[str | None, text("--decks", "N", "Solitaire: decks in the shoe (1).")] = None
    rule: Annotated[list[str] | None, text("--rule", "NAME=VALUE", "A setting of any game.")] = None

    def _typed(self) -> dict[str, str]:
        typed = {
            name: value for name in SETTING_FLAGS if (value := getattr(self, name)) is not None
        }
        for rule in self.rule or ():
            name, equals, value = rule.partition("=")
            if not equals:
                raise UsageError(f"write --rule as NAME=VALUE, not {rule!r}")
            if typed.setdefault(name := name.strip().replace("-", "_"), value) != value:
                raise UsageError(f"{name} is given twice; keep one value")
        return typed

    def one(self, resuming: Path | None = None) -> AnyGame:
        """The game, with omitted settings from the log being resumed. Asks for a missing bound."""
        kind = find_game(self.game)
        settings = {name: _setting(kind, name, typed) for name, typed in self._typed().items()}
        settings = _recorded_settings(kind, resuming) | settings
        if kind.swept and kind.swept not in settings:
            configure(kind, settings | {kind.swept: swept_values(kind)[0]})  # refuse before asking
            settings[kind.swept] = _ask_for_bound(kind, kind.swept)
        return configure(kind, settings)

    def every(self, resuming: Path | None = None) -> list[AnyGame]:
        """The game at each listed value of its swept setting, by default all of them."""
        kind, typed = find_game(self.game), self._typed()
        listed = typed.pop(kind.swept, None) if kind.swept else None
        settings = {name: _setting(kind, name, value) for name, value in typed.items()}
        settings = _recorded_settings(kind, resuming) | settings
        if not kind.swept:
            return [configure(kind, settings)]
        what = kind.swept.replace("_", " ")
        values = swept_values(kind) if listed is None else parsing.numbers(what, listed)
        return [configure(kind, settings | {kind.swept: value}) for value in values]


@frozen
class PolicyLists:
    """The policies that a table compares."""

    player: Annotated[
        str | None,
        text("--player", "POLICIES", "Such as 15-21,optimal. By default every threshold."),
    ] = None
    dealer: Annotated[
        str | None, text("--dealer", "POLICIES", "Such as 15-21,chase. By default every threshold.")
    ] = None

    def parsed(self) -> dict[str, Any]:
        typed = attrs.asdict(self).items()
        return {
            seat: parsing.policies(f"--{seat}", value) for seat, value in typed if value is not None
        }


def one_policy(seat: str, typed: str | None) -> Policy | None:
    return None if typed is None else parsing.policy(f"--{seat}", typed)


@frozen
class Writing:
    """How a log is written."""

    compress: Compress = False
    force: Force = False
    resume: Annotated[bool, switch("--resume", "Carry on with the log that --out names.")] = False

    def options(self, out: Path | None) -> dict[str, Any]:
        if out is None and (self.resume or self.compress):
            raise UsageError("--resume and --compress are about a log; name it with --out")
        return attrs.asdict(self)


@frozen
class Reading:
    """Which rounds of a log to read, and by which game."""

    round: Annotated[str | None, text("--round", "A-B", "Only this round, or these.")] = None
    game: GameFile = None

    @property
    def rounds(self) -> range | None:
        return None if self.round is None else parsing.span("--round", self.round)

    @property
    def kind(self) -> type[AnyGame] | None:
        return None if self.game is None else find_game(self.game)

    def open(self, path: Path) -> Log:
        return open_log(path, self.kind)

    def count(self, log: Log | Path) -> int:
        """About how many rounds will be read, for a progress bar. Faults are left to the reader."""
        try:
            rounds = self.rounds or open_log(log).numbers
        except LogError:
            return 0
        return rounds.stop - rounds.start


@frozen
class TableFormat:
    """How a table is printed."""

    json: Json = False
    csv: Annotated[bool, switch("--csv", "Print one row of CSV for each cell.")] = False

    def __attrs_post_init__(self) -> None:
        if self.json and self.csv:
            raise UsageError("give --json or --csv, not both")
