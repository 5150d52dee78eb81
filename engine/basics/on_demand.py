"""Fields of a frozen value that are worked out only when they are first used."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve

Value = TypeVar("Value")


class OnDemand:
    """A base for attrs classes without slots. `_later` holds a function for each missing field."""

    if not TYPE_CHECKING:  # mypy would accept any misspelt attribute

        def __getattr__(self, name: str) -> Any:
            if make := vars(self).get("_later", {}).get(name):
                return vars(self).setdefault(name, make())
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")


def deferring(value: Value, name: str, make: Callable[..., object]) -> Value:
    """A copy whose field of that name comes from `make`, on first use."""
    copy = evolve(value)  # type: ignore[misc]
    del vars(copy)[name]
    vars(copy)["_later"] = {name: make}
    return copy


def maker_of(value: object, name: str) -> Callable[..., Any] | None:
    """The function that a deferred field comes from, even once it has been used."""
    return vars(value).get("_later", {}).get(name)  # type: ignore[no-any-return]
