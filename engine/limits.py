"""Every limit on games and runs. `docs/trust.md` has the table."""

import operator
from typing import Any

import attrs

from .errors import LimitError, UsageError

MAX_DICE = 8
MAX_SIDES = 100
MAX_FACE = 999
MAX_TARGET = 100
MAX_DECKS = 8
MAX_OUTCOMES = 1296
MAX_HANDS = 2000
MAX_HAND_TOTAL = 37
MAX_PAYOFF = 10_000
MAX_TOTAL = 2**31 - 1
MAX_BET = 1000
MAX_COUNT = 10_000
MAX_STATES = 25_000
MAX_TRANSITIONS = 500_000
MAX_ROUND_EVENTS = 255
MAX_POSITIONS = 200_000
MAX_PLAYERS = 6
MAX_WEIGHT = 2**32
MAX_MOVE_OUTCOMES = 50_000
MAX_MOVES = 100_000
MAX_GRAPH_STATES = 3_000_000
MAX_GRAPH_EDGES = 30_000_000
MAX_CELLS = 11_000
MAX_GROUPS = 10_000
MAX_VALUES = 10_000
MAX_ROUND = 10**15
MAX_SEED = 2**64 - 1
MAX_WORKERS = 256
MAX_NAME = 200


def whole(what: str, value: Any, low: int, high: int) -> int:
    """`value` as an `int`, if it is a whole number from `low` to `high`."""
    if isinstance(value, float) and value.is_integer():  # 1e6
        value = int(value)
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if is_whole and low <= value <= high:
        return operator.index(value)
    shown = "such a long number" if is_whole and abs(value) > 10**60 else f"{value!r:.70}"
    error = LimitError if is_whole and value > high else UsageError
    raise error(f"{what} must be a whole number from {low:,} to {high:,}, not {shown}")


def switch(what: str, value: object) -> bool:
    """`value` as a `bool`. Text is refused, since "no" would count as true."""
    if value not in (True, False, None):
        raise UsageError(f"{what} must be True or False, not {value!r:.60}")
    return bool(value)


def setting(low: int, high: int, *, default: Any = attrs.NOTHING) -> Any:
    """An attrs field for a game's setting that takes whole numbers from `low` to `high`."""

    def check(value: Any, field: "attrs.Attribute[int]") -> int:
        return whole(field.name.replace("_", " "), value, low, high)

    converter: Any = attrs.Converter(check, takes_field=True)
    return attrs.field(default=default, converter=converter)


def choice(default: Any, *others: Any) -> Any:
    """An attrs field for a game's setting that takes one of these values."""

    def check(value: Any, field: "attrs.Attribute[Any]") -> Any:
        for allowed in (default, *others):
            if value == allowed:
                return allowed
        listed = " or ".join(map(repr, (default, *others)))
        raise UsageError(f"{field.name} must be {listed}, not {value!r:.60}")

    converter: Any = attrs.Converter(check, takes_field=True)
    return attrs.field(default=default, converter=converter)
