"""The commands that bring a result back."""

import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import asdict

from twentyone.engine import Cell, Tables
from twentyone.engine.rules import DEALER, PLAYER, Function, Label, label
from twentyone.engine.text import in_order, listing
from twentyone.events import Seat
from twentyone.replays import Log
from twentyone.replays.reading.table_folder import must_hide_seed

from ..flags import PolicyLists
from ..settings import SETTING_FLAGS
from .captions import AnyTable


def command(verb: str, *subjects: object, **flags: object) -> str:
    """A command line, quoted for a shell. Flags that are `None` or `False` are left out."""
    words = ["twentyone", verb, *(_subject(subject) for subject in subjects)]
    for name, value in flags.items():
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                words += [f"--{name.replace('_', '-')}", *([] if each is True else [str(each)])]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # Double quotes are the one kind that both cmd.exe and PowerShell know.
    return word if re.fullmatch(r"[\w.:/\\=-]+", word) else '"{}"'.format(word.replace('"', '""'))


def _subject(subject: object) -> str:
    return f"./{subject}" if isinstance(subject, Path) and str(subject)[0] == "-" else str(subject)


def _setting_flags(rules: Mapping[str, object]) -> dict[str, object]:
    others = [f"{name}={value}" for name, value in rules.items() if name not in SETTING_FLAGS]
    flags = {name: value for name, value in rules.items() if name in SETTING_FLAGS}
    return flags | {"rule": others}


def _listed(values: set[Label | None]) -> str | None:
    ordered = sorted((value for value in values if value is not None), key=in_order)
    return listing(ordered).replace(", ", ",") or None


def table_commands(
    verb: str, game: str, found: Any, typed: PolicyLists, **more: object
) -> list[str]:
    """The `sweep` or `solve` that gives each table, with any `more` flags."""
    tables = found if isinstance(found, Tables) else [found]
    return [_table_command(verb, game, table, typed, **more) for table in tables]


def _table_command(
    verb: str, game: str, table: AnyTable, typed: PolicyLists, **more: object
) -> str:
    if not table.cells:
        return ""
    swept = {table.swept: _listed({cell.bound for cell in table.cells})} if table.swept else {}
    return command(
        verb,
        game,
        **_setting_flags({**table.rules, **swept}),
        **asdict(typed),
        rounds=first.rounds + first.left_out if isinstance(first := table.cells[0], Cell) else None,
        seed=table.seed,
        **more,
    )


def _policy_flags(log: Log) -> dict[str, object]:
    """The seats' flags, as far as they can be given: no flag names a game's default function."""
    match = log.match
    seats = [
        None if isinstance(each, Function) and each.call else label(each) for each in match.policies
    ]
    if match.backend.seat_names[PLAYER] == Seat.PLAYER and len(seats) <= 2:
        return {"player": None if log.header.live else seats[PLAYER], "dealer": seats[DEALER:]}
    return {"dealer": seats[DEALER:]} if seats[PLAYER] is None else {"seat": seats}


def log_command(log: Log, game: str | None) -> str:
    """The `simulate` that gives this log, or the `play` that deals the same draws."""
    if must_hide_seed(log.file):
        return f"# The seed of {log.path} is withheld while the game can still go on"
    header = log.header
    return command(
        "play" if header.live else "simulate",
        game or header.game,
        **_setting_flags(header.rules),
        **_policy_flags(log),
        indices=header.indices and ",".join(header.indices.sets),
        count=header.indices and header.indices.count_by_name,
        first_round=None if header.first_round == 1 else header.first_round,
        rounds=len(log),
        seed=header.seed,
        name=header.name if header.live else None,
        hints=header.hints,
        real_dice=header.seed is None,
        out=log.path,
    )
