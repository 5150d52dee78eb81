"""Events and settings as plain data, converted without any coercion."""

from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Any

from .cards import Card
from .vocabulary import (
    Busted,
    Dealt,
    Doubled,
    Ended,
    Event,
    Held,
    Insured,
    Moved,
    Paid,
    Rolled,
    Settled,
    Shuffled,
    Split,
    Surrendered,
)

if TYPE_CHECKING:
    from cattrs import Converter

# Logs hold these tags, so they must outlive any renaming of the classes.
TAGS = {
    Rolled: "rolled",
    Dealt: "dealt",
    Held: "held",
    Busted: "busted",
    Settled: "settled",
    Shuffled: "shuffled",
    Doubled: "doubled",
    Split: "split",
    Surrendered: "surrendered",
    Insured: "insured",
    Paid: "paid",
    Moved: "moved",
    Ended: "ended",
}


def _exactly(*kinds: type) -> Callable[[object, type], object]:
    def check(value: object, wanted: type) -> object:
        if issubclass(wanted, Enum):  # a hook on `str` is asked about a `StrEnum` too
            return wanted(value)
        if type(value) not in kinds:
            raise TypeError(f"expected {kinds[0].__name__}, not {type(value).__name__}")
        return value

    return check


def _move_data(event: Moved) -> dict[str, Any]:
    """The move as plain data. Its seat counts from 1, as people count."""
    drawn = str(event.drawn) if isinstance(event.drawn, Card) else event.drawn
    seat = None if event.seat is None else event.seat + 1
    return {"seat": seat, "move": event.move, "drawn": drawn}


@cache
def converter() -> "Converter":
    """The strict converter: `True` is no integer, "4" is no number, and no key is spare."""
    from cattrs import Converter  # not at the top: `--help` should not wait for it

    strict = Converter(forbid_extra_keys=True, detailed_validation=False)
    for kind in (int, bool, str, bytes):
        strict.register_structure_hook(kind, _exactly(kind))
    strict.register_structure_hook(float, _exactly(float, int))
    strict.register_unstructure_hook(Card, str)
    strict.register_unstructure_hook(
        Paid, lambda paid: {"amount": paid.amount, "insurance": paid.insurance}
    )
    strict.register_unstructure_hook(Moved, _move_data)
    strict.register_unstructure_hook(Ended, lambda end: {"payoffs": [*map(float, end.payoffs)]})
    return strict


def event_data(event: Event) -> dict[str, Any]:
    """The event as a map with its tag under "type"."""
    return {"type": TAGS[type(event)], **converter().unstructure(event)}
