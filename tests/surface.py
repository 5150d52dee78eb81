"""Describes the public surface as plain data, so that a release's can be kept and compared.

`python tests/surface.py` prints today's. Each release's is kept in `release/`.
"""

import enum
import inspect
import json
from functools import cached_property
from importlib import import_module

import attrs

from twentyone.cli.app import _application

PACKAGES = ("events", "engine", "replays", "cli")
PROTOCOLS = (
    *("__add__", "__bool__", "__getitem__", "__iter__", "__len__", "__reversed__"),
    "_repr_html_",
)


def is_ours(kind):
    return kind.__module__.startswith("twentyone")


def signature(function):
    """Each parameter in order, as "name", "name=default", "*name" or "keyword name=default"."""
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "keyword "}
    return [
        marks.get(p.kind.name, "") + p.name + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


def members(kind):
    """The public members that our own classes give this one."""
    names = {name for base in kind.__mro__ if is_ours(base) for name in vars(base)}
    names |= set(attrs.fields_dict(kind)) if attrs.has(kind) else set()
    return sorted(name for name in names if name in PROTOCOLS or not name.startswith("_"))


def describe_class(name, kind):
    bases = {base.__name__ for base in kind.__mro__[1:] if not is_ours(base)}
    bases |= {base.__name__ for base in kind.__mro__[1:] if issubclass(base, Exception)}
    yield f"{name} is", sorted(bases)
    if issubclass(kind, enum.Enum):
        yield f"{name} values", " ".join(f"{each.name}={each.value}" for each in kind)
        return
    if issubclass(kind, tuple):
        yield f"{name} unpacks to", " ".join(kind._fields)
    if inspect.isabstract(kind):
        yield f"{name} needs", " ".join(sorted(kind.__abstractmethods__))
    if not issubclass(kind, Exception) or "__init__" in vars(kind):
        yield f"{name}()", signature(kind)
    yield f"{name} has", members(kind)
    for member in members(kind):
        found = getattr(kind, member, None)
        if inspect.isroutine(found) and not isinstance(found, cached_property):
            yield f"{name}.{member}()", signature(found)


def describe_python():
    for package in PACKAGES:
        module = import_module(f"twentyone.{package}")
        yield f"{package} has", sorted(module.__all__)
        for name in module.__all__:
            found = getattr(module, name)
            if inspect.isclass(found):
                yield from describe_class(f"{package}.{name}", found)
            elif inspect.isfunction(found):
                yield f"{package}.{name}()", signature(found)


def describe_command(name, command):
    options = [p for p in command.params if p.param_type_name == "option"]
    flags = [flag + " VALUE" * (not p.is_flag) for p in options for flag in p.opts]
    yield f"{name} has", sorted(flags)
    yield f"{name} needs", " ".join(p.opts[0] for p in options if p.required)


def describe():
    """What a program may rely on.

    A list under "... has" or "... is" may grow, a signature under "...()" may gain optional
    parameters, and text must stay as it is.
    """
    program = _application()
    found = dict(describe_python()) | dict(describe_command("twentyone", program))
    for name, command in program.commands.items():
        found |= describe_command(f"twentyone {name}", command)
    return found


def as_lines(mapping):
    """JSON with one entry to a line, so that a diff shows what changed."""
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in mapping.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    print(as_lines(describe()))
