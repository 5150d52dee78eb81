"""Turns a command's function into the form that typer wants.

Shared groups of flags are spread into parameters, and a flag that is given twice is never dropped.
"""

import glob
import inspect
import os
import sys
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, get_args

import attrs
from typer.models import OptionInfo

from twentyone.engine import UsageError

LIST_FLAGS = {"POLICIES", "SETS", "RAMP", "CARDS"}
"""The placeholders of the flags that take a list, whose repeats add up."""


def _takes_one_value(parameter: Parameter) -> bool:
    kind, details = get_args(parameter.annotation)
    return isinstance(details, OptionInfo) and kind in (str, str | None, Path, Path | None)


def _repeatable(parameter: Parameter) -> Parameter:
    """The parameter with a list for its type, so that typer passes on every value."""
    kind, details = get_args(parameter.annotation)
    values = list[Path] if kind in (Path, Path | None) else list[str]
    default = parameter.default
    return parameter.replace(
        annotation=Annotated[values | None, details],
        default=default if default in (None, Parameter.empty) else [default],
    )


def _one_value(parameter: Parameter, values: list[Any] | None) -> Any:
    details = get_args(parameter.annotation)[1]
    if not values:
        return None
    if details.metavar in LIST_FLAGS or parameter.name == "lower_bound":
        return ",".join(values)
    if len(different := [*dict.fromkeys(map(str, values))]) > 1:
        raise UsageError(
            f"{details.default} is given twice, as {different[0]!r:.60} and {different[1]!r:.60};"
            " keep one value"
        )
    return values[0]


def _matching(patterns: list[Path]) -> list[Path]:
    """The files that `*.t21` and the like stand for, which a Windows shell leaves to us."""
    found = (sorted(glob.glob(os.path.expanduser(each))) or [str(each)] for each in patterns)  # noqa: PTH111, PTH207
    return [Path(path) for paths in found for path in paths]


def spread(command: Callable[..., Any]) -> tuple[list[Parameter], Callable[..., Any]]:
    """The command's flat parameters, and a function that calls it with their values."""
    parameters = inspect.signature(command).parameters.values()
    groups = {p.name: p.annotation for p in parameters if attrs.has(p.annotation)}
    flat: list[Parameter] = []
    for p in parameters:
        members = inspect.signature(p.annotation).parameters.values() if p.name in groups else [p]
        flat += [member.replace(kind=Parameter.KEYWORD_ONLY) for member in members]

    def call(**flags: Any) -> Any:
        for p in flat:
            if _takes_one_value(p):
                flags[p.name] = _one_value(p, flags[p.name])
            elif sys.platform == "win32" and get_args(p.annotation)[0] == list[Path]:
                flags[p.name] = _matching(flags[p.name])
        for name, group in groups.items():
            flags[name] = group(**{field: flags.pop(field) for field in attrs.fields_dict(group)})
        return command(**flags)

    return [_repeatable(p) if _takes_one_value(p) else p for p in flat], call
