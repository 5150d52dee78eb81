"""A game's states as named fields, for charts and for an agent's observations."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import prod
from typing import Any

from ..rules import parts_of
from .advice import MoveChart
from .cells import value_order
from .conclusions import value_words

Fields = dict[str, Hashable]
MOST_FAMILIES = 4  # of rows, in a chart of more than two fields


def state_fields(state: Hashable, name: str = "") -> Fields:
    """Those of a part within the state are named as in `player.total`."""
    parts = parts_of(state)
    if not name and type(state) is tuple:
        parts = {str(place): part for place, part in enumerate(state)}
    if not parts:
        return {name or "state": state}
    return {
        field: value
        for own, part in parts.items()
        for field, value in state_fields(part, f"{name}.{own}" if name else own).items()
    }


def values_of(states: Sequence[Fields], name: str) -> list[Any]:
    return sorted({state.get(name) for state in states}, key=value_order)


def distinguishing_fields(states: Sequence[Fields]) -> list[str]:
    """The fields that tell these states apart, without any that follows from the others."""
    names = [*dict.fromkeys(name for state in states for name in state)]
    for name in sorted(names, key=lambda name: (len(values_of(states, name)), -names.index(name))):
        others = [other for other in names if other != name]
        if others and len({(*map(state.get, others),) for state in states}) == len(states):
            names = others
    return names


def chart_of(
    states: Sequence[Fields],
    codes: Sequence[str],
    legend: Mapping[str, str],
    words: Callable[[str, Any], str],
) -> MoveChart | None:
    """The code of each state, if two fields and perhaps a switch or two span them.

    `words` shows a value of a field.
    """
    values = {name: values_of(states, name) for name in distinguishing_fields(states)}
    if not values:
        return None
    down, *others = sorted(values, key=lambda name: -len(values[name]))
    across, *switches = others or [""]
    if prod(len(values[name]) for name in switches) > MOST_FAMILIES:
        return None

    def row(state: Fields) -> str:
        marks = (
            name if state.get(name) is True else f"{name}={value_words(state.get(name))}"
            for name in switches
            if state.get(name) is not False
        )
        return " ".join([*marks, words(down, state.get(down))])

    def place(pair: tuple[Fields, str]) -> list[object]:
        return [value_order(pair[0].get(name)) for name in (*reversed(switches), down)]

    cells: dict[str, dict[Any, str]] = {}
    for state, code in sorted(zip(states, codes, strict=True), key=place):
        cells.setdefault(row(state), {})[state.get(across)] = code
    columns = values.get(across, [None])
    reading = f", and across its {across}" if across else ""
    return MoveChart(
        down=down,
        across=across,
        columns=tuple(words(across, value) if across else "" for value in columns),
        rows={name: tuple(by.get(value, "") for value in columns) for name, by in cells.items()},
        legend=legend,
        reading=f"Down is the state's {down}{reading}.",
    )
